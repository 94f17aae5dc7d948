/** Models `ProcessMemoryUtils` and `TaskExecutorFlinkMemoryUtils`, as far as they size a TaskManager's network memory. */
import { setting, type ConfigKey } from '../job/configOptions.ts';
import type { Job } from '../job/job.ts';
import { VERSIONS } from '../job/versions.ts';

export interface NetworkMemory {
  bytes: number;
  buffers: number;
  /** The key that decides it. */
  key: ConfigKey;
  /** How far `taskmanager.memory.network.min` can raise it before nothing is left for the job's heap. */
  room: number;
}

const clamp = (bytes: number, min: number, max: number) => Math.max(min, Math.min(max, bytes));

/** `MemorySize.multiply`, which is exact on the factor's decimal digits. One byte less can be one buffer less. */
function multiply(bytes: number, factor: number): number {
  if (!Number.isFinite(bytes * factor)) return NaN;
  const [digits = '', exponent] = factor.toExponential().replace('.', '').split('e');
  const shift = Number(exponent) - digits.length + 1;
  return Number(
    (BigInt(bytes) * BigInt(digits) * 10n ** BigInt(Math.max(0, shift))) / 10n ** BigInt(Math.max(0, -shift)),
  );
}

/** Flink keeps fractions as 32-bit floats. */
const share = (bytes: number, fraction: number) => multiply(bytes, Math.fround(fraction));

function flinkMemory({ config }: Job): { total: number; key: ConfigKey } | undefined {
  const total = config['taskmanager.memory.flink.size'];
  if (total !== undefined) return { total, key: 'taskmanager.memory.flink.size' };
  const process = config['taskmanager.memory.process.size'];
  if (process === undefined) return undefined;
  const overhead = clamp(
    share(process, setting(config, 'taskmanager.memory.jvm-overhead.fraction')),
    setting(config, 'taskmanager.memory.jvm-overhead.min'),
    setting(config, 'taskmanager.memory.jvm-overhead.max'),
  );
  const metaspace = setting(config, 'taskmanager.memory.jvm-metaspace.size');
  return { total: process - overhead - metaspace, key: 'taskmanager.memory.process.size' };
}

function derive(job: Job, min: number, max: number): Omit<NetworkMemory, 'buffers'> | undefined {
  const { config } = job;
  const heap = config['taskmanager.memory.task.heap.size'];
  const managed = config['taskmanager.memory.managed.size'];
  const fraction = Math.fround(setting(config, 'taskmanager.memory.network.fraction'));
  const fixed =
    setting(config, 'taskmanager.memory.framework.heap.size') +
    setting(config, 'taskmanager.memory.framework.off-heap.size') +
    setting(config, 'taskmanager.memory.task.off-heap.size');
  const within = (bytes: number, key: ConfigKey, room: number) => {
    const bound = bytes > max ? 'taskmanager.memory.network.max' : 'taskmanager.memory.network.min';
    return { bytes: clamp(bytes, min, max), key: (bytes > max || bytes < min) && bound in config ? bound : key, room };
  };

  if (heap !== undefined && managed !== undefined && !('taskmanager.memory.flink.size' in config)) {
    const bytes = multiply(fixed + heap + managed, fraction / (1 - fraction));
    return within(
      bytes,
      'taskmanager.memory.task.heap.size',
      'taskmanager.memory.process.size' in config ? 0 : Infinity,
    );
  }
  const flink = flinkMemory(job);
  // Whatever the TaskManager's size, it has no more than the maximum.
  if (!flink)
    return 'taskmanager.memory.network.max' in config
      ? within(Infinity, 'taskmanager.memory.network.max', Infinity)
      : undefined;
  const rest =
    flink.total - fixed - (managed ?? share(flink.total, setting(config, 'taskmanager.memory.managed.fraction')));
  if (heap !== undefined) return { bytes: rest - heap, key: flink.key, room: 0 };
  const memory = within(share(flink.total, fraction), flink.key, rest);
  return memory.bytes > rest ? undefined : memory;
}

/** Unset when the config leaves it open, or contradicts itself so that no TaskManager would start. */
export function networkMemoryOf(job: Job): NetworkMemory | undefined {
  const min = setting(job.config, 'taskmanager.memory.network.min');
  const max = job.config['taskmanager.memory.network.max'] ?? VERSIONS[job.version].mostNetworkMemory;
  const memory = derive(job, min, max);
  if (!memory || !(memory.bytes >= min && memory.bytes <= max)) return undefined;
  return { ...memory, buffers: Math.floor(memory.bytes / setting(job.config, 'taskmanager.memory.segment-size')) };
}
