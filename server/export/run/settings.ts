/** The configuration that a run is handed beside the generated Java, which has neither the cluster's keys nor secrets. */
import { PARALLELISM_OVERRIDES as OVERRIDES } from '../../flink/ignored/overrides.ts';
import { planJob, type Plan } from '../../flink/plan.ts';
import type { Job } from '../../job/job.ts';
import { settingText, type Setting } from '../../job/setting.ts';
import { VERSIONS } from '../../job/versions.ts';
import { secretsAmong } from '../../text/secrets.ts';
import type { Project } from '../java/project.ts';

export type Settings = Record<string, string>;

export const asStrings = (settings: Setting[]): Settings =>
  Object.fromEntries(settings.map((setting) => [setting.key, settingText(setting)]));

export const settingsOf = (settings: Setting[], project: Project): Settings => ({
  ...asStrings(settings),
  ...project.secrets,
});

export const secretsOf = (settings: Settings) => secretsAmong(Object.entries(settings));

/** The settings for a JVM that is both program and cluster. Their parallelism overrides are merged, as a real cluster does. */
export function settingsInOne(job: Job): Setting[] {
  const overrides = Object.entries(job.config[OVERRIDES] ?? {}).map((pair) => pair.join(':'));
  const all = job.settingsInForce;
  if (!overrides.length) return all;
  return [
    ...all.filter(({ key }) => !key.startsWith(OVERRIDES)),
    { key: OVERRIDES, value: overrides.join(), origin: 'override' },
  ];
}

/** The plan of what `execute()` starts. A Flink that submits the stream graph applies no parallelism overrides to it. */
export function asSubmitted(plan: Plan): Plan {
  const { job } = plan;
  if (!job.config[OVERRIDES] || !VERSIONS[job.version].submitsStreamGraph) return plan;
  return planJob({ ...job, config: { ...job.config, [OVERRIDES]: undefined } });
}
