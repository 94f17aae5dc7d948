/**
 * The statements that build the job. Steps in a row become one chain of calls. Operators are added in the file's order,
 * on which generated ids depend; exchanges, unions and side outputs add nothing, so they may move to where they are read.
 */
import { STEPS } from '../../../../grammar/catalogue.ts';
import { chainBody, isChain, stepBody, tagBody } from '../../../sources/sluice/compile/bodies.ts';
import {
  placeOf,
  type Call,
  type JoinCall,
  type SideOutputCall,
  type StepCall,
} from '../../../sources/sluice/compile/program.ts';
import { stringLiteral } from '../../../text/javaText.ts';
import { code } from '../../../text/wording.ts';
import { inline, isFed, laidOut, start, then, type Expression, type Input, type Inputs } from '../writer/expression.ts';
import { markTodo } from '../writer/stubs.ts';
import { returnsOf, verbatim } from '../writer/userJava.ts';
import type { Writer } from '../writer/writer.ts';
import { exchange, keyBy } from './exchanges.ts';
import { operator } from './operators.ts';
import { laterOptions, options } from './options.ts';
import { attachment, sink } from './sinks.ts';
import { source } from './sources.ts';
import { isLateData, StubTypes } from './stubTypes.ts';
import { chainFrom, ownLateTag } from './windows.ts';

/** Longer chains read badly and, much longer, overflow the compiler's stack. */
const LONGEST_CHAIN = 40;

const addsOperator = (call: Call) => call.type === 'step' && STEPS[call.kind].category !== 'exchange';

/** A sink's block only describes what the sink's body adds. So either the body is written or, if there is none, the block's steps. */
function callsToMake(calls: Call[]): Call[] {
  let skipped = { start: 0, end: 0 };
  return calls.filter((call) => {
    if (skipped.start <= call.node.start && call.node.start < skipped.end) return false;
    if (call.type !== 'step' || !call.node.block) return true;
    if (stepBody(call)) skipped = call.node.block;
    return stepBody(call) !== undefined;
  });
}

class Topology {
  readonly statements: string[] = [];
  private readonly calls: Call[];
  private readonly readers = new Map<Call, Call[]>();
  private readonly types: StubTypes;
  /** The calls that need no variable, because the very next call is chained on to their expression. */
  private readonly continued = new Set<Call>();
  private readonly values = new Map<Call, Input[]>();
  private readonly lateTags = new Map<Call, string>();
  private readonly askedForType: Set<Call>;

  constructor(private readonly w: Writer) {
    this.calls = callsToMake(w.program.calls);
    this.types = new StubTypes(w, this.calls);
    this.askedForType = new Set(this.types.asked);
    for (const call of this.calls) this.readers.set(call, []);
    for (const call of this.calls) for (const input of call.inputs) this.readers.get(input)?.push(call);
    this.calls.toReversed().forEach((call, index, reversed) => {
      const [reader, ...others] = this.readersOf(call);
      if (reader?.type !== 'step' || reader !== reversed[index - 1] || others.length) return;
      if (!this.needsVariable(reader) && (addsOperator(reader) || this.continued.has(reader))) this.continued.add(call);
    });
    for (const call of this.calls) this.make(call);
  }

  private readersOf(call: Call): Call[] {
    return this.readers.get(call) ?? [];
  }

  private readsLateData(call: StepCall): boolean {
    return this.readersOf(call).some((reader) => reader.type === 'sideOutput' && isLateData(reader));
  }

  /** Whether the step's input must be a variable, because its Java names the input twice or takes it as an argument. */
  private needsVariable(call: StepCall): boolean {
    const { kind, options: given, node } = call;
    const namesInput = chainBody(call)?.code.includes('$1');
    const asksType = (kind === 'operator' && stepBody(call) && !given.returns) || this.readsLateData(call);
    return Boolean(namesInput || asksType || kind === 'async' || given.exchange || node.block);
  }

  private declare(call: Call, value: Expression, suffix = ''): Expression {
    const name = this.w.names.claimFor(call, suffix);
    this.statements.push(`${this.w.origin(placeOf(call))}var ${name} = ${laidOut(value)};`);
    return start(name);
  }

  private make(call: Call): void {
    const inputs = call.inputs.flatMap((input) => this.values.get(input) ?? []);
    if (call.inputs.some((input) => !this.values.has(input))) {
      if (call.inputs.some((input) => !this.readers.has(input)))
        this.w.refuse(placeOf(call), "This reads a step of a sink's block, which only the sink's own Java can reach.");
      return;
    }
    const wrongState = inputs.some(
      ({ broadcastState }, index) =>
        broadcastState &&
        !(call.type === 'step' && isChain(stepBody(call))) &&
        !(call.type === 'join' && call.kind === 'connect') &&
        !(call.type === 'step' && index === 1 && (call.kind === 'process' || call.kind === 'operator')),
    );
    if (wrongState)
      this.w.refuse(
        placeOf(call),
        'Flink takes broadcast state only as the second input of `connect`, before `process`.',
      );
    if (call.type === 'step' && addsOperator(call)) return this.addOperator(call, inputs);
    if (call.type === 'invalid' || !isFed(inputs)) throw new Error('Only a valid job can be exported.');

    const made = this.shapeEdges(call, inputs);
    const readers = this.readersOf(call);
    const isShared =
      readers.length > 1 || readers.some((reader) => reader.type === 'step' && this.needsVariable(reader));
    const keep = (value: Input) =>
      isShared && (value.calls.length || value.head.includes('(')) ? { ...value, ...this.declare(call, value) } : value;
    this.values.set(call, made.map(keep));
  }

  /** The streams after a call that adds no operator: an exchange, a union, a `connect` or a side output. */
  private shapeEdges(call: StepCall | JoinCall | SideOutputCall, inputs: Inputs): Input[] {
    const [first, ...rest] = inputs;
    if (call.type === 'sideOutput') return [then(first, `.getSideOutput(${this.tagOf(call)})`)];
    if (call.type === 'join') return this.join(call, inputs);
    const marked: Inputs = [this.marked(call, first), ...rest.map((input) => this.marked(call, input))];
    if (call.kind !== 'keyBy') return [exchange(this.w, call, marked[0])];
    const chain = chainBody(call);
    if (!rest.length || !chain) return keyBy(this.w, call, marked);
    const { head } = this.declare(call, chainFrom(this.w, chain, inputs), 'Connected');
    return inputs
      .slice(0, 2)
      .map((from, index) => ({ ...start(`${head}.get${index ? 'Second' : 'First'}Input()`), key: { from } }));
  }

  private join(call: JoinCall, inputs: Inputs): Input[] {
    if (call.kind === 'connect') return inputs;
    const [first, ...rest] = inputs;
    return [then(first, `${this.w.origin(call.node.kind)}.union(${rest.map(inline).join(', ')})`)];
  }

  /** Appends a marker to `input`, so that the Java after it maps to `call` in the file. */
  private marked(call: Call, input: Input): Input {
    const origin = this.w.origin(placeOf(call));
    const { head, calls } = input;
    return calls.length
      ? { ...input, calls: calls.with(-1, calls.at(-1) + origin) }
      : { ...input, head: head + origin };
  }

  private typeOf(call: Call): string | undefined {
    const type = this.types.of(call);
    if (typeof type !== 'object') return type;
    const [stream] = this.values.get(type) ?? [];
    return stream && `${inline(stream)}.getType()`;
  }

  private tagOf(call: SideOutputCall): string {
    const { w } = this;
    const producer = call.inputs[0] as StepCall;
    const own = isLateData(call) ? ownLateTag(producer) : tagBody(w.program, producer, call.tag);
    if (own) return verbatim(w, own);
    const late = isLateData(call) && this.lateTags.get(producer);
    if (late) return late;
    const todo = markTodo(w, producer, `\`OutputTag\` for ${code(call.tag)} in \`outputs\``, call.node);
    return `${todo}new ${w.class('OutputTag')}<>(${stringLiteral(call.tag)}, ${this.typeOf(call)})`;
  }

  private sourceCall(call: StepCall): Expression {
    const { w } = this;
    const stubType = this.typeOf(call);
    const isSequence = call.variant === 'sequence' && !call.options.legacy && stubType === this.types.long;
    const made = source(w, call, isSequence ? undefined : stubType);
    return then({ ...made, head: made.head + w.origin(placeOf(call)) }, ...options(w, call));
  }

  private operatorCall(call: StepCall, [first, ...rest]: Inputs): Expression {
    const { w } = this;
    const inputs: Inputs = [this.marked(call, first), ...rest];
    const attached = call.node.block && stepBody(call);
    if (attached) return attachment(w, attached, inputs[0]);
    if (call.kind === 'sink') return then(sink(w, call, inputs[0]), ...options(w, call));
    const stubType = this.typeOf(call);
    if (this.readsLateData(call) && !ownLateTag(call)) {
      const tag = `new ${w.class('OutputTag')}<>("late", ${inline(first)}.getType())`;
      this.lateTags.set(call, this.declare(call, start(tag), 'Late').head);
    }
    const context = { inputs, type: returnsOf(w, call) ?? stubType, lateTag: this.lateTags.get(call) };
    return then(operator(w, call, context), ...options(w, call));
  }

  private addOperator(call: StepCall, inputs: Input[]): void {
    const made = isFed(inputs) ? this.operatorCall(call, inputs) : this.sourceCall(call);
    const later = call.node.block ? [] : laterOptions(this.w, call);
    const isNamed = later.length > 0 || this.askedForType.has(call);
    if (!isNamed && this.continued.has(call) && made.calls.length < LONGEST_CHAIN)
      return void this.values.set(call, [made]);
    if (!isNamed && !this.readersOf(call).length)
      return void this.statements.push(`${this.w.origin(placeOf(call))}${laidOut(made)};`);
    const variable = this.declare(call, made);
    this.statements.push([this.statements.pop(), ...later.map((statement) => statement(variable.head))].join('\n'));
    this.values.set(call, [variable]);
  }
}

export function topology(w: Writer): string[] {
  return new Topology(w).statements;
}
