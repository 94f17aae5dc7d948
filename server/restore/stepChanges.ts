/** What differs in the words of one step, and which of that may keep it from using its old state. */
import type { StreamNode } from '../flink/streamGraph.ts';
import { code } from '../text/wording.ts';
import type { OperatorImplementation, Parameter } from '../job/implementation.ts';
import { exchangeOf, implementationOf, keyOf, keySelectorsOf, type Pairing, type Side } from './counterparts.ts';

export interface StepChange {
  /** For the list of changes. */
  phrase: string;
  /** Why the old state may not fit, as a sentence without its full stop. Unset: the change leaves the state alone. */
  doubt?: string;
  /** Where it is written. */
  option?: Parameter | 'bounded';
}

/** One version of an operator. */
interface Version {
  side: Side;
  node: StreamNode;
  step: OperatorImplementation;
}

const WINDOWS_KEEP = 'The windows in it keep their old bounds';
const POSITIONS = 'The positions in it are those of the old input';
const PENDING = 'What it has yet to commit belongs to the old target';

/** By option: what a change means for the state of any step but a sink, and for that of a sink. */
const OPTIONS: Record<Parameter, [string?, string?]> = {
  servers: ['Its offsets belong to the old brokers', PENDING],
  topic: [POSITIONS],
  path: [POSITIONS, PENDING],
  from: [POSITIONS],
  to: [POSITIONS],
  size: [WINDOWS_KEEP],
  slide: [WINDOWS_KEEP],
  gap: [WINDOWS_KEEP],
  delivery: [undefined, 'Its transactions were made for the old guarantee'],
  returns: ['Its `returns` changed, and the types in its state may have too'],
  ...{ host: [], port: [], watermarks: [], idleness: [], timeout: [], capacity: [] },
};
const JAVA = new Set<Parameter>(['returns', 'watermarks']);

function valueOf({ side, step }: Version, option: Parameter) {
  const value = step.arguments?.[option]?.value;
  if (option === 'delivery' && step.variant === 'kafka') return value ?? 'atLeastOnce';
  return JAVA.has(option) ? side.java(value?.toString()) : value;
}

/** Unset for Java, and for an address that may hold a password or a token. */
function shown({ step }: Version, option: Parameter): string | undefined {
  const argument = step.arguments?.[option];
  if (!argument) return 'none';
  const text = argument.text ?? String(argument.value);
  return JAVA.has(option) || /[@?]/.test(text) ? undefined : code(text);
}

function* optionChanges(was: Version, is: Version): Generator<StepChange> {
  for (const option of Object.keys({ ...was.step.arguments, ...is.step.arguments }) as Parameter[]) {
    const doubts = OPTIONS[option];
    if (valueOf(was, option) === valueOf(is, option)) continue;
    const [from, to] = [shown(was, option), shown(is, option)];
    const doubt = doubts[is.node.operator.kind === 'sink' ? 1 : 0];
    yield {
      phrase: from && to ? `${option} ${from} → ${to}` : `other ${option}`,
      doubt:
        doubt && option === 'topic' && was.step.arguments?.topic?.value ? `Its offsets are those of ${from}` : doubt,
      option,
    };
  }
}

/** Values are never shown, since they may be secrets. */
function* propertyChanges({ step: was }: Version, { step: is }: Version): Generator<StepChange> {
  const [before, after] = [new Map(was.properties), new Map(is.properties)];
  for (const key of new Set([...before.keys(), ...after.keys()])) {
    if (before.get(key) === after.get(key)) continue;
    const matters = is.variant !== 'kafka' || /^(?:bootstrap\.servers|transactional\.id)/.test(key);
    yield { phrase: `other ${code(key)}`, doubt: matters ? `Its ${code(key)} changed` : undefined };
  }
}

function formOf({ node: { operator, outEdges }, step: { variant, processingTime } }: Version): string {
  const { kind, role, legacySource } = operator;
  const commits = role === 'committer' || outEdges.some(({ target }) => target.operator.role === 'committer');
  const details = [
    kind !== 'async' && variant,
    (legacySource || role === 'sink') && variant !== 'socket' && variant !== 'print' && 'legacy',
    processingTime && 'processing',
    commits && variant === 'custom' && 'committer',
  ].filter(Boolean);
  return details.length ? `${kind} (${details.join(', ')})` : kind;
}

const keyBys = ({ side, node }: Version) => keySelectorsOf(side, node);

function hasOtherKey(was: Version, is: Version): boolean {
  const selectors = (version: Version) =>
    [...new Set(keyBys(version).map(({ fields, body }) => `${fields.join()} ${version.side.java(body)}`))].join('\n');
  // A `keyType` that only one side has says more about the key, and nothing else.
  const [oldType, type] = [was, is].map((version) => keyBys(version)[0]?.type);
  return selectors(was) !== selectors(is) || (oldType !== undefined && type !== undefined && oldType !== type);
}

const broadcastStates = ({ side, node }: Version) =>
  [...new Set(node.inEdges.map((edge) => side.java(exchangeOf(side, edge).broadcastState)))]
    .filter(Boolean)
    .sort()
    .join('\n');

/** Both sides must say as much as each other: two files, or two imports of one format. */
export function* stepChanges({ old, next }: Pairing, before: StreamNode, node: StreamNode): Generator<StepChange> {
  if (node.operator.role === 'tagger') return;
  const was = { side: old, node: before, step: implementationOf(before) };
  const is = { side: next, node, step: implementationOf(node) };
  if (hasOtherKey(was, is)) {
    const keys = [keyOf(old, before), keyOf(next, node)];
    const [from, to] = keys.map((key) => (key ? code(key) : 'none'));
    yield from === to
      ? { phrase: 'other key', doubt: 'Its key selector changed' }
      : { phrase: `key ${from} → ${to}`, doubt: `Its key changed${keys.includes('') ? '' : ` from ${from} to ${to}`}` };
  }
  const [from, to] = [formOf(was), formOf(is)];
  if (from !== to)
    yield { phrase: `kind ${code(from)} → ${code(to)}`, doubt: `It changed from ${code(from)} to ${code(to)}` };
  else if (is.node.operator.kind === 'source' && before.operator.bounded !== node.operator.bounded)
    yield {
      phrase: node.operator.bounded ? 'now bounded' : 'no longer bounded',
      doubt: 'Its state says where it is to stop, or that it never is',
      option: 'bounded',
    };
  yield* optionChanges(was, is);
  yield* propertyChanges(was, is);
  // The connector of a sink with a block makes every operator in the block.
  const body = ({ side, step }: Version) => side.java(step.body) + side.java(step.sink?.body);
  if (body(was) !== body(is))
    yield { phrase: 'other code', doubt: 'Its code changed, and only its text is there to go by' };
  if (broadcastStates(was) !== broadcastStates(is))
    yield { phrase: 'other broadcast state', doubt: 'The descriptor of its broadcast state changed' };
}
