/** Runs a job on a cluster of one TaskManager inside a JVM of its own. */
import { availableParallelism } from 'node:os';
import { dirname, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import * as v from 'valibot';
import type { Plan } from '../../server/flink/plan.ts';
import { masked } from '../../server/text/secrets.ts';
import { grouped } from '../../server/text/wording.ts';
import { RestClient } from '../cluster/restClient.ts';
import { build, refuseStubs, withOwnLines } from './build.ts';
import { withTempFolder } from './folders.ts';
import { harnessClassPath } from './harness.ts';
import { JvmError, type JvmHost } from './host.ts';
import { findJdk } from './jdk.ts';
import { runProgram } from './program.ts';
import { projectOf, type JobFile } from './projectOf.ts';
import { asSubmitted, localSettings, secretsOf } from '../../server/export/run/settings.ts';

const MOST_SUBTASKS = 2000;
const MOST_NETWORK_MB = 2048;
const BUFFERS_PER_MB = 32;
const BUFFERS_PER_BLOCKING_RESULT = 64;

const Answer = v.variant('event', [
  v.object({ event: v.literal('started'), url: v.pipe(v.string(), v.url()), jobId: v.string() }),
  v.object({ event: v.literal('finished'), milliseconds: v.number() }),
  v.object({ event: v.literal('cancelled') }),
  v.object({ event: v.literal('failed'), failure: v.string() }),
]);

export type Outcome = Exclude<v.InferOutput<typeof Answer>, { event: 'started' }>;

export function outcomeText(outcome: Outcome): string {
  if (outcome.event === 'failed') {
    const hint = outcome.failure.includes('InvalidTypesException') ? '\nGive that step its type with `returns`.' : '';
    return `The job failed: ${outcome.failure}${hint}`;
  }
  return outcome.event === 'finished'
    ? `The job finished after ${(outcome.milliseconds / 1000).toFixed(1)} s.`
    : 'The job was cancelled.';
}

export interface RunListener {
  onStarted: (webUi: string, slots: number) => void;
  /** The job waits for a promise, as it would for a slow terminal. */
  onOutput: (text: string) => Promise<unknown> | undefined;
  /** A line of the job's standard error, or word of a restart. */
  onMessage: (line: string) => void;
}

/** Slots and memory for the job, with room to spare. Throws if one machine should not try. */
export function sizeFor({ summary, jobGraph }: Plan): { slots: number; networkMb: number } {
  const slots = Math.max(summary.slotsNeeded, Math.min(summary.slots, availableParallelism()));
  let buffers = 0;
  for (const { source, target, partitioner, result } of jobGraph.vertices.flatMap((vertex) => vertex.inputs)) {
    const isPointwise = partitioner === 'FORWARD' || partitioner === 'RESCALE';
    const readers = isPointwise ? Math.ceil(target.parallelism / source.parallelism) : target.parallelism;
    const perProducer = result.type === 'pipelined' ? readers + 8 : readers + 2 * BUFFERS_PER_BLOCKING_RESULT;
    buffers += Math.min(source.parallelism, slots) * perProducer + Math.min(target.parallelism, slots) * 16;
  }
  const networkMb = Math.max(64, Math.ceil((1.25 * buffers) / BUFFERS_PER_MB));
  if (Math.min(summary.subtasks, slots * summary.tasks) > MOST_SUBTASKS || networkMb > MOST_NETWORK_MB)
    throw new JvmError(
      `The job is too large for a local cluster, which takes ${grouped(MOST_SUBTASKS)} subtasks at once and ${grouped(MOST_NETWORK_MB)} MB of network buffers: ` +
        `it has ${grouped(summary.subtasks)} and would get ${grouped(networkMb)} MB. Lower its parallelism, as with --set parallelism.default=2.`,
    );
  return { slots, networkMb };
}

const Exceptions = v.object({
  exceptionHistory: v.object({ entries: v.array(v.object({ timestamp: v.number(), stacktrace: v.string() })) }),
});

/** A job that restarts for ever would otherwise only look quiet. */
async function reportRestarts(url: string, jobId: string, signal: AbortSignal, say: (line: string) => void) {
  const rest = new RestClient(url, { signal });
  for (let seen = 0; await setTimeout(1000, true, { signal }).catch(() => false);) {
    const answer = v.safeParse(Exceptions, await rest.get(`/jobs/${jobId}/exceptions`).catch(() => undefined));
    const [latest] = answer.success ? answer.output.exceptionHistory.entries : [];
    if (!latest || latest.timestamp <= seen) continue;
    seen = latest.timestamp;
    const root = latest.stacktrace.split(/^Caused by: /m).at(-1)!;
    say(`Flink restarts the job after ${root.split(/\r?\n/, 2).join('\n')}`);
  }
}

/** The host's signal cancels the job. Throws `JobError` or `JvmError` if it cannot start. */
export async function runLocally(job: JobFile, listener: RunListener, host: JvmHost): Promise<Outcome> {
  const project = projectOf(job);
  refuseStubs(project);
  const { slots, networkMb } = sizeFor(asSubmitted(job.analysis.plan!));
  const restarts = job.analysis.job.settingsInForce.some(({ key }) => /^restart-strategy(?:\.type)?$/.test(key));
  const local = {
    'taskmanager.memory.network.min': `${networkMb}m`,
    'taskmanager.memory.network.max': `${networkMb}m`,
    'taskmanager.memory.managed.size': `${Math.max(256, 32 * slots)}m`,
    'taskmanager.network.sort-shuffle.min-buffers': String(BUFFERS_PER_BLOCKING_RESULT),
    // With checkpoints, Flink's default is to restart for ever, which would hide a fault in the job.
    ...(!restarts && { 'restart-strategy.type': 'none' }),
  };

  const jdk = await findJdk(host);
  const harness = await harnessClassPath(jdk, 'run', project.release, host, ['flink-runtime-web']);
  return withTempFolder(async (folder) => {
    const classPath = new Set([...(await build(jdk, job, project, folder, host)), ...harness]);
    host.progress?.(`Starting Flink ${project.release.flink}`);
    const settings = localSettings(job, project, folder);
    const secrets = secretsOf(settings);
    const shown = (text: string) => masked(withOwnLines(text, job, project), secrets);
    const say = (line: string) => listener.onMessage(shown(line));
    const ended = new AbortController();
    let outcome: Outcome | undefined;
    const status = await runProgram(jdk, [...classPath], 'sluice.run.RunJob', {
      answer: Answer,
      cwd: dirname(resolve(job.path)),
      requests: [{ mainClass: project.mainClass, jobName: project.jobName, slots, settings, local }],
      jvmFlags: ['-Xss8m', `-XX:MaxDirectMemorySize=${networkMb + 1024}m`],
      signal: host.signal,
      stopsAtEndOfInput: true,
      onOutput: listener.onOutput,
      onLine: say,
      onAnswer(answer) {
        if (answer.event !== 'started') return void (outcome = answer);
        listener.onStarted(answer.url, slots);
        if (restarts) void reportRestarts(answer.url, answer.jobId, ended.signal, say);
      },
    }).finally(() => ended.abort());
    if (outcome?.event === 'failed') return { ...outcome, failure: shown(outcome.failure) };
    const died = { event: 'failed', failure: `Its JVM ended with status ${status}.` } as const;
    return outcome ?? (host.signal?.aborted ? { event: 'cancelled' } : died);
  });
}
