/** What a job becomes on a real cluster, under that cluster's configuration, and whether the cluster can run it. */
import * as v from 'valibot';
import { analyzeText } from '../../server/sources/sluice/analyzeText.ts';
import { configure, withOrigin, type Overrides } from '../../server/job/settings.ts';
import type { Setting } from '../../server/job/setting.ts';
import type { Program } from '../../server/sources/sluice/compile/program.ts';
import { isClusterKey } from '../../server/job/clusterKeys.ts';
import { CONFIG_OPTIONS, type ConfigKey, type ConfigOption } from '../../server/job/configOptions.ts';
import { planJob, type Plan } from '../../server/flink/plan.ts';
import { findRejections } from '../../server/flink/rejections.ts';
import { nearestVersion } from '../../server/job/versions.ts';
import { settingText } from '../../server/export/java/files/jobClass.ts';
import { HIDDEN, isSensitiveKey, masked } from '../../server/text/secrets.ts';
import { code, count, grouped, listed } from '../../server/text/wording.ts';
import { Dashboard, Entries, Environment } from '../cluster/answers.ts';
import type { RestClient } from '../cluster/restClient.ts';
import { JvmError } from './host.ts';
import type { JobFile } from './projectOf.ts';
import { asSubmitted } from '../../server/export/run/settings.ts';

const SCHEDULER = 'jobmanager.scheduler';

const Overview = v.object({ 'slots-available': v.number(), 'slots-total': v.number(), 'flink-version': v.string() });

/** The cluster is reachable, but would not run this job. */
export class ClusterUnfit extends JvmError {
  constructor(
    message: string,
    readonly lacksSlots = false,
  ) {
    super(message);
  }
}

export interface Fit {
  /** With only the settings that count when a job brings them. */
  job: JobFile;
  plan: Plan;
  /** Of the JobManager. Unset: unknown. */
  java?: number;
}

const shownValue = (setting: Overrides[number]) =>
  isSensitiveKey(setting.key) ? HIDDEN : masked(settingText(setting));
const pair = (setting: Overrides[number]) => code(`${setting.key}: ${shownValue(setting)}`);

/** What of the cluster's configuration the model reads, by the key's present name. A value that it cannot read is left to Flink. */
const readable = ({ job }: Program, cluster: Overrides) =>
  configure(withOrigin(cluster, 'cluster'), job.version).configuration;

/** Those of the job's settings that say something else than the cluster does. */
function contradicted(ignored: Setting[], program: Program, cluster: Overrides): string[] {
  const real = readable(program, cluster);
  return ignored.flatMap((setting) => {
    const [key, value] = Object.entries(readable(program, [setting]).config)[0] ?? [];
    const theirs = real.configSources[key as ConfigKey] ?? cluster.find((entry) => entry.key === setting.key);
    const option: ConfigOption | undefined = CONFIG_OPTIONS[key as ConfigKey];
    const isSame = key
      ? value === (real.config[key as ConfigKey] ?? option.default)
      : theirs && shownValue(theirs) === shownValue(setting);
    if (isSame) return [];
    const has = theirs ? `has ${code(shownValue(theirs))}` : 'does not set it';
    return `${pair(setting)} does not count: only a cluster reads that key, and this one ${has}.`;
  });
}

/** `real` is unset when the cluster did not tell it. Then the file of `--config` stands in, if there is one. */
function underConfig(file: JobFile, real: Overrides | undefined, say: (line: string) => void): Omit<Fit, 'java'> {
  const { text, program } = file.analysis;
  const given = program.job.settingsInForce;
  const standIn = given.filter(({ origin }) => origin === 'cluster');
  const cluster = Object.values(readable(program, real ?? standIn).configSources);
  const choosesScheduler =
    file.analysis.plan!.streamGraph.mode === 'batch' && !cluster.some(({ key }) => key === SCHEDULER);
  const counts = ({ key }: Setting) => !isClusterKey(key) || (key === SCHEDULER && choosesScheduler);

  const options = { version: file.flink, overrides: given.filter(({ origin }) => origin === 'override'), rules: [] };
  const own = analyzeText(text, options).job.settingsInForce;
  const analysis = analyzeText(text, { version: file.flink, overrides: options.overrides.filter(counts), cluster });
  const config = { ...analysis.program.job.config };
  const inherited: Setting[] = [];
  for (const [key, source] of Object.entries(analysis.job.configSources) as [ConfigKey, Setting][])
    if (source.origin !== 'cluster' && !counts(source)) delete config[key];
    else if (source.origin === 'cluster' && (!isClusterKey(key) || key === SCHEDULER))
      if (config[key] !== (CONFIG_OPTIONS[key] as ConfigOption).default) inherited.push(source);

  const ignored = own.filter((setting) => !counts(setting));
  if (real) {
    if (program.job.origins.clusterSettings === 'cluster')
      say("The cluster's own configuration counts, not the file of --config.");
    if (inherited.length) say(`The job takes ${listed(inherited.map(pair), 'and', Infinity)} from the cluster.`);
    contradicted(ignored, program, real).forEach((line) => say(line));
  } else if (ignored.length)
    say(`Only a cluster reads ${listed(ignored.map(({ key }) => code(key)))}, so what the job sets does not count.`);

  const plan = analysis.plan && planJob({ ...analysis.program.job, config });
  const error = analysis.findings.find(({ severity }) => severity === 'error');
  if (!plan || (error && findRejections(plan).length))
    throw new ClusterUnfit(`Under the cluster's configuration, the job has an error. ${error?.message}`);
  const job = { ...program.job, settingsInForce: own.filter(counts) };
  return {
    job: { ...file, analysis: { ...file.analysis, job, program: { ...program, job } } },
    plan: asSubmitted(plan),
  };
}

/** Sends only `GET` requests. Throws `ClusterUnfit` or `ClusterError`. */
export async function fitTo(
  rest: RestClient,
  file: JobFile,
  checksSlots: boolean,
  say: (line: string) => void,
): Promise<Fit> {
  const overview = await rest.read('/overview', Overview);
  const { 'slots-available': free, 'slots-total': total, 'flink-version': release } = overview;
  const { base } = rest.address;
  const { version } = file.analysis.program.job;
  const running = nearestVersion(release);
  if (running && running.version !== version)
    throw new ClusterUnfit(
      `${base} runs Flink ${release}, but the job is for ${version}. Set \`flink: "${running.version}"\` on its \`job\` line.`,
    );
  if (!running?.exact)
    say(`${base} runs Flink ${release}, which Sluice does not know. The job is built for ${version}.`);

  const [dashboard, entries, environment] = await Promise.all([
    rest.tryRead('/config', v.pick(Dashboard, ['features'])),
    rest.tryRead('/jobmanager/config', Entries),
    rest.tryRead('/jobmanager/environment', Environment),
  ]);
  if (entries.failure)
    say(
      `The cluster's configuration is unknown, so the job may run otherwise than planned: ${entries.failure.message}`,
    );
  if (environment.failure) say(`The cluster's Java version is unknown: ${environment.failure.message}`);
  if (dashboard.failure) say(`Whether the cluster takes jars is unknown: ${dashboard.failure.message}`);

  const { job, plan } = underConfig(file, entries.answer, say);
  const { slotsNeeded } = plan.summary;
  if (checksSlots && free < slotsNeeded)
    throw new ClusterUnfit(
      `The job needs ${count(slotsNeeded, 'slot')}, but ${base} has ${grouped(free)} free, of ${grouped(total)}.`,
      true,
    );
  if (dashboard.answer?.features['web-submit'] === false)
    throw new ClusterUnfit(`${base} takes no jars: it is an application cluster, or has \`web.submit.enable: false\`.`);
  const java = Number(/ - (?:1\.)?(\d+)\//.exec(environment.answer?.jvm.version ?? '')?.[1]) || undefined;
  if (java && java < 11) throw new ClusterUnfit(`${base} runs on Java ${java}, but the job needs 11 or later.`);
  return { job, plan, java };
}
