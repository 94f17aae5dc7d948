/** What differs inside one operator, and which of that may keep it from using its old state. */
import type { StreamNode } from '../../flink/streamGraph.ts';
import { isParameter, type OperatorImplementation, type Parameter } from '../../job/implementation.ts';
import type { Aspect } from '../../job/subject.ts';
import { code } from '../../text/wording.ts';
import { exchangeOf, implementationOf, keyOf, keySelectorsOf } from '../reading/operators.ts';
import type { PairedSide, Pairing } from './pairing.ts';

export interface ImplementationChange {
  /** For the list of changes. */
  phrase: string;
  /** Why the old state may not fit, as a sentence without its full stop. Unset: the change leaves the state alone. */
  doubt?: string;
  aspect?: Aspect;
}

/** The operator in one of the two jobs. */
interface Version extends OperatorImplementation {
  side: PairedSide;
  node: StreamNode;
}

const WINDOWS_KEEP = 'The windows in it keep their old bounds';
const POSITIONS = 'The positions in it are those of the old input';
const PENDING = 'What it has yet to commit belongs to the old target';

/** What a change of each argument means for the state of a sink, and of any other operator. Unset: nothing. */
const DOUBTS: Partial<Record<Parameter, { ofSink?: string; ofOthers?: string }>> = {
  servers: { ofOthers: 'Its offsets belong to the old brokers', ofSink: PENDING },
  topic: { ofOthers: POSITIONS },
  path: { ofOthers: POSITIONS, ofSink: PENDING },
  from: { ofOthers: POSITIONS },
  to: { ofOthers: POSITIONS },
  size: { ofOthers: WINDOWS_KEEP },
  slide: { ofOthers: WINDOWS_KEEP },
  gap: { ofOthers: WINDOWS_KEEP },
  delivery: { ofSink: 'Its transactions were made for the old guarantee' },
  returns: { ofOthers: 'Its `returns` changed, and the types in its state may have too' },
};

const isJava = (parameter: Parameter) => parameter === 'returns' || parameter === 'watermarks';

function valueOf({ side, variant, arguments: given }: Version, parameter: Parameter) {
  const value = given?.[parameter]?.value;
  if (parameter === 'delivery' && variant === 'kafka') return value ?? 'atLeastOnce';
  return isJava(parameter) ? side.java(value?.toString()) : value;
}

/** Unset for Java, and for an address that may hold a password or a token. */
function shown({ arguments: given }: Version, parameter: Parameter): string | undefined {
  const argument = given?.[parameter];
  if (!argument) return 'none';
  const text = argument.text ?? String(argument.value);
  return isJava(parameter) || /[@?]/.test(text) ? undefined : code(text);
}

function* argumentChanges(was: Version, is: Version): Generator<ImplementationChange> {
  for (const parameter of Object.keys({ ...was.arguments, ...is.arguments }).filter(isParameter)) {
    if (valueOf(was, parameter) === valueOf(is, parameter)) continue;
    const [from, to] = [shown(was, parameter), shown(is, parameter)];
    const doubt = DOUBTS[parameter]?.[is.node.operator.kind === 'sink' ? 'ofSink' : 'ofOthers'];
    const namesOldTopic = doubt && parameter === 'topic' && was.arguments?.topic?.value && from;
    yield {
      phrase: from && to ? `${parameter} ${from} → ${to}` : `other ${parameter}`,
      doubt: namesOldTopic ? `Its offsets are those of ${from}` : doubt,
      aspect: parameter,
    };
  }
}

/** Values are never shown, since they may be secrets. */
function* propertyChanges(was: Version, is: Version): Generator<ImplementationChange> {
  const [before, after] = [new Map(was.properties), new Map(is.properties)];
  for (const key of new Set([...before.keys(), ...after.keys()])) {
    if (before.get(key) === after.get(key)) continue;
    const matters = is.variant !== 'kafka' || /^(?:bootstrap\.servers|transactional\.id)/.test(key);
    yield { phrase: `other ${code(key)}`, doubt: matters ? `Its ${code(key)} changed` : undefined };
  }
}

/** Such as `window (tumbling, processing)`: the kind, with what chooses Flink's operator for it. */
function fullKindOf({ node: { operator, outEdges }, variant, processingTime }: Version): string {
  const { kind, role, legacySource } = operator;
  const commits = role === 'committer' || outEdges.some(({ target }) => target.operator.role === 'committer');
  const details = [
    // Ordered and unordered requests are kept in the same state.
    kind !== 'async' && variant,
    (legacySource || role === 'sink') && variant !== 'socket' && variant !== 'print' && 'legacy',
    processingTime && 'processing',
    commits && variant === 'custom' && 'committer',
  ].filter(Boolean);
  return details.length ? `${kind} (${details.join(', ')})` : kind;
}

function kindChange(was: Version, is: Version): ImplementationChange | undefined {
  const [from, to] = [fullKindOf(was), fullKindOf(is)];
  if (from !== to)
    return { phrase: `kind ${code(from)} → ${code(to)}`, doubt: `It changed from ${code(from)} to ${code(to)}` };
  const { role, bounded } = is.node.operator;
  if (role !== 'source' || bounded === was.node.operator.bounded) return undefined;
  return {
    phrase: bounded ? 'now bounded' : 'no longer bounded',
    doubt: 'Its state says where it is to stop, or that it never is',
    aspect: 'bounded',
  };
}

function hasOtherKey(was: Version, is: Version): boolean {
  const selectors = ({ side, node }: Version) =>
    [...new Set(keySelectorsOf(side, node).map(({ fields, body }) => `${fields.join()} ${side.java(body)}`))].join(
      '\n',
    );
  // Stating a type that was left open does not change the key.
  const [oldType, type] = [was, is].map(({ side, node }) => keySelectorsOf(side, node)[0]?.type);
  return selectors(was) !== selectors(is) || (oldType !== undefined && type !== undefined && oldType !== type);
}

function keyChange(was: Version, is: Version): ImplementationChange | undefined {
  if (!hasOtherKey(was, is)) return undefined;
  const keys = [was, is].map(({ side, node }) => keyOf(side, node));
  const [from, to] = keys.map((key) => (key ? code(key) : 'none'));
  // A report reaches the panel and its exports, and a string in a selector may be a secret, such as the salt of a hash.
  if (from === to || keys.some((key) => key.includes('"')))
    return { phrase: 'other key', doubt: 'Its key selector changed' };
  return {
    phrase: `key ${from} → ${to}`,
    doubt: `Its key changed${keys.includes('') ? '' : ` from ${from} to ${to}`}`,
  };
}

function* javaChanges(was: Version, is: Version): Generator<ImplementationChange> {
  const bodies = ({ side, body, sink }: Version) => side.java(body) + side.java(sink?.body);
  if (bodies(was) !== bodies(is))
    yield { phrase: 'other code', doubt: 'Its code changed, and only its text is there to go by' };
  const descriptors = ({ side, node }: Version) =>
    [...new Set(node.inEdges.map((edge) => side.java(exchangeOf(side, edge).broadcastState)))]
      .filter(Boolean)
      .sort()
      .join('\n');
  if (descriptors(was) !== descriptors(is))
    yield { phrase: 'other broadcast state', doubt: 'The descriptor of its broadcast state changed' };
}

/** It is only meaningful between jobs that show as much as each other, since what one of them hides looks like a change. */
export function implementationChanges(pairing: Pairing, before: StreamNode, node: StreamNode): ImplementationChange[] {
  if (node.operator.role === 'tagger') return [];
  const was = { ...implementationOf(before), side: pairing.old, node: before };
  const is = { ...implementationOf(node), side: pairing.next, node };
  return [
    keyChange(was, is),
    kindChange(was, is),
    ...argumentChanges(was, is),
    ...propertyChanges(was, is),
    ...javaChanges(was, is),
  ].filter((change) => change !== undefined);
}
