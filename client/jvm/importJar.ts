/** Gets a jar's stream graph by calling its main method, without letting a job start. */
import { statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import * as v from 'valibot';
import { DEFAULT_VERSION, nearestVersion, versionsWith } from '../../server/job/versions.ts';
import { ImportError, type ImportedJob } from '../../server/sources/real/importedJob.ts';
import { importedFromJar } from '../../server/sources/graph/jarGraph.ts';
import { JarGraph } from '../../server/sources/graph/jarReport.ts';
import { backendLibraries } from '../../server/export/java/files/pom.ts';
import { releaseOf, RUNNABLE_VERSIONS } from '../../server/flink/releases.ts';
import { masked, secretsAmong } from '../../server/text/secrets.ts';
import { listed } from '../../server/text/wording.ts';
import { harnessClassPath, javaFolderOf } from './harness.ts';
import { JvmError, type JvmHost } from './host.ts';
import { chooseJarJob, jobNumber, End, type JobChoice } from '../../server/sources/jar/jarJobs.ts';
import { findJdk, type Jdk } from './jdk.ts';
import { outputOf } from './processes.ts';
import { runProgram } from './program.ts';

const MOST_MINUTES = 5;

export const TABLE_LIBRARIES = ['table-api-java-bridge', 'table-runtime', 'table-planner-loader', 'json', 'csv'].map(
  (name) => `flink-${name}`,
);

export interface JarOptions extends JobChoice {
  /** Default: the one that the manifest names. */
  className?: string;
  args?: string[];
  /** Default: told from the jar. */
  flink?: string;
  /** The cluster's configuration. */
  config?: Record<string, string>;
}

const Answer = v.union([v.object({ graph: JarGraph }), v.object({ failure: v.string() }), v.object({ end: End })]);

async function cluesIn(jdk: Jdk, jar: string, host: JvmHost): Promise<string> {
  if (!statSync(jar, { throwIfNoEntry: false })?.isFile()) throw new ImportError(`There is no file ${jar}.`);
  const program = join(javaFolderOf(host), 'inspect', 'InspectJar.java');
  const { status, lines } = await outputOf(jdk.java, ['-XX:TieredStopAtLevel=1', program], {
    cwd: javaFolderOf(host),
    input: jar,
    signal: host.signal,
  });
  if (lines.includes('no jar')) throw new ImportError(`${basename(jar)} is not a jar, or is cut short.`);
  if (status !== 0) throw new ImportError(`Cannot read ${basename(jar)}: ${lines[0]}`);
  return lines.join('\n');
}

/** Which Flink to load the jar into, and what the user should know about that choice. */
export function flinkFor(clues: string, asked: string | undefined) {
  const stated = asked ?? /^flink (.*)/m.exec(clues)?.[1];
  const usesOldApi = /functions\/\w+\/\w*Function|time\/Time/.test(clues) && !clues.includes('/legacy');
  const nearest = nearestVersion(stated ?? versionsWith('api1', usesOldApi).at(-1) ?? DEFAULT_VERSION);
  if (!nearest) throw new ImportError(`Sluice reads jars with Flink ${listed(RUNNABLE_VERSIONS)}, not ${stated}.`);
  const isRunnable = RUNNABLE_VERSIONS.includes(nearest.version);
  const release = releaseOf(isRunnable ? nearest.version : RUNNABLE_VERSIONS[0]!, stated);
  const why = stated ? `It is for Flink ${stated}` : 'The jar does not say which Flink it is for';
  return {
    release,
    notes: stated && nearest.exact && isRunnable ? [] : [`${why}; it was read with Flink ${release.flink}.`],
  };
}

function whyNoGraph(name: string, flink: string, failure: string | undefined, said: string[]): string {
  const output = said.length ? `\nIt printed:\n${said.join('\n')}` : '';
  if (failure === undefined)
    return `${name} ended without submitting a job. If it takes arguments, give them after \`--\`.${output}`;
  if (failure.includes("'Main-Class'")) return `${name} names no main class. Give it with --class.`;
  const notFound = /entry point class '(.*)' was not found/.exec(failure)?.[1];
  if (notFound) return `${name} has no class ${notFound}.`;
  const hint = /NoClassDefFoundError|NoSuch(?:Method|Field)Error|ClassNotFoundException/.test(failure)
    ? `\nIt was read with Flink ${flink}. Choose another with --flink, or put the libraries that it needs in the jar.`
    : '';
  return `${name} failed before it submitted a job:\n${failure}${output}${hint}`;
}

/** A program may print what it was given without the name that shows it to be a secret. */
const secretsGiven = ({ args = [], config = {} }: JarOptions) =>
  secretsAmong([
    ...args.map((value, index): [string, string] => [/^-[^=]*$/.exec(args[index - 1] ?? '')?.[0] ?? '', value]),
    ...Object.entries(config),
    ...Object.entries(process.env),
  ]);

async function read(jar: string, options: JarOptions, host: JvmHost) {
  const { className, args = [], flink, config = {} } = options;
  const name = basename(jar);
  const jdk = await findJdk(host);
  const clues = await cluesIn(jdk, jar, host);
  const { release, notes } = flinkFor(clues, flink);
  const classPath = await harnessClassPath(jdk, 'datastream', release, host, [
    ...(clues.includes('flink/table') ? TABLE_LIBRARIES : []),
    ...(clues.includes('flink/cep') ? ['flink-cep'] : []),
    ...backendLibraries([clues, config['state.backend.type'], config['state.backend']].join()),
  ]);

  host.progress?.(`Reading ${name} with Flink ${release.flink}`);
  const timeout = AbortSignal.timeout(MOST_MINUTES * 60_000);
  const answers: v.InferOutput<typeof Answer>[] = [];
  const said: string[] = [];
  const status = await runProgram(jdk, classPath, 'sluice.datastream.ImportJar', {
    answer: Answer,
    cwd: process.cwd(),
    requests: [{ jar, className, args, config, job: jobNumber(options) }],
    jvmFlags: ['-Xss64m'],
    signal: AbortSignal.any([timeout, host.signal ?? timeout]),
    onLine: (line) => said.push(line) > 20 && said.shift(),
    onAnswer: (answer) => answers.push(answer),
  }).catch((error: unknown) => {
    if (!timeout.aborted) throw error;
    if (!answers.length) throw new ImportError(`${name} submitted no job within ${MOST_MINUTES} minutes.`);
    answers.push({ failure: `It was stopped after ${MOST_MINUTES} minutes.` });
  });

  const secrets = secretsGiven(options);
  const graphs = answers.flatMap((answer) => ('graph' in answer ? answer.graph : []));
  const [failure] = answers.flatMap((answer) => ('failure' in answer ? masked(answer.failure, secrets) : []));
  const printed = said.map((line) => masked(line, secrets));
  if (!graphs.length) throw new ImportError(whyNoGraph(name, release.flink, failure, printed));
  // Without a last word, the program has called `System.exit` or has crashed.
  const [end = failure || status !== 0 ? 'failure' : 'complete'] = answers.flatMap((answer) =>
    'end' in answer ? answer.end : [],
  );
  const names = graphs.map((graph) => masked(graph.name ?? '', secrets));
  const place = chooseJarJob(names, end, options, failure);
  if (end !== 'complete' || graphs.length > 1) notes.push(`It is job ${place + 1} of its program.`);
  return importedFromJar(graphs[place]!, release.flink, notes, secrets);
}

/** Throws `ImportError`, or the reason of the host's signal. */
export async function importJar(jar: string, options: JarOptions, host: JvmHost): Promise<ImportedJob> {
  try {
    return await read(resolve(jar), options, host);
  } catch (error) {
    throw error instanceof JvmError ? new ImportError(error.message) : error;
  }
}
