/** What a file says about the keys that reach an operator. */
import { hashKey, subtaskOfHash } from '../../../flink/keyGroups.ts';
import type { StreamEdge } from '../../../flink/streamGraph.ts';
import { inputsOf, stepOf, type Program, type StepCall } from './program.ts';

/** The `keyBy` steps behind an edge. A window join keys again by those of its inputs. */
export function keyBysOf(program: Program, edge: StreamEdge): StepCall[] {
  if (edge.partitioner !== 'HASH') return [];
  const step = stepOf(program, edge.partition!);
  if (step.kind === 'keyBy') return [step];
  return step.kind === 'window' ? inputsOf(step).flatMap((input) => input.keyed?.by ?? []) : [];
}

/** Each of the `keys` with Flink's hash of it. */
export function hashKeys(keyBys: StepCall[]): Map<string, number> {
  const hashes = new Map<string, number>();
  for (const { options } of keyBys) {
    const { keys = [], keyType } = options;
    const isInt = (key: string | bigint) => typeof key === 'bigint' && BigInt.asIntN(32, key) === key;
    const type = keyType ?? (typeof keys[0] === 'string' ? 'string' : keys.every(isInt) ? 'int' : 'long');
    for (const key of keys.map(String))
      if (type === 'string' || /^-?\d+$/.test(key)) hashes.set(key, hashKey(key, type));
  }
  return hashes;
}

/** The keys of each subtask that has any, by rising index. */
export function spreadKeys(
  hashes: Map<string, number>,
  parallelism: number,
  maxParallelism: number,
): [number, string[]][] {
  const bySubtask = new Map<number, string[]>();
  for (const [key, hash] of hashes) {
    const subtask = subtaskOfHash(hash, parallelism, maxParallelism);
    if (!bySubtask.get(subtask)?.push(key)) bySubtask.set(subtask, [key]);
  }
  return [...bySubtask].sort(([a], [b]) => a - b);
}
