/** Asks a cluster what it has, to tell whether it will run a job. */
import * as v from 'valibot';
import { submissionOf, type Submission } from '../../server/service.ts';
import { Dashboard, Entries, Environment } from '../cluster/answers.ts';
import type { RestClient } from '../cluster/restClient.ts';
import { JvmError } from './host.ts';
import type { JobFile } from './projectOf.ts';

const Count = v.pipe(v.number(), v.integer(), v.minValue(0));

const Overview = v.object({
  taskmanagers: v.optional(Count),
  'slots-available': Count,
  'slots-total': Count,
  'flink-version': v.string(),
});

/** The cluster is reachable, but would not run this job. */
export class ClusterUnfit extends JvmError {
  constructor(
    message: string,
    readonly lacksSlots = false,
  ) {
    super(message);
  }
}

export interface Fit extends Submission {
  /** The JobManager's version of Java. Unset: unknown. */
  java?: number;
}

/** Sends only `GET` requests. Throws `ClusterUnfit` or `ClusterError`. */
export async function fitTo(
  rest: RestClient,
  file: JobFile,
  checksSlots: boolean,
  say: (line: string) => void,
): Promise<Fit> {
  const overview = await rest.read('/overview', Overview);
  const { base } = rest.address;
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

  const destination = {
    name: base,
    release: overview['flink-version'],
    taskManagers: overview.taskmanagers,
    slots: { free: overview['slots-available'], total: overview['slots-total'] },
    settings: entries.answer,
  };
  const submission = submissionOf(file, destination, checksSlots, say);
  if ('refusal' in submission) throw new ClusterUnfit(submission.refusal, submission.lacksSlots);
  if (dashboard.answer?.features['web-submit'] === false)
    throw new ClusterUnfit(`${base} takes no jars: it is an application cluster, or has \`web.submit.enable: false\`.`);
  const java = Number(/ - (?:1\.)?(\d+)\//.exec(environment.answer?.jvm.version ?? '')?.[1]) || undefined;
  if (java && java < 11) throw new ClusterUnfit(`${base} runs on Java ${java}, but the job needs 11 or later.`);
  return { ...submission, java };
}
