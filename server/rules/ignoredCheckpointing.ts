/** The settings of checkpoints that have no effect, given the others. */
import type { ConfigSetting } from '../sources/sluice/compile/program.ts';
import type { Severity } from '../findings/finding.ts';
import { expectsCheckpoints } from '../flink/checkpointing.ts';
import { setting } from '../job/configOptions.ts';
import { CHECKPOINTING, checkpointKeys, settingOf, storageKeys } from './checkpointKeys.ts';
import { isFromPlan } from '../job/job.ts';
import type { PlannedText } from '../sources/sluice/textRule.ts';

export interface Ignored {
  setting: ConfigSetting;
  why: string;
  severity?: Severity;
}

/** Savepoints use the others, such as the timeout, also in a job without checkpoints. */
const FOR_PERIODIC = ['mode', 'min-pause', 'unaligned.enabled', 'unaligned', 'externalized-checkpoint-retention'].map(
  (name) => CHECKPOINTING + name,
);

const isTrue = (written: ConfigSetting | undefined) => /^\s*true\s*$/i.test(String(written?.value));

function* whileOn({ program }: PlannedText): Generator<Ignored> {
  const { version, config, knowsCluster } = program.job;
  const { configSources } = program;
  const unaligned =
    configSources['execution.checkpointing.unaligned.enabled'] ?? configSources['execution.checkpointing.unaligned'];
  if (isTrue(unaligned) && setting(config, 'execution.checkpointing.mode') === 'AT_LEAST_ONCE')
    yield { setting: unaligned!, why: 'only `EXACTLY_ONCE` checkpoints can be unaligned' };

  const timeouts = ['aligned-checkpoint-timeout', 'alignment-timeout'].map((name) => CHECKPOINTING + name);
  const timeout = settingOf(
    program,
    timeouts.filter((key) => checkpointKeys(version).has(key)),
  );
  if (timeout && !isTrue(unaligned) && (unaligned ?? knowsCluster))
    yield { setting: timeout, why: 'unaligned checkpoints are off' };

  const keys = storageKeys(version);
  const incremental = settingOf(program, keys.incremental);
  const backend = settingOf(program, keys.backend);
  // A jar's program may have chosen a backend, which its import does not show.
  const isOnHeap = backend
    ? /^\s*(?:hashmap|filesystem|jobmanager)\s*$/i.test(String(backend.value))
    : knowsCluster && !program.job.imported;
  if (isTrue(incremental) && isOnHeap)
    yield { setting: incremental!, why: 'a state backend on the heap always writes whole checkpoints' };
}

export function* ignoredCheckpointing(context: PlannedText): Generator<Ignored> {
  const { program, plan } = context;
  const { version, imported, knowsCluster } = program.job;
  if (isFromPlan(program.job)) return;
  const interval = program.configSources['execution.checkpointing.interval'];
  if (plan.streamGraph.mode === 'batch') {
    // A job that becomes batch by `AUTOMATIC`, or from outside, is written for both modes.
    const mode = program.configSources['execution.runtime-mode'];
    if (interval && mode?.entry && program.job.config['execution.runtime-mode'] === 'BATCH')
      yield { setting: interval, why: 'a batch job takes no checkpoints', severity: 'info' };
  } else if (expectsCheckpoints(plan)) yield* whileOn(context);
  else if (!program.settings.has('execution.checkpointing.interval') && (knowsCluster || !imported)) {
    const first = FOR_PERIODIC.filter((key) => checkpointKeys(version).has(key))
      .map((key) => program.settings.get(key))
      .find((written) => written && written.origin !== 'cluster' && !/^\s*false\s*$/i.test(String(written.value)));
    const unless = knowsCluster ? '' : ", unless the cluster's configuration sets one";
    if (first)
      yield {
        setting: first,
        why: `without \`execution.checkpointing.interval\` there are no checkpoints${unless}`,
        severity: knowsCluster ? undefined : 'info',
      };
  }
}
