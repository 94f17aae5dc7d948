/** How a job's settings and those of a real cluster combine when the job is submitted to it. */
import { isClusterKey } from '../../job/clusterKeys.ts';
import { CONFIG_OPTIONS, type ConfigKey, type ConfigOption } from '../../job/configOptions.ts';
import type { Job } from '../../job/job.ts';
import { settingText, type Configuration, type Setting } from '../../job/setting.ts';
import { configure, withOrigin, type Overrides } from '../../job/settings.ts';
import type { FlinkVersion } from '../../job/versions.ts';
import { HIDDEN, isSensitiveKey, masked } from '../../text/secrets.ts';
import { code, listed } from '../../text/wording.ts';

const SCHEDULER = 'jobmanager.scheduler';

export interface Combined {
  /** The cluster's settings that count for planning. Unset if nothing is known of them. */
  cluster?: Setting[];
  /** The job's settings, with `--set`, that count on a cluster and so are sent. */
  sent: Setting[];
  configuration: Configuration;
  /** What the user should know, in sentences. */
  notes: string[];
}

const shownValue = (setting: Setting) => (isSensitiveKey(setting.key) ? HIDDEN : masked(settingText(setting)));
const pair = (setting: Setting) => code(`${setting.key}: ${shownValue(setting)}`);
const defaultOf = (key: ConfigKey) => (CONFIG_OPTIONS[key] as ConfigOption).default;
const sourcesIn = ({ configSources }: Configuration) => Object.entries(configSources) as [ConfigKey, Setting][];

/** A value that Sluice cannot read is left for Flink to judge. */
function readable(settings: Setting[], version: FlinkVersion): Setting[] {
  const faulty = new Set(configure(settings, version).faults.map(({ setting }) => setting));
  return settings.filter((setting) => !faulty.has(setting));
}

/** Says so if the cluster has another value than a setting of the job that it will ignore. */
function contradiction(ignored: Setting, cluster: Configuration, version: FlinkVersion): string[] {
  const alone = configure([ignored], version).configuration;
  // The model knows a key by its present name, whichever of its names was set.
  const [key] = sourcesIn(alone)[0] ?? [];
  const theirs = (key && cluster.configSources[key]) ?? cluster.settings.find((entry) => entry.key === ignored.key);
  const isSame = key
    ? alone.config[key] === (cluster.config[key] ?? defaultOf(key))
    : theirs && shownValue(theirs) === shownValue(ignored);
  if (isSame) return [];
  const has = theirs ? `has ${code(shownValue(theirs))}` : 'does not set it';
  return [`${pair(ignored)} does not count: only a cluster reads that key, and this one ${has}.`];
}

/** Names the cluster's settings that change the job's plan, although the job could have set them itself. */
function inheritance(combined: Configuration): string[] {
  const inherited = sourcesIn(combined).flatMap(([key, source]) => {
    const isJobsToSet = !isClusterKey(key) || key === SCHEDULER;
    return source.origin === 'cluster' && isJobsToSet && combined.config[key] !== defaultOf(key) ? pair(source) : [];
  });
  return inherited.length ? [`The job takes ${listed(inherited, 'and', Infinity)} from the cluster.`] : [];
}

/** `told` is unset when the cluster did not tell its configuration. Then the file of `--config` stands in, if there is one. */
export function combineSettings(job: Job, isBatch: boolean, told: Overrides | undefined): Combined {
  const { version } = job;
  const configured = (settings: Setting[]) => configure(settings, version).configuration;
  const hasFile = job.origins.clusterSettings === 'cluster';
  const given = told ? withOrigin(told, 'cluster') : job.settings.filter(({ origin }) => origin === 'cluster');
  const cluster = readable(given, version);

  // Flink follows a batch job's choice of scheduler unless the cluster has made one.
  const choosesScheduler = isBatch && !cluster.some(({ key }) => key === SCHEDULER);
  const counts = ({ key }: Setting) => !isClusterKey(key) || (key === SCHEDULER && choosesScheduler);
  const own = configured(job.settings.filter(({ origin }) => origin !== 'cluster')).settingsInForce;
  const [sent, ignored] = [own.filter(counts), own.filter((setting) => !counts(setting))];
  const configuration = configured([...cluster, ...sent]);

  const notes: string[] = [];
  if (told) {
    if (hasFile) notes.push("The cluster's own configuration counts, not the file of --config.");
    const ofCluster = configured(given);
    notes.push(...inheritance(configuration), ...ignored.flatMap((each) => contradiction(each, ofCluster, version)));
  } else if (ignored.length)
    notes.push(
      `Only a cluster reads ${listed(ignored.map(({ key }) => code(key)))}, so what the job sets does not count.`,
    );
  return { cluster: told || hasFile ? cluster : undefined, sent, configuration, notes };
}
