/** What the readers of Flink's JSON share. */
import * as v from 'valibot';
import { masked } from '../../text/secrets.ts';
import { code, grouped } from '../../text/wording.ts';
import { partitionerOf } from '../real/exchanges.ts';
import { ImportError, type ImportedEdge } from '../real/importedJob.ts';

const MAX_IMPORTED = { operators: 10_000, edges: 50_000 };

export function checkSize(what: keyof typeof MAX_IMPORTED, size: number): void {
  if (size > MAX_IMPORTED[what])
    throw new ImportError(`It has more than ${grouped(MAX_IMPORTED[what])} ${what}, which is Sluice's limit.`);
}

/** Flink writes -1 for a parallelism that is not decided. */
export const Parallelism = v.pipe(
  v.number(),
  v.integer(),
  v.maxValue(32768),
  v.transform((value) => (value > 0 ? value : undefined)),
);

export function readAs<Schema extends v.GenericSchema>(schema: Schema, json: unknown): v.InferOutput<Schema> {
  const result = v.safeParse(schema, json, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const problem = issue.input === undefined ? 'is missing' : `cannot be ${code(masked(issue.received))}`;
  throw new ImportError(`It is not as Flink writes it: ${code(v.getDotPath(issue) ?? 'the answer')} ${problem}.`);
}

export function indexById<Node extends { id: string | number }>(nodes: Node[]): (id: Node['id']) => Node {
  if (!nodes.length) throw new ImportError('The plan is empty. A job that is still starting has none yet.');
  const byId = new Map<Node['id'], Node>();
  for (const node of nodes) {
    if (byId.has(node.id)) throw new ImportError(`The plan has the node ${node.id} twice.`);
    byId.set(node.id, node);
  }
  return (id) => {
    const node = byId.get(id);
    if (!node) throw new ImportError(`The plan has an edge from the node ${id}, but not that node.`);
    return node;
  };
}

/** A connector's own partitioner goes by any name, so it adds a note. */
export function readShipStrategy(
  strategy: string,
  notes: Set<string>,
): Pick<ImportedEdge, 'partitioner' | 'keyFields'> {
  const partitioner = partitionerOf(strategy);
  if (!partitioner && notes.size < 10)
    notes.add(
      `The partitioner ${code(masked(strategy))} is not one of Flink's. It stands here as \`partitionCustom\`, all to all.`,
    );
  return { partitioner: partitioner ?? 'CUSTOM', keyFields: /^HASH\[(.+)\]$/.exec(strategy)?.[1]?.split(', ') };
}
