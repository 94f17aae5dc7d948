/** A job as a Maven project. */
import { optionNode } from '../../../grammar/walk.ts';
import { firstSetting, storageKeys } from '../../job/checkpointKeys.ts';
import type { TextAnalysis } from '../../sources/sluice/analyzeText.ts';
import type { TextReport } from '../../sources/sluice/compile/textReport.ts';
import { secretConstants } from '../../sources/sluice/secretsInFile.ts';
import { code } from '../../text/wording.ts';
import { allJava } from '../../sources/sluice/compile/bodies.ts';
import type { Mapping } from './writer/fragments.ts';
import { jobClass } from './files/jobClass.ts';
import { sourcesUsedBy, type JavaFile, type OwnSource } from '../../text/ownSources.ts';
import {
  backendLibraries,
  CORE_LIBRARIES,
  parseCoordinates,
  pomXml,
  providedByFlink,
  type Dependency,
} from './files/pom.ts';
import { releaseOf, type Release } from '../../flink/releases.ts';
import { stubsClass } from './files/stubsClass.ts';
import { Writer } from './writer/writer.ts';

export const SOURCE_FOLDER = 'src/main/java';

export interface ProjectOptions {
  /** The `.sluice` file's name, without its folder. */
  fileName: string;
  /** The Java files beside it. */
  javaFiles?: JavaFile[];
  /** A Flink release given outside the file. */
  flink?: string;
}

export interface Project {
  /** Text by path, with forward slashes. */
  files: Map<string, string>;
  jobName: string;
  artifactId: string;
  mainClass: string;
  mainFile: string;
  /** From the main file to the `.sluice` file. */
  mappings: Mapping[];
  sources: OwnSource[];
  release: Release;
  dependencies: Dependency[];
  /** What became a stub. */
  missing: TextReport[];
  /** The secrets of connectors and constants, by the keys under which the Java reads them from Flink's configuration. */
  secrets: Record<string, string>;
  /** The keys of the job's own settings that the Java leaves out, because they are secret. */
  secretSettings: string[];
  /** What no DataStream program can do. With any, the files are of no use. */
  problems: TextReport[];
}

/** Paths stay ASCII, since Java reads others by the locale. */
const wordsOf = (name: string) =>
  name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .slice(0, 60)
    .match(/[A-Za-z\d]+/g) ?? [];

/** Beside the user's first class, whose package-private names it can then use. No other package sees the default one. */
function packageOf(sources: OwnSource[]): string {
  return sources.some((source) => !source.packageName) ? '' : (sources[0]?.packageName ?? 'org.example');
}

function dependenciesOf(w: Writer, java: string): Dependency[] {
  const { header, calls, job } = w.program;
  const uses = (connector: string) =>
    calls.some((call) => call.type === 'step' && call.variant === connector) ||
    java.includes(`org.apache.flink.connector.${connector}.`);
  const own = (header?.options.dependencies ?? []).flatMap((text) => {
    const dependency = parseCoordinates(text);
    if (!dependency)
      w.refuse(optionNode(header!.node, 'dependencies')!, `${code(text)} is not \`group:artifact:version\`.`);
    return dependency ?? [];
  });
  const backend = String(firstSetting(job, storageKeys(job.version).backend)?.value);
  const libraries = [...CORE_LIBRARIES, ...backendLibraries(backend)];
  const implied = [
    ...libraries.map(providedByFlink),
    ...(uses('kafka')
      ? [{ groupId: 'org.apache.flink', artifactId: 'flink-connector-kafka', version: w.release.kafka }]
      : []),
  ];
  const keyOf = ({ groupId, artifactId, classifier }: Dependency) => [groupId, artifactId, classifier].join();
  return [...new Map([...implied, ...own].map((dependency) => [keyOf(dependency), dependency])).values()];
}

/** The analysis must be `valid`. */
export function exportProject({ text, syntax, program }: TextAnalysis, options: ProjectOptions): Project {
  const { fileName, javaFiles = [], flink } = options;
  const imports = syntax.statements.flatMap((node) => (node.type === 'import' ? [`import ${node.target};`] : []));
  // Configuration can name classes too: serializers, state backends, listeners.
  const configured = program.job.settingsInForce.flatMap(({ value }) => value).join(' ');
  const java = [...imports, allJava(program), configured.replace(/[^\p{L}\p{N}_$.]/gu, ' ')].join('\n');
  const sources = sourcesUsedBy(java, javaFiles);
  const release = releaseOf(program.job.version, flink ?? program.header?.options.flink);
  const w = new Writer(text, program, release, sources, secretConstants(syntax));

  const stem = fileName.replace(/\.sluice$/i, '');
  const jobName = program.job.name ?? stem;
  const words = [wordsOf(jobName), wordsOf(stem), ['flink']].find((found) => found.length)!;
  const artifactId = words.join('-').toLowerCase();
  const pascal = words.map((word) => word[0]!.toUpperCase() + word.slice(1)).join('');
  const className = w.claim(`${pascal.replace(/^(?=\d)/, 'Flink').replace(/Job$/, '')}Job`, 'Main');
  const packageName = packageOf(sources);
  const mainClass = packageName ? `${packageName}.${className}` : className;
  const folder = [SOURCE_FOLDER, ...packageName.split('.').filter(Boolean)].join('/');
  const mainFile = `${folder}/${className}.java`;

  const {
    java: main,
    mappings,
    missing,
    ...leftOut
  } = jobClass(w, syntax, { packageName, className, fileName, jobName });
  const dependencies = dependenciesOf(w, [java, ...sources.map((source) => source.text)].join('\n'));
  const groupId = /^[\w.]+$/.test(packageName) ? packageName : 'org.example';
  const files = new Map([
    ['pom.xml', pomXml({ groupId, artifactId, name: jobName, flinkRelease: release.flink, dependencies, mainClass })],
    [mainFile, main],
  ]);
  if (missing.length && main.includes(`${w.stubsClass}.`))
    files.set(`${folder}/${w.stubsClass}.java`, stubsClass(packageName, w.stubsClass, release));
  for (const source of sources) files.set(`${SOURCE_FOLDER}/${source.target}`, source.text);
  const { problems } = w;
  return {
    files,
    jobName,
    artifactId,
    mainClass,
    mainFile,
    mappings,
    sources,
    release,
    dependencies,
    missing,
    ...leftOut,
    problems,
  };
}
