/** A file's calls without their bodies, as the Java side of `verify` reads them. Nothing of the model goes in. */
import type { TextAnalysis } from '../sources/sluice/analyzeText.ts';
import type { Setting } from '../job/setting.ts';
import type { Call, JoinCall, Problem, Program } from '../sources/sluice/compile/program.ts';
import { hasCommitter, isBounded, isLegacy, labelOf } from '../sources/sluice/compile/transformations.ts';
import { settingText } from '../export/java/files/jobClass.ts';
import { RAISED_BY_FLINK } from './sameReason.ts';

export const OVERRIDES = 'pipeline.jobvertex-parallelism-overrides';

/** Keys that make Flink load classes or files. They say nothing about the plan. */
const NEEDS_CLASSES =
  /^(?:state\.(?:backend|changelog|checkpoint-storage)|execution\.(?:checkpointing\.storage|job-)|pipeline\.(?:serialization-config|registered-|default-kryo|cached-files))/;

/** Every call can be made as it is written, whether Flink then accepts it or not. */
export function isReplayable({ program, complete, plan }: TextAnalysis): boolean {
  const isNoObstacle = ({ code }: Problem) => code in RAISED_BY_FLINK || code === 'unsupported-version';
  return plan !== undefined && (complete || program.problems.every(isNoObstacle));
}

/** For a Flink that is both the program and its cluster. A real one adds the job's parallelism overrides to its own. */
export function settingsInOne({ job }: Program): Setting[] {
  const overrides = Object.entries(job.config[OVERRIDES] ?? {}).map((pair) => pair.join(':'));
  const all = job.settingsInForce;
  if (!overrides.length) return all;
  return [
    ...all.filter(({ key }) => !key.startsWith(OVERRIDES)),
    { key: OVERRIDES, value: overrides.join(), origin: 'override' },
  ];
}

export function replayOf({ program }: TextAnalysis) {
  const calls = program.calls.filter((call) => !(call.type === 'step' && call.node.block));
  const indexOf = new Map(calls.map((call, index) => [call, index]));
  const describe = (call: Call) => {
    if (call.type !== 'step')
      return call.type === 'sideOutput' ? { kind: call.type, tag: call.tag } : { kind: (call as JoinCall).kind };
    const {
      parallelism,
      maxParallelism,
      uid,
      uidHash,
      committerUidHash,
      slotSharingGroup,
      coLocationGroup,
      chaining,
      exchange,
      nonParallel,
      state,
    } = call.options;
    return {
      kind: call.kind,
      variant: call.variant,
      label: labelOf(call),
      legacy: isLegacy(call),
      committer: hasCommitter(call),
      bounded: call.kind === 'source' && isBounded(call),
      broadcastState: state !== undefined,
      ...{ parallelism, maxParallelism, uid, slotSharingGroup, coLocationGroup, chaining, exchange, nonParallel },
      ...{ uidHash, committerUidHash },
    };
  };
  const settings = settingsInOne(program).filter(({ key }) => !NEEDS_CLASSES.test(key));
  return {
    config: Object.fromEntries(settings.map((setting) => [setting.key, settingText(setting)])),
    calls: calls.map((call) => ({ ...describe(call), inputs: call.inputs.map((input) => indexOf.get(input)) })),
  };
}
