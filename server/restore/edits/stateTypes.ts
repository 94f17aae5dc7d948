/**
 * Whether Flink reads state of one type as another. Types are as a jar's import writes them: `Long`, `List(String)`,
 * `com.acme.Total(count Long)` for a POJO, and `Kryo:com.acme.Event#1a2b3c4d` for a serializer known only by a digest.
 */
import { code } from '../../text/wording.ts';

export interface TypeChange {
  type: 'refused' | 'unknown';
  /** The rest of a sentence that starts "The type of its key". */
  how: string;
}

interface StateType {
  name: string;
  isOpaque: boolean;
  /** By a POJO's field, else by position. */
  parts: Map<string | number, string>;
}

/** Reads the outermost level. */
function parse(text: string): StateType {
  const open = text.indexOf('(');
  const parts = new Map<string | number, string>();
  if (open < 0) return { name: text.replace(/#.*/, ''), isOpaque: text.includes('#'), parts };
  let [start, depth] = [open + 1, 0];
  for (const { 0: mark, index } of text.matchAll(/[(),]/g)) {
    depth += mark === '(' ? 1 : mark === ')' ? -1 : 0;
    if (depth !== (mark === ',' ? 1 : 0)) continue;
    // A POJO's field is `name Type`. Any other part is just a type, which has no space before its first bracket.
    const part = text.slice(start, index).replace(/^ /, '');
    const field = /^[^ (]+(?= )/.exec(part)?.[0];
    parts.set(field ?? parts.size, field ? part.slice(field.length + 1) : part);
    start = index + 1;
  }
  return { name: text.slice(0, open), isOpaque: false, parts };
}

/** A jar's reader replaces a longer type with a digest, so one can only have been written by hand. It limits the recursion. */
const LONGEST = 1000;

/** Unset if the state is read as it is or is migrated. A key is never migrated. */
export function typeChange(old: string, next: string, isKey: boolean, path = ''): TypeChange | undefined {
  if (old === next) return undefined;
  const where = path && ` in the field ${code(path)}`;
  if (old.length > LONGEST || next.length > LONGEST) return { type: 'unknown', how: `changed${where}` };
  const [was, is] = [parse(old), parse(next)];
  if (was.name !== is.name)
    return {
      type: was.isOpaque || is.isOpaque ? 'unknown' : 'refused',
      how: `changed${where} from ${code(was.name)} to ${code(is.name)}`,
    };
  if (was.isOpaque || is.isOpaque)
    return { type: 'unknown', how: `changed${where} within ${code(is.name)}, whose serializer Sluice cannot judge` };

  const inner = (part: string | number) =>
    typeof part === 'number' && !is.name.startsWith('Tuple')
      ? path
      : `${path && `${path}.`}${typeof part === 'number' ? `f${part}` : part}`;
  const changes = [...was.parts].flatMap(([part, type]): TypeChange[] => {
    const newType = is.parts.get(part);
    const change = newType === undefined ? undefined : typeChange(type, newType, isKey, inner(part));
    // RocksDB does not migrate the keys of a map.
    if (!change && is.name === 'Map' && part === 0 && type !== newType)
      return [{ type: 'unknown', how: `changed${where} in the keys of a map` }];
    return change ? [change] : [];
  });
  const [gone] = [...was.parts.keys()].filter((part) => !is.parts.has(part));
  const [added] = [...is.parts.keys()].filter((part) => !was.parts.has(part));
  const differing = gone ?? added;
  if (isKey && differing !== undefined)
    changes.push({
      type: 'refused',
      how: `${gone === undefined ? 'gained' : 'lost'} the field ${code(inner(differing))}`,
    });
  else if (gone !== undefined && added !== undefined)
    changes.push({
      type: 'unknown',
      how: `lost the field ${code(inner(gone))} and gained ${code(inner(added))}. If that is a new name, Flink drops its values`,
    });
  return changes.find(({ type }) => type === 'refused') ?? changes[0];
}
