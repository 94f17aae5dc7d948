/** The job's main class. */
import type { Import, SourceFile } from '../../../../grammar/syntax.ts';
import { settingText } from '../../../job/setting.ts';
import type { TextReport } from '../../../sources/sluice/compile/textReport.ts';
import { isSecret } from '../../../sources/sluice/secretsInFile.ts';
import { exceededLimit } from './classLimits.ts';
import { qualified, type ClassName } from '../writer/classNames.ts';
import { indented } from '../writer/expression.ts';
import type { Mapping } from '../writer/fragments.ts';
import { commentText, stringLiteral } from '../../../text/javaText.ts';
import { topology } from '../steps/topology.ts';
import type { Writer } from '../writer/writer.ts';

export interface ClassOptions {
  /** Empty for the default package. */
  packageName: string;
  className: string;
  fileName: string;
  jobName: string;
}

interface JobClass {
  java: string;
  mappings: Mapping[];
  missing: TextReport[];
  secrets: Record<string, string>;
  secretSettings: string[];
}

/** A cluster has its own file, so a job holds only its own settings, and of those none that is secret. */
function settingsOf({ program }: Writer): { statements: string; secret: string[] } {
  const own = program.job.settingsInForce.filter(({ origin }) => origin !== 'cluster');
  const secret = new Set(own.filter(({ key, value }) => isSecret(key, value)));
  const lines = own.map((setting) =>
    secret.has(setting)
      ? `// ${commentText(setting.key)} is secret: set it in the cluster's config.yaml, or with flink run -D.`
      : `config.setString(${stringLiteral(setting.key)}, ${stringLiteral(settingText(setting))});`,
  );
  return { statements: lines.map((line) => `    ${line}\n`).join(''), secret: [...secret].map(({ key }) => key) };
}

function methods(w: Writer, jobName: string, settings: string, steps: string): string[] {
  const [environment, configuration] = [w.class('StreamExecutionEnvironment'), w.class('Configuration')];
  return [
    `public static void main(String[] args) throws Exception {
    ${environment} env = ${environment}.getExecutionEnvironment(configuration());
    build(env);
    env.execute(${stringLiteral(jobName)});
}`,
    `public static ${configuration} configuration() {
    ${configuration} config = new ${configuration}();
${settings}    return config;
}`,
    `public static void build(${environment} ${w.env}) throws Exception {
    ${indented(steps, 4)}
}`,
  ];
}

/** A class is imported unless that could change what a name in the user's Java means. */
function importer(w: Writer, imports: Import[]) {
  const explicit = new Map(imports.map(({ target }) => [target.split('.').at(-1)!, target]));
  const ownTypes = new Set(w.sources.flatMap((source) => source.types));
  return (name: ClassName) =>
    explicit.has(name)
      ? explicit.get(name) === qualified(name)
      : !ownTypes.has(name) && !(explicit.has('*') && w.mentioned.has(name));
}

function importBlock(w: Writer, imports: Import[], generated: string[]): string {
  const lines = new Map(generated.map((target) => [target, `${w.origin({ start: 0, end: 0 })}import ${target};`]));
  for (const { target, ...span } of imports)
    lines.set(target, `${w.origin(span)}import ${commentText(target).replace(/\s+/g, ' ')};`);
  const groupOf = (target: string) => (target.startsWith('static ') ? 2 : Number(/^javax?\./.test(target)));
  const targets = [...lines.keys()].sort();
  return [0, 1, 2]
    .map((group) => targets.flatMap((target) => (groupOf(target) === group ? [lines.get(target)] : [])).join('\n'))
    .filter(Boolean)
    .join('\n\n');
}

export function jobClass(
  w: Writer,
  { statements }: SourceFile,
  { packageName, className, fileName, jobName }: ClassOptions,
): JobClass {
  const constants = statements
    .filter((node) => node.type === 'const')
    .filter(({ name }) => w.mentioned.has(name?.text ?? ''));
  const settings = settingsOf(w);
  const steps = [...constants.flatMap((node) => w.secretVariable(node) ?? []), ...topology(w)].join('\n\n');
  const own = methods(w, jobName, settings.statements, steps);
  const usedInBodies = constants.flatMap((node) => w.constant(node) ?? []);
  const used = w.fragments.usedBy([...usedInBodies, ...own].join(''));
  const members = used.filter((fragment) => fragment.type === 'member');
  const classes = [...new Set(used.flatMap((fragment) => (fragment.type === 'class' ? [fragment.name] : [])))];
  const stubs = used.flatMap((fragment) => (fragment.type === 'stub' ? [fragment.report] : []));

  const imports = statements.filter((node) => node.type === 'import');
  const isImported = importer(w, imports);
  const neighbours = w.sources.flatMap((source) =>
    source.packageName === packageName ? source.types.map((type) => `${packageName}.${type}`) : [],
  );
  const isNeeded = ({ target }: Import) => !neighbours.includes(target);
  const body = [
    members.flatMap((member) => (member.field ? [member.declaration] : [])).join('\n'),
    w.origin({ start: 0, end: 0 }) + own.join('\n\n'),
    ...members.flatMap((member) => (member.field ? [] : [member.declaration])),
  ];
  const text = [
    `// Generated by Sluice from ${commentText(fileName)}.${packageName && `\npackage ${packageName};`}`,
    importBlock(w, imports.filter(isNeeded), classes.filter(isImported).map(qualified)),
    `${w.origin({ start: 0, end: 0 })}public final class ${className} {`,
    `    ${indented(body.filter(Boolean).join('\n\n'), 4)}\n}`,
  ].join('\n\n');
  const missing = new Map(stubs.map((report) => [`${report.span.start} ${report.message}`, report]));
  const { java, mappings } = w.fragments.render(text, (name) => (isImported(name) ? name : qualified(name)));
  const tooLarge = exceededLimit(java, [settings.statements, w.fragments.render(steps, String).java]);
  if (tooLarge) w.refuse(w.program.header?.node.keyword ?? { start: 0, end: 0 }, tooLarge);
  const secrets = Object.fromEntries(used.flatMap((each) => (each.type === 'secret' ? [[each.key, each.value]] : [])));
  return {
    java,
    mappings,
    secrets,
    secretSettings: settings.secret,
    missing: [...missing.values()].sort((a, b) => a.span.start - b.span.start),
  };
}
