/**
 * What a stub emits. Nothing says so unless it has `returns`, but the project should compile: it takes the type of
 * the streams that it is later united with, else that of its input, else `String`.
 */
import { STEPS } from '../../../../grammar/catalogue.ts';
import { isChain, stepBody, tagBody } from '../../../sources/sluice/compile/bodies.ts';
import type { Call, StepCall } from '../../../sources/sluice/compile/program.ts';
import { isLegacy } from '../../../sources/sluice/compile/transformations.ts';
import { returnsOf, verbatim } from '../writer/userJava.ts';
import type { Writer } from '../writer/writer.ts';

/** Java for a `TypeInformation`, or an earlier step whose stream gives it with `getType()`. */
export type RecordType = string | StepCall;

/** Streams that must have one type, as a set of a union-find. */
interface Group {
  parent?: Group;
  known?: RecordType;
}

function rootOf(group: Group): Group {
  while (group.parent) group = group.parent;
  return group;
}

const KEEP_TYPE = new Set(['filter', 'reduce', 'watermarks']);

export const isLateData = ({ inputs: [producer], tag }: Call & { type: 'sideOutput' }) =>
  tag === 'late' &&
  producer?.type === 'step' &&
  (producer.kind === 'window' || producer.kind === 'windowAll') &&
  producer.inputs[0]?.output.type !== 'connected';

export class StubTypes {
  readonly string: string;
  readonly long: string;
  private readonly types = new Map<Call, RecordType>();
  private readonly groups = new Map<Call, Group[]>();
  private readonly sideOutputs = new Map<string, Group>();
  private readonly open: { call: Call; group: Group; fallback: Group }[] = [];

  constructor(
    private readonly writer: Writer,
    calls: Call[],
  ) {
    this.string = `${writer.class('Types')}.STRING`;
    this.long = `${writer.class('Types')}.LONG`;
    for (const call of calls) this.groups.set(call, this.groupsOf(call));
    for (const { call, group, fallback } of this.open) {
      const isAtHand = (type?: RecordType) => typeof type === 'string' || (type && type.node.start < call.node.start);
      const root = rootOf(group);
      root.known = [root.known, rootOf(fallback).known].find(isAtHand) ?? this.string;
      this.types.set(call, root.known);
    }
  }

  of(call: Call): RecordType | undefined {
    return this.types.get(call);
  }

  /** The steps whose type a stub asks for. */
  get asked(): StepCall[] {
    return [...this.types.values()].filter((type) => typeof type !== 'string');
  }

  private undecided(call: Call, fallback: Group = {}, group: Group = {}): Group[] {
    this.open.push({ call, group, fallback });
    return [group];
  }

  private inputsOf(call: Call): Group[] {
    return call.inputs.flatMap((input) => this.groups.get(input) ?? [{}]);
  }

  private groupsOf(call: Call): Group[] {
    const inputs = this.inputsOf(call);
    if (call.type === 'step') return this.step(call, inputs);
    if (call.type === 'sideOutput') {
      const producer = call.inputs[0] as StepCall;
      const tag = tagBody(this.writer.program, producer, call.tag);
      if (tag) return [{ known: `${verbatim(this.writer, tag)}.getTypeInfo()` }];
      if (isLateData(call)) return this.inputsOf(producer);
      const key = `${producer.node.start}.${call.tag}`;
      if (!this.sideOutputs.has(key)) this.sideOutputs.set(key, {});
      return this.undecided(call, inputs[0], this.sideOutputs.get(key));
    }
    if (call.type === 'invalid' || call.kind === 'connect') return inputs;
    const [root, ...others] = inputs.map(rootOf);
    if (!root) return [];
    for (const other of others)
      if (other !== root) {
        other.parent = root;
        root.known = typeof other.known === 'string' ? other.known : (root.known ?? other.known);
      }
    return [root];
  }

  private step(call: StepCall, inputs: Group[]): Group[] {
    const { kind, variant, options } = call;
    const body = stepBody(call);
    const isWindow = (kind === 'window' || kind === 'windowAll') && inputs.length === 1;
    const { category } = STEPS[kind];
    if (category === 'exchange' || category === 'sink') return inputs;
    if ((KEEP_TYPE.has(kind) || isWindow) && !isChain(body)) return inputs;
    const returns = returnsOf(this.writer, call);
    if (body) return [{ known: returns ?? call }];
    const hasConnector = kind === 'source' && (variant === 'socket' || (variant !== 'custom' && !isLegacy(call)));
    if (hasConnector && variant !== 'sequence') return [{ known: this.string }];
    if (hasConnector && options.from && options.to) return [{ known: this.long }];
    return this.undecided(call, variant === 'sequence' ? { known: this.long } : inputs[0], { known: returns });
  }
}
