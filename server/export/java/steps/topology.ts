/**
 * The statements that build the job. Steps in a row become one chain of calls. Operators are added in the file's order,
 * on which generated ids depend; exchanges, unions and side outputs add nothing, so they may move to where they are read.
 */
import { STEPS } from '../../../../grammar/catalogue.ts';
import {
  placeOf,
  type Call,
  type JoinCall,
  type SideOutputCall,
  type StepCall,
} from '../../../sources/sluice/compile/program.ts';
import { code } from '../../../text/wording.ts';
import { isChain, stepBody, tagBody } from '../../../sources/sluice/compile/bodies.ts';
import { attachment, sink, source } from './connectors.ts';
import { exchange, keyBy } from './exchanges.ts';
import { inline, laidOut, start, then, type Expression, type Input } from '../writer/expression.ts';
import { stringLiteral } from '../../../text/javaText.ts';
import { laterOptions, operator, options } from './operators.ts';
import { isLateData, StubTypes } from './stubTypes.ts';
import { chainFrom, ownLateTag } from './windows.ts';
import type { Writer } from '../writer/writer.ts';

/** Longer chains read badly and, much longer, overflow the compiler's stack. */
const LONGEST_CHAIN = 40;

const addsOperator = (call: Call) => call.type === 'step' && STEPS[call.kind].category !== 'exchange';

/** A block describes what its sink's body adds. Without a body, its steps stand in for it. */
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
  /** Those whose expression the very next call continues. */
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
    return this.readers.get(call)!;
  }

  private readsLateData(call: StepCall): boolean {
    return this.readersOf(call).some((reader) => reader.type === 'sideOutput' && isLateData(reader));
  }

  /** The step names its input twice, or takes it as an argument. */
  private needsVariable(call: StepCall): boolean {
    const { kind, options: given, node } = call;
    const namesInput = isChain(stepBody(call)) && stepBody(call)!.code.includes('$1');
    const asksType = (kind === 'operator' && stepBody(call) && !given.returns) || this.readsLateData(call);
    return Boolean(namesInput || asksType || kind === 'async' || given.exchange || node.block);
  }

  private declare(call: Call, value: Expression, suffix = ''): Expression {
    const name = this.w.claimFor(call, suffix);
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

    const made = this.shapeEdges(call, inputs);
    const readers = this.readersOf(call);
    const isShared =
      readers.length > 1 || readers.some((reader) => reader.type === 'step' && this.needsVariable(reader));
    const keep = (value: Input) =>
      isShared && (value.calls.length || value.head.includes('(')) ? { ...value, ...this.declare(call, value) } : value;
    this.values.set(call, made.map(keep));
  }

  private shapeEdges(call: Call, inputs: Input[]): Input[] {
    if (call.type === 'sideOutput') return [then(inputs[0]!, `.getSideOutput(${this.tagOf(call)})`)];
    if (call.type !== 'step') return this.join(call as JoinCall, inputs);
    const marked = inputs.map((input) => this.marked(call, input));
    if (call.kind !== 'keyBy') return [exchange(this.w, call, marked[0]!)];
    if (inputs.length === 1 || !isChain(stepBody(call))) return keyBy(this.w, call, marked);
    const { head } = this.declare(call, chainFrom(this.w, stepBody(call)!, inputs), 'Connected');
    return ['First', 'Second'].map((side, index) => ({
      ...start(`${head}.get${side}Input()`),
      key: { from: inputs[index]! },
    }));
  }

  private join(call: JoinCall, inputs: Input[]): Input[] {
    if (call.kind === 'connect') return inputs;
    const [first, ...rest] = inputs;
    return [then(first!, `${this.w.origin(call.node.kind)}.union(${rest.map(inline).join(', ')})`)];
  }

  /** Ends `input` with a note that what follows belongs to `call`. */
  private marked(call: Call, input: Input): Input {
    const origin = this.w.origin(placeOf(call));
    const { head, calls } = input;
    return calls.length
      ? { ...input, calls: calls.with(-1, calls.at(-1) + origin) }
      : { ...input, head: head + origin };
  }

  private typeOf(call: Call): string | undefined {
    const type = this.types.of(call);
    return typeof type === 'object' ? `${inline(this.values.get(type)![0]!)}.getType()` : type;
  }

  private tagOf(call: SideOutputCall): string {
    const { w } = this;
    const producer = call.inputs[0] as StepCall;
    const own = isLateData(call) ? ownLateTag(producer) : tagBody(w.program, producer, call.tag);
    if (own) return w.verbatim(own);
    if (isLateData(call)) return this.lateTags.get(producer)!;
    const todo = w.todo(producer, `\`OutputTag\` for ${code(call.tag)} in \`outputs\``, call.node);
    return `${todo}new ${w.class('OutputTag')}<>(${stringLiteral(call.tag)}, ${this.typeOf(call)})`;
  }

  private operatorCall(call: StepCall, given: Input[]): Expression {
    const { w } = this;
    const inputs = given.map((input, index) => (index ? input : this.marked(call, input)));
    if (call.node.block) return attachment(w, call, inputs[0]!);
    if (call.kind === 'sink') return then(sink(w, call, inputs[0]!), ...options(w, call));
    const stubType = this.typeOf(call);
    if (call.kind === 'source') {
      const isSequence = call.variant === 'sequence' && !call.options.legacy && stubType === this.types.long;
      const made = source(w, call, isSequence ? undefined : stubType);
      return then({ ...made, head: made.head + w.origin(placeOf(call)) }, ...options(w, call));
    }
    if (this.readsLateData(call) && !ownLateTag(call)) {
      const tag = `new ${w.class('OutputTag')}<>("late", ${inline(given[0]!)}.getType())`;
      this.lateTags.set(call, this.declare(call, start(tag), 'Late').head);
    }
    const context = { inputs, type: w.returns(call) ?? stubType, lateTag: this.lateTags.get(call) };
    return then(operator(w, call, context), ...options(w, call));
  }

  private addOperator(call: StepCall, inputs: Input[]): void {
    const made = this.operatorCall(call, inputs);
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
