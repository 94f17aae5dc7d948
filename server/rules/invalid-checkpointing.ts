import type { ConfigSetting, Program } from '../sources/sluice/compile/program.ts';
import { removeConfigEntry, setConfig } from '../sources/sluice/configEdits.ts';
import type { TextReport } from '../sources/sluice/compile/textReport.ts';
import type { RefusedCheckpointing } from '../flink/checkpointing.ts';
import { VERSIONS } from '../job/versions.ts';
import { code } from '../text/wording.ts';
import { named, settingOf, spanOfSetting, storageKeys } from './checkpointKeys.ts';
import type { PlannedText, TextRule } from '../sources/sluice/textRule.ts';
import { rejectionsOf } from '../findings/rule.ts';

function removal({ text, syntax }: PlannedText, { key, entry }: ConfigSetting) {
  return entry ? [{ title: `Remove ${key}`, edits: removeConfigEntry(text, syntax, entry) }] : [];
}

function ofRejection(context: PlannedText, { key, why }: RefusedCheckpointing): TextReport {
  const { program, plan } = context;
  const setting = program.configSources[key]!;
  const off = key === 'execution.checkpointing.interval' ? ' To have no checkpoints, leave it out.' : '';
  const reason = {
    tooShort: `it must be at least 10 ms.${off}`,
    belowInterval: 'it must be 0, or at least `execution.checkpointing.interval`.',
    noInterval:
      plan.streamGraph.mode === 'batch'
        ? 'a batch job has no checkpoints, and Flink then takes only 0.'
        : 'without `execution.checkpointing.interval`, it takes only 0.',
    concurrentUnaligned: 'unaligned checkpoints are taken one at a time.',
  }[why];
  return {
    message: `Flink rejects this value of ${named(setting)}: ${reason}`,
    span: spanOfSetting(setting, 'valueSpan'),
    fixes: () => removal(context, setting),
  };
}

const valueOf = (setting: ConfigSetting | undefined) =>
  String(setting?.value ?? '')
    .trim()
    .toLowerCase();

/** The setting that asks for checkpoints in files, and so for a directory. */
function fileStorage(program: Program): ConfigSetting | undefined {
  const keys = storageKeys(program.job.version);
  if (VERSIONS[program.job.version].presentKeys) {
    const storage = settingOf(program, keys.storage);
    return valueOf(storage) === 'filesystem' ? storage : undefined;
  }
  const backend = settingOf(program, keys.backend);
  return /^(?:filesystem|rocksdb)$/.test(valueOf(backend)) ? backend : undefined;
}

/** These keys hold paths, which may hold secrets, so the model does not carry them and no message repeats one. */
function* ofStorage(context: PlannedText): Generator<TextReport> {
  const { text, syntax, program, plan } = context;
  const { version, knowsCluster } = program.job;
  const { presentKeys, legacyStateBackends } = VERSIONS[version];
  const keys = storageKeys(version);
  const [storage, backend, directory] = [keys.storage, keys.backend, keys.directory].map((names) =>
    settingOf(program, names),
  );
  const needy = fileStorage(program);
  // Batch has a storage and a backend of its own, but before 2.0 the program checks some settings all the same.
  const streams = plan.streamGraph.mode === 'streaming';

  if (needy && !directory && (streams || !presentKeys))
    yield {
      severity: knowsCluster ? undefined : 'warning',
      message: `Flink rejects ${named(needy)} without a directory for the checkpoints. Set ${code(keys.directory[0]!)}${knowsCluster ? '' : ", unless the cluster's configuration does (give it with `--config`)"}.`,
      span: spanOfSetting(needy, 'valueSpan'),
    };
  // A placeholder is filled in before Flink sees it.
  const lacksScheme = directory && !/^[a-z][a-z\d+.-]*:|[${]/.test(valueOf(directory));
  if (lacksScheme && (presentKeys || needy) && (streams || legacyStateBackends))
    yield {
      message: `Flink rejects ${named(directory)} without a scheme, such as \`file://\` or \`s3://\`.`,
      span: spanOfSetting(directory, 'valueSpan'),
      fixes: () =>
        directory.entry && /^\/[\w./-]+$/.test(String(directory.value))
          ? [
              {
                title: 'Write file://',
                edits: setConfig(text, syntax, { [directory.key]: `file://${String(directory.value)}` }),
              },
            ]
          : [],
    };
  if (streams && storage && /^(?!jobmanager$|filesystem$)[\w-]+$/.test(valueOf(storage)))
    yield {
      message: `Flink rejects this value of ${named(storage)}: it takes \`jobmanager\`, \`filesystem\` or the class of a factory.`,
      span: spanOfSetting(storage, 'valueSpan'),
    };
  if (streams && backend && !legacyStateBackends && /^(?:filesystem|jobmanager)$/.test(valueOf(backend)))
    yield {
      message: `Flink ${version} rejects this value of ${named(backend)}: the backend is \`hashmap\`, and ${code(keys.storage[0]!)} says where checkpoints go.`,
      span: spanOfSetting(backend, 'valueSpan'),
    };
}

export const invalidCheckpointing: TextRule = {
  code: 'invalid-checkpointing',
  severity: 'error',
  summary: 'Flink refuses a setting of checkpoints.',
  explanation: `The job does not start with any of these, under \`execution.checkpointing\`:

- An \`interval\`, \`timeout\` or \`interval-during-backlog\` under 10 ms. An \`interval\` of 0 does not switch checkpoints off.
- An \`interval-during-backlog\` other than 0 that is below the \`interval\`, or without one, or in batch.
- Unaligned checkpoints with \`max-concurrent-checkpoints\` above 1; in 2.0 and 2.1, even if none would be taken.
- A \`dir\` without a scheme, or a \`storage\` that Flink does not have. From 2.0, \`filesystem\` and \`jobmanager\` are no
  state backends.
- \`storage: filesystem\` (in 1.12, the backends \`filesystem\` and \`rocksdb\`) without a directory. The cluster's
  configuration may give one, so without \`--config\` this is a warning.`,
  example: `config { execution.checkpointing.interval: 5 }

source orders (kafka)
  |> sink out (discard)`,

  checkText: (context) => [
    ...rejectionsOf(context, 'checkpointing').map((refused) => ofRejection(context, refused)),
    ...ofStorage(context),
  ],
};
