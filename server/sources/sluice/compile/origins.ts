/** What a file says of its job, and in which words. */
import type { OptionValues } from '../../../../grammar/catalogue.ts';
import type { Origins } from '../../../job/origins.ts';
import type { Words } from '../../../job/words.ts';
import { JAVA_WORDS, ORIGINS_IN } from '../../real/formats.ts';

export const SLUICE_WORDS: Words = {
  step: 'step',
  startNewChain: 'chaining: head',
  disableChaining: 'chaining: never',
  idleness: 'idleness',
  bounded: 'bounded: true',
  printSink: '|> sink (print)',
  smallestJob: 'source numbers (sequence) |> sink (print)',
  taskManagers: 'taskManagers',
  program: {
    startNewChain: '`chaining: head`',
    disableChaining: '`chaining: never`',
    maxParallelism: '`maxParallelism: VALUE`',
    uid: '`uid: VALUE`',
    uidHashName: '`uidHash`',
    uidHash: '`uidHash: VALUE`',
    sinkUidHash: { Writer: '`uidHash: VALUE`', Committer: '`committerUidHash: VALUE`' },
  },
};

export const WRITTEN: Origins = {
  version: 'assumed',
  mode: 'job',
  settings: 'job',
  clusterSettings: 'assumed',
  taskManagers: 'unknown',
  operators: 'job',
  parallelism: 'job',
  nonParallel: 'job',
  maxParallelism: 'job',
  ids: 'job',
  uids: 'job',
  chaining: 'job',
  exchanges: 'job',
  wiring: 'job',
  slotSharingGroups: 'job',
  coLocationGroups: 'job',
  bounded: 'job',
  sideOutputs: 'job',
  watermarks: 'job',
  code: 'job',
  state: 'job',
};

/** A file that `import` wrote knows no more than the format that it was written from. */
export function originsOf({ imported, flink, taskManagers }: OptionValues): Origins {
  const origins = { ...(imported ? ORIGINS_IN[imported] : WRITTEN) };
  if (flink !== undefined) origins.version = 'job';
  if (taskManagers !== undefined) origins.taskManagers = 'job';
  return origins;
}

export function wordsOf({ imported }: OptionValues): Words {
  return imported ? { ...SLUICE_WORDS, program: JAVA_WORDS.program } : SLUICE_WORDS;
}
