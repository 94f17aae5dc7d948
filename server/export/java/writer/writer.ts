/** What every part of the generated class draws on: names, literals, the user's bodies and stubs. */
import { indentAt } from '../../../../grammar/lines.ts';
import type * as S from '../../../../grammar/syntax.ts';
import { placeOf, type Call, type Program, type StepCall } from '../../../sources/sluice/compile/program.ts';
import { optionNode } from '../../../../grammar/walk.ts';
import type { TextReport } from '../../../sources/sluice/compile/textReport.ts';
import { isSecret } from '../../../sources/sluice/secretsInFile.ts';
import { code, sentence } from '../../../text/wording.ts';
import { allJava, optionBody, type Body } from '../../../sources/sluice/compile/bodies.ts';
import { constantIn, resolved } from '../../../sources/sluice/compile/constants.ts';
import type { ClassName } from './classNames.ts';
import { Fragments } from './fragments.ts';
import { HELPERS } from './helpers.ts';
import { KEYWORDS, masked, qualifiedNames, stringLiteral } from '../../../text/javaText.ts';
import type { OwnSource } from '../../../text/ownSources.ts';
import type { Release } from '../../../flink/releases.ts';

const UNITS = { Days: 86_400_000, Hours: 3_600_000, Minutes: 60_000, Seconds: 1000, Millis: 1 };

const longLiteral = (value: number) => (Math.abs(value) < 2 ** 31 ? String(value) : `${value}L`);

function handleOf({ node, kind, options, fields }: StepCall): string {
  return node.name?.text ?? options.label ?? (fields.length ? `${kind}(${fields.join(', ')})` : kind);
}

const UNNAMED: Partial<Record<string, string>> = {
  keyBy: 'keyed',
  watermarks: 'watermarked',
  union: 'merged',
  connect: 'input',
  map: 'mapped',
  flatMap: 'flattened',
  filter: 'filtered',
  process: 'processed',
  reduce: 'reduced',
  window: 'windowed',
};

function variableFor(call: Call): string {
  if (call.type === 'sideOutput') return call.tag;
  if (call.type === 'invalid' || call.node.name) return call.node.name!.text;
  const field = call.type === 'step' && call.fields[0]?.split('.').at(-1);
  return field ? `by${sentence(field)}` : (UNNAMED[call.kind] ?? call.kind);
}

export class Writer {
  readonly fragments = new Fragments();
  /** What no DataStream program can do. */
  readonly problems: TextReport[] = [];
  /** The names that the user's Java starts an expression with. */
  readonly mentioned: Set<string>;
  readonly env: string;
  readonly stubsClass: string;
  private readonly taken = new Set(['java', 'org', 'main', 'build', 'configuration']);
  private readonly members = new Map<unknown, string>();
  private readonly secrets = new Map<string, string>();
  private readonly constantSecrets: Set<string>;

  constructor(
    readonly text: string,
    readonly program: Program,
    readonly release: Release,
    readonly sources: OwnSource[],
    private readonly secretConstants: Set<S.Const>,
  ) {
    this.constantSecrets = new Set(
      [...secretConstants].flatMap(({ value }) => (value?.type === 'string' ? [value.value] : [])),
    );
    this.mentioned = new Set(qualifiedNames(allJava(program)).map((name) => name.split('.')[0]!));
    for (const source of sources) source.types.forEach((type) => this.taken.add(type));
    this.env = this.claim('env');
    this.stubsClass = this.claim('Stubs');
  }

  /** A new name. Java lets no lambda's parameter share a local variable's name, so the user's names are avoided. */
  claim(wanted: string, suffix = ''): string {
    const isFree = (name: string) => !KEYWORDS.has(name) && !this.taken.has(name) && !this.mentioned.has(name);
    let name = isFree(wanted) ? wanted : wanted + suffix;
    for (let number = 2; !isFree(name); number++) name = `${wanted}${suffix}${number}`;
    this.taken.add(name);
    return name;
  }

  claimFor(call: Call, suffix = ''): string {
    const name = variableFor(call)
      .replace(/[^\p{L}\p{Mn}\p{Mc}\p{Nd}_]/gu, '_')
      .replace(/^[A-Z]/, (first) => first.toLowerCase());
    return this.claim(name + suffix, suffix ? '' : 'Stream');
  }

  class(name: ClassName): string {
    return this.fragments.add({ type: 'class', name });
  }

  origin(span: S.Span): string {
    return this.fragments.add({ type: 'origin', span });
  }

  method(name: string, declaration: string): string {
    return this.fragments.add({ type: 'member', name, declaration });
  }

  helper(key: keyof typeof HELPERS): string {
    return this.once(key, () => {
      const name = this.claim(key);
      const declaration = HELPERS[key](name, (className) => this.class(className));
      return this.method(name, this.origin({ start: 0, end: 0 }) + declaration);
    });
  }

  private once(key: unknown, make: () => string): string {
    if (!this.members.has(key)) this.members.set(key, make());
    return this.members.get(key)!;
  }

  /** The user's Java as it is, with `$1`, `$2`... replaced by `inputs`. Later lines keep their relative indentation. */
  verbatim({ code: java, offset }: Body, inputs: string[] = []): string {
    const hidden = masked(java);
    const lines = [...java.matchAll(/[^\r\n]*(?:\r\n?|\n|$)/g)].filter(([line], index) => line || !index);
    const margins = lines.slice(1).flatMap(([line]) => (line.trim() ? [/^[ \t]*/.exec(line)![0].length] : []));
    const margin = margins.reduce((a, b) => Math.min(a, b), indentAt(this.text, offset).length);
    const copy = (start: number, end: number) =>
      start < end ? this.fragments.add({ type: 'verbatim', text: java.slice(start, end), offset: offset + start }) : '';
    return lines
      .map(({ 0: line, index }, number) => {
        const end = index + line.replace(/[\r\n]+$/, '').length;
        const start = number ? Math.min(index + margin, end) : index;
        let [result, done] = ['', start];
        for (const found of hidden.slice(start, end).matchAll(/(?<![\w$.])\$(\d+)(?![\w$])/g)) {
          const input = inputs[Number(found[1]) - 1];
          if (input === undefined) continue;
          result += copy(done, start + found.index) + input;
          done = start + found.index + found[0].length;
        }
        return result + copy(done, end);
      })
      .join('\n');
  }

  /** The step's `returns`, which may also be a class or a `TypeHint`. */
  returns(call: StepCall): string | undefined {
    const body = optionBody(this.program, call, 'returns');
    const isConvertible = body && /^[\w.[\]]+\.class$|^new\s+TypeHint\b/.test(body.code);
    return isConvertible ? `${this.class('TypeInformation')}.of(${this.verbatim(body)})` : body && this.verbatim(body);
  }

  duration(milliseconds: number): string {
    const unit = Object.entries(UNITS).find(([, length]) => milliseconds >= length && milliseconds % length === 0);
    const call = unit ? `of${unit[0]}(${longLiteral(milliseconds / unit[1])})` : 'ZERO';
    const nanos = `ofNanos(${longLiteral(Math.round(milliseconds * 1e6))})`;
    return `${this.class('Duration')}.${Number.isInteger(milliseconds) ? call : nanos}`;
  }

  /** Java that reads `value` from Flink's configuration, under a key that Flink hides in its logs and its web UI. */
  private secret(name: string, value: string): string {
    const wanted = `sluice.secret.${name.replace(/[^\w.-]+/g, '-')}`;
    let key = wanted;
    for (let number = 2; (this.secrets.get(key) ?? value) !== value; number++) key = `${wanted}-${number}`;
    this.secrets.set(key, value);
    const note = this.fragments.add({ type: 'secret', key, value });
    return `${note}${this.helper('secret')}(${this.env}, ${stringLiteral(key)})`;
  }

  /** A connector's setting: a literal, unless it is secret. Then it needs `env`. */
  setting({ node, kind }: StepCall, key: string, value: string): string {
    const isHidden = isSecret(key, value) || this.constantSecrets.has(value);
    return isHidden ? this.secret(`${node.name?.text ?? kind}.${key}`, value) : stringLiteral(value);
  }

  readsSecret(java: string): boolean {
    return this.fragments.usedBy(java).some(({ type }) => type === 'secret');
  }

  /** A local variable for a secret `const`. Functions take its value with them, which they would not do with a field's. */
  secretVariable(node: S.Const): string | undefined {
    const value = resolved(this.program, node.value);
    if (!this.secretConstants.has(node) || value?.type !== 'string' || !node.name) return undefined;
    return `${this.origin(node.name)}String ${node.name.text} = ${this.secret(node.name.text, value.value)};`;
  }

  /** A field for a `const`, under its own name if a body uses it. Unset for a value that Java has no literal for. */
  constant(node: S.Const): string | undefined {
    const declared = this.typedLiteral(resolved(this.program, node.value));
    if (!declared || !node.name || this.secretConstants.has(node)) return undefined;
    const own = node.name.text;
    return this.once(node, () => {
      const conventional = own.replace(/(?<=[a-z\d])(?=[A-Z])/g, '_').toUpperCase();
      const name = this.mentioned.has(own) && !KEYWORDS.has(own) ? own : this.claim(conventional);
      const declaration = `${this.origin(node.name!)}private static final ${declared[0]} ${name} = ${declared[1]};`;
      return this.fragments.add({ type: 'member', name, declaration, field: true });
    });
  }

  private typedLiteral(value: S.Value | undefined): [type: string, literal: string] | undefined {
    const written = value ? this.text.slice(value.start, value.end).replaceAll('_', '') : '';
    if (value?.type === 'string') return ['String', stringLiteral(value.value)];
    if (value?.type === 'duration') return [this.class('Duration'), this.duration(value.milliseconds)];
    if (value?.type !== 'number') return /^(?:true|false)$/.test(written) ? ['boolean', written] : undefined;
    if (!/^-?\d+$/.test(written)) return ['double', written];
    return Math.abs(value.value) < 2 ** 31 ? ['int', String(value.value)] : ['long', `${BigInt(written)}L`];
  }

  /** A whole number, by its constant's name where it has one. */
  integer(call: StepCall, key: 'parallelism' | 'maxParallelism' | 'capacity' | 'port'): string | undefined {
    const constant = constantIn(this.program, optionNode(call.node, key)?.value);
    const isInt = constant && this.typedLiteral(resolved(this.program, constant.value))?.[0] === 'int';
    return isInt ? this.constant(constant) : call.options[key]?.toString();
  }

  /** Marks the line as unfinished. `what` completes "has no". */
  todo(call: StepCall, what: string, span = placeOf(call)): string {
    return this.fragments.add({ type: 'stub', report: { message: `${code(handleOf(call))} has no ${what}.`, span } });
  }

  /** A call of the `Stubs` class, in place of the step's body. */
  stub(call: StepCall, factory: string, what = 'body', ...more: string[]): string {
    const args = [stringLiteral(handleOf(call)), ...more].join(', ');
    return `${this.todo(call, what)}${this.stubsClass}.${factory}(${args})`;
  }

  refuse(span: S.Span, message: string): void {
    this.problems.push({ span, message });
  }
}
