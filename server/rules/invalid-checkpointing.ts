import { explainRefusedCheckpointing, explainRefusedStorage } from '../explain/settings.ts';
import type { Proposal } from '../findings/finding.ts';
import { rejectionsOf, type Rule } from '../findings/rule.ts';
import { removeSetting, setKey } from '../fixes/settings.ts';
import type { RefusedStorage } from '../flink/checkpointing.ts';
import { obstaclesOf } from '../flink/feasibility/feasibility.ts';
import type { Job } from '../job/job.ts';
import { settingInForce } from '../job/setting.ts';
import { aboutSetting } from '../job/subject.ts';

/** Only for a plain local path, which holds no secret that the fix could repeat. */
function addScheme(job: Job, { why, setting: { key, origin } }: RefusedStorage): Proposal[] {
  const path = String(settingInForce(job, key)?.value);
  if (why !== 'noScheme' || origin !== 'job' || !/^\/[\w./-]+$/.test(path)) return [];
  return [{ title: 'Write file://', changes: [setKey(key, `file://${path}`)] }];
}

export const invalidCheckpointing: Rule = {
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

  *check(context) {
    const { job, plan, feasibility } = context;
    for (const refused of rejectionsOf(context, 'checkpointing'))
      yield {
        message: explainRefusedCheckpointing(plan, refused),
        subject: aboutSetting(refused.setting, 'value'),
        fixes: () => removeSetting(refused.setting),
      };
    for (const refused of obstaclesOf(feasibility, 'checkpointStorage'))
      yield {
        severity: refused.isCertain ? undefined : 'warning',
        message: explainRefusedStorage(job, refused),
        subject: aboutSetting(refused.setting, 'value'),
        fixes: () => addScheme(job, refused),
      };
  },
};
