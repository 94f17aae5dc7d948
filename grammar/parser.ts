/** The rules for statements and pipelines. */
import type { IToken, OrMethodOpts, ParserMethod } from 'chevrotain';
import { isKind } from './catalogue.ts';
import { readConfigYaml } from './configYaml.ts';
import { layOut, MAX_NESTING } from './layout.ts';
import { indentAt, lineBreakOf, startsLine } from './lines.ts';
import { javaInBrackets, javaStyleCall, wrongSymbol } from './mistakes.ts';
import type * as S from './syntax.ts';
import * as T from './tokens.ts';
import { endOf, wordOf } from './tokens.ts';
import { ValueParser } from './valueParser.ts';

const A_STEP = 'a step such as `map`, `keyBy` or `sink`';
const A_STREAM = '`source`, `union`, `connect` or the name of an earlier step';
const LINE_END = 'the end of the line';
const JAVA_IN_BRACKETS = /^\(\s*(?:new\s+\w|\w+\s*->|\([\w\s,]*\)\s*->|[\w.]+::)/;
const HALF_WRITTEN = new Map([
  ['import', 'Expected a Java class after `import`.'],
  ['config', 'Expected `{` after `config`.'],
]);

export class SluiceParser extends ValueParser {
  private comments: S.Word[] = [];

  /** Checking the grammar is slow, so only a test asks for it. */
  constructor(validate = false) {
    super(validate);
    this.performSelfAnalysis();
  }

  read(text: string): S.SourceFile {
    const { tokens, comments } = T.tokenize(text);
    const layout = layOut(text, tokens);
    if ('tooDeep' in layout) {
      const message = `Brackets nest more than ${MAX_NESTING} deep here, which is Sluice's limit.`;
      return { statements: [], comments: [], problems: [{ message, span: wordOf(layout.tooDeep) }] };
    }
    this.text = text;
    this.input = layout.tokens;
    this.problems = [];
    this.comments = comments.map(wordOf);
    const last = this.comments.at(-1);
    if (last?.text.startsWith('/*') && !last.text.slice(2).endsWith('*/'))
      this.problems.push({
        message: 'This comment has no closing `*/`.',
        span: { start: last.start, end: last.start + 2 },
      });
    const statements = this.file();
    return { statements, comments: this.comments.sort((a, b) => a.start - b.start), problems: this.problems };
  }

  private readonly file = this.RULE('file', () => {
    const statements: S.Statement[] = [];
    this.ACTION(() => this.startStatement());
    this.MANY(() => {
      this.OPTION(() => statements.push(this.SUBRULE(this.statement)));
      this.ACTION(() => this.skipTo(LINE_END));
      this.CONSUME(T.End);
      this.ACTION(() => this.startStatement());
    });
    return statements;
  });

  private startStatement(): void {
    this.muted = false;
    const first = this.LA(1);
    const halfWritten = HALF_WRITTEN.get(first.image);
    if (halfWritten) this.report({ message: halfWritten, span: wordOf(first) });
    else if (this.isAt(T.Name) || this.isAt(T.Import) || this.isAt(T.Config)) return;
    this.skipTo(A_STREAM);
  }

  private readonly statement = this.RULE('statement', () =>
    this.OR<S.Statement>({
      // Keywords are also names, and win by coming first.
      IGNORE_AMBIGUITIES: true,
      DEF: [
        { ALT: () => this.SUBRULE(this.job) },
        { ALT: () => this.SUBRULE(this.constant) },
        { ALT: () => this.SUBRULE(this.javaImport) },
        { ALT: () => this.SUBRULE(this.config) },
        { ALT: () => this.SUBRULE(this.pipeline) },
      ],
    }),
  );

  private readonly job = this.RULE('job', (): S.JobHeader => {
    const keyword = this.CONSUME(T.Job);
    const name = this.OPTION(() => this.SUBRULE(this.string));
    this.ACTION(() => name ?? this.missing("the job's name in double quotes", keyword, T.LParen));
    const options = this.OPTION2(() => this.SUBRULE(this.options));
    return this.ACTION(() => ({
      type: 'job',
      keyword: wordOf(keyword),
      name,
      options,
      ...this.since(keyword, this.muted),
    }));
  });

  private readonly constant = this.RULE('constant', (): S.Const => {
    const keyword = this.CONSUME(T.Const);
    const name = this.OPTION(() => this.CONSUME(T.Name));
    const sign = this.OPTION2(() => this.CONSUME(T.AnyColon));
    const value = this.OPTION3(() => this.SUBRULE(this.value));
    return this.ACTION(() => {
      if (!name) this.missing('a name', keyword);
      else if (!sign) this.missing('`=`', name);
      else if (sign.tokenType === T.Colon) this.report(wrongSymbol(wordOf(sign), '=', 'A constant is set with'));
      else if (!value) this.missing('a value', sign);
      return { type: 'const', name: name && wordOf(name), value, ...this.since(keyword, this.muted) };
    });
  });

  private readonly javaImport = this.RULE('javaImport', (): S.Import => {
    const { text, start, end } = wordOf(this.CONSUME(T.Import));
    const target = text.slice('import'.length).replace(';', '').trim().replace(/\s+/, ' ');
    if (!/^[^.*]+(?:\.[^.*]+)*(?:\.\*)?$/.test(target))
      this.ACTION(() =>
        this.report({ message: `\`${target}\` is not a Java class or package.`, span: { start, end } }),
      );
    return { type: 'import', target, start, end };
  });

  private readonly config = this.RULE('config', (): S.Config => {
    const token = this.CONSUME(T.Config);
    return this.ACTION(() => {
      const { text, start, end } = wordOf(token);
      const closed = T.isClosed(token);
      const body = { start: start + text.indexOf('{') + 1, end: closed ? end - 1 : end };
      const { entries, comments, problems } = readConfigYaml(this.text, body);
      for (const comment of comments) this.comments.push(comment);
      if (closed) for (const problem of problems) this.problems.push(problem);
      else this.reportOpenConfig({ start, end: body.start }, end);
      return { type: 'config', body, entries, closed, start, end };
    });
  });

  private reportOpenConfig(opening: S.Span, end: number): void {
    const ownLine = lineBreakOf(this.text) + indentAt(this.text, opening.start);
    const misplaced = /\s*\}$/.exec(this.text.slice(Math.max(opening.end, end - 200), end))?.[0] ?? '';
    this.report({
      message: 'This `config` is never closed. Its `}` stands alone on a line, indented no deeper than `config`.',
      span: opening,
      fix: { title: 'Close it', edits: [{ start: end - misplaced.length, end, text: `${ownLine}}` }] },
    });
  }

  private readonly pipeline: ParserMethod<[], S.Pipeline> = this.RULE('pipeline', (): S.Pipeline => {
    const head = this.OR<S.Element>({
      IGNORE_AMBIGUITIES: true,
      DEF: [
        { GATE: () => this.isAtHeadStep(), ALT: () => this.SUBRULE(this.step) },
        { ALT: () => this.SUBRULE(this.reference) },
      ],
    });
    const elements = this.SUBRULE(this.rest, { ARGS: [head] });
    return this.ACTION(() => ({ type: 'pipeline', elements, start: head.start, end: this.offset }));
  });

  /** `map x` without its `|>` is read as a step too, so that the message can name the cause. */
  private isAtHeadStep(): boolean {
    if (this.isAt(T.Source) || this.isAtJoin()) return true;
    return isKind(this.LA(1).image) && [T.Name, T.LParen, T.Java].some((type) => this.isAt(type, 2));
  }

  private isAtJoin(): boolean {
    return this.isAt(T.Union) || this.isAt(T.Connect);
  }

  private readonly reference = this.RULE('reference', (): S.Reference => {
    const before = this.mistakes;
    const name = this.CONSUME(T.Name);
    const output = this.OPTION({
      GATE: () => !this.isAt(T.LParen, 3),
      DEF: () => {
        const dot = this.CONSUME(T.Dot);
        const tag = this.OPTION2(() => this.CONSUME2(T.Name));
        return this.ACTION(() =>
          tag ? wordOf(tag) : void this.missing('the name of a side output', dot, T.AnyPipe, T.Comma),
        );
      },
    });
    return this.ACTION(() => ({
      type: 'reference',
      name: wordOf(name),
      output,
      ...this.since(name, this.mistakes > before),
    }));
  });

  /** The steps that follow `head`. */
  private readonly rest = this.RULE('rest', (head: S.Element) => {
    const elements = [head];
    this.ACTION(() => this.finishElement(elements));
    this.MANY(() => {
      const pipe = this.CONSUME(T.AnyPipe);
      this.ACTION(() => {
        if (this.muted && startsLine(this.text, pipe.startOffset)) this.muted = false;
        if (pipe.tokenType !== T.Pipe) this.report(wrongSymbol(wordOf(pipe), '|>', 'Steps are joined with'));
        if (!this.isAt(T.Name)) this.missing(A_STEP, pipe, T.AnyPipe, T.Comma);
      });
      this.OPTION(() => {
        const step = this.SUBRULE(this.step);
        this.ACTION(() => (step.pipe = wordOf(pipe)));
        elements.push(step);
      });
      this.ACTION(() => this.finishElement(elements));
    });
    return elements;
  });

  /** Skips what stands between an element and the next `|>`. */
  private finishElement(elements: S.Element[]): void {
    while (this.isAt(T.Dot) && this.isAt(T.Name, 2) && this.isAt(T.LParen, 3)) {
      const [dot, kind] = [this.LA(1), wordOf(this.LA(2))];
      for (let i = 0; i < 3; i++) this.skipOne();
      if (startsLine(this.text, dot.startOffset)) this.muted = false;
      this.report(javaStyleCall(this.text, { start: dot.startOffset, end: this.offset }, kind));
      if (isKind(kind.text)) elements.push({ type: 'step', kind, start: kind.start, end: this.offset, broken: true });
    }
    const before = this.mistakes;
    this.skipTo(`\`|>\` or ${LINE_END}`, T.AnyPipe, T.Comma);
    if (this.mistakes > before) elements.at(-1)!.broken = true;
  }

  private readonly kindsOfStep: OrMethodOpts<S.Step | S.Join> = {
    IGNORE_AMBIGUITIES: true,
    DEF: [
      { GATE: () => this.isAtJoin(), ALT: () => this.SUBRULE(this.join) },
      { ALT: () => this.SUBRULE(this.plainStep) },
    ],
  };

  private readonly step: ParserMethod<[], S.Step | S.Join> = this.RULE('step', () => this.OR(this.kindsOfStep));

  private readonly join = this.RULE('join', (): S.Join => {
    const before = this.mistakes;
    const inputs: S.Pipeline[] = [];
    const kind = this.CONSUME(T.Name);
    const name = this.OPTION(() => this.CONSUME2(T.Name));
    this.OPTION2(() => {
      const opener = this.CONSUME(T.LParen);
      this.ACTION(() => this.skipTo(A_STREAM, T.Name));
      this.MANY(() => {
        inputs.push(this.SUBRULE(this.pipeline));
        this.SUBRULE(this.separator, { ARGS: [A_STREAM, [T.Name]] });
      });
      const closer = this.CONSUME(T.RParen);
      this.ACTION(() => this.bracketed(opener, closer));
    });
    return this.ACTION(() => {
      if (!inputs.length) this.missing('streams in brackets', kind, T.AnyPipe, T.Comma);
      return {
        type: 'join',
        kind: wordOf(kind),
        name: name && wordOf(name),
        inputs,
        ...this.since(kind, this.mistakes > before),
      };
    });
  });

  private readonly plainStep = this.RULE('plainStep', (): S.Step => {
    const before = this.mistakes;
    const kind = this.CONSUME(T.Name);
    const name = this.OPTION(() => this.CONSUME2(T.Name));
    this.ACTION(() => this.skipJavaInBrackets());
    const options = this.OPTION2(() => this.SUBRULE(this.options));
    const java = this.OPTION3(() => this.SUBRULE(this.java));
    const block = this.OPTION4(() => this.SUBRULE(this.block));
    return this.ACTION(() => {
      const { start, end, broken } = this.since(kind, this.mistakes > before);
      return { type: 'step', kind: wordOf(kind), name: name && wordOf(name), options, java, block, start, end, broken };
    });
  });

  private skipJavaInBrackets(): void {
    const start = this.LA(1).startOffset;
    if (!this.isAt(T.LParen) || !JAVA_IN_BRACKETS.test(this.text.slice(start, start + 100))) return;
    this.skipOne();
    this.report(javaInBrackets(this.text, { start, end: this.offset }));
  }

  private readonly block = this.RULE('block', (): S.Block => {
    const opener = this.CONSUME(T.LCurly);
    this.ACTION(() => this.isAt(T.Name) || this.missing(A_STEP, opener, T.Name));
    const steps = this.OPTION(() => this.SUBRULE(this.rest, { ARGS: [this.SUBRULE(this.step)] }));
    this.ACTION(() => this.skipTo('`|>` or `}`'));
    const closer = this.CONSUME(T.RCurly);
    return this.ACTION(() => ({ steps: steps ?? [], ...this.bracketed(opener, closer) }));
  });

  private since(first: IToken, broken: boolean) {
    return { start: first.startOffset, end: Math.max(endOf(first), this.offset), broken };
  }
}

let parser: SluiceParser | undefined;

export function parse(text: string): S.SourceFile {
  return (parser ??= new SluiceParser()).read(text);
}
