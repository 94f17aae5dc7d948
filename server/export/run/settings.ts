/** The configuration that a run is handed beside the generated Java, which has neither the cluster's keys nor secrets. */
import { join } from 'node:path';
import type { Setting } from '../../job/setting.ts';
import { planJob, type Plan } from '../../flink/plan.ts';
import { VERSIONS } from '../../job/versions.ts';
import { settingText } from '../java/files/jobClass.ts';
import type { Project } from '../java/project.ts';
import { OVERRIDES, settingsInOne } from '../../verify/replay.ts';
import { secretsAmong } from '../../text/secrets.ts';
import type { JobFile } from '../../../client/jvm/projectOf.ts';

/** Where checkpoints go. Some settings need such a place, so a local run gets one of its own for the cluster's. */
const STORAGE = /^(?:execution\.checkpointing|state\.checkpoints)\.dir$|\.dstl\.dfs\.base-path$/;
/** What is found only on the cluster's machines: folders, file systems and classes in Flink's `lib`. */
const ELSEWHERE = /(?:dirs?|[.-]path)$|^fs\.default-scheme$|^execution\.job-.*listeners$/;

export type Settings = Record<string, string>;

export const settingsOf = (settings: Setting[], project: Project): Settings => ({
  ...Object.fromEntries(settings.map((setting) => [setting.key, settingText(setting)])),
  ...project.secrets,
});

export const secretsOf = (settings: Settings) => secretsAmong(Object.entries(settings));

/** The local cluster is the job's cluster, so it gets every setting. It leaves the real cluster's storage alone. */
export function localSettings({ analysis }: JobFile, project: Project, folder: string): Settings {
  const settings = settingsInOne(analysis.program).flatMap((setting) => {
    const { key, origin } = setting;
    if (origin !== 'cluster') return setting;
    // Flink's paths take no percent escapes.
    if (STORAGE.test(key)) return { ...setting, value: `file:///${join(folder, 'state').replace(/^\//, '')}` };
    return ELSEWHERE.test(key) ? [] : setting;
  });
  return settingsOf(settings, project);
}

/** The plan of what `execute()` starts: where it submits a stream graph, no parallelism overrides apply. */
export function asSubmitted(plan: Plan): Plan {
  const { job } = plan;
  if (!job.config[OVERRIDES] || !VERSIONS[job.version].submitsStreamGraph) return plan;
  return planJob({ ...job, config: { ...job.config, [OVERRIDES]: undefined } });
}
