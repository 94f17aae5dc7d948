/** Which parts of a `.sluice` file are secret. */
import type * as S from '../../../grammar/syntax.ts';
import { isSensitiveKey, masked } from '../../text/secrets.ts';

/** An empty or boolean value is no secret, whatever its key: `security.delegation.tokens.enabled: false`. */
export function isSecret(key: string, value: string | string[]): boolean {
  const text = String(value);
  return !/^(?:|true|false)$/i.test(text) && (isSensitiveKey(key) || masked(text) !== text);
}

/** Stricter than for a key, since `tokenPattern` and `token = ","` are ordinary constants. */
const SECRET_NAME =
  /(?:password|passwd|passphrase|secret|token|credentials?|(?:api|access|account|secret|private)_?key|jaas_?(?:config)?)$/i;
const SHORTEST_SECRET_CONSTANT = 4;

function namedOptions({ statements }: S.SourceFile): S.Option[] {
  const elements = statements.flatMap((node) => (node.type === 'pipeline' ? node.elements : []));
  for (const element of elements) {
    const inner = element.type === 'join' ? element.inputs.flatMap((input) => input.elements) : [];
    for (const step of element.type === 'step' ? (element.block?.steps ?? []) : inner) elements.push(step);
  }
  return elements.flatMap((element) => (element.type === 'step' ? (element.options?.named ?? []) : []));
}

/** The constants that are named like a secret, hold one, or are the value of a connector's sensitive key. */
export function secretConstants(syntax: S.SourceFile): Set<S.Const> {
  const nameIn = (value?: S.Value) => (value?.type === 'path' ? [value.parts[0].text] : []);
  const given = new Set(
    namedOptions(syntax).flatMap(({ key, value }) => (isSensitiveKey(key.text) ? nameIn(value) : [])),
  );
  const constants = syntax.statements.filter((node) => node.type === 'const');
  for (const { name, value } of constants.toReversed())
    if (name && (given.has(name.text) || SECRET_NAME.test(name.text)))
      nameIn(value).forEach((other) => given.add(other));
  const found = new Set<S.Const>();
  const names = new Set<string>();
  for (const node of constants) {
    const { name: { text: name } = { text: '' }, value } = node;
    const isNamed = (text: string) => SECRET_NAME.test(name) && text.length >= SHORTEST_SECRET_CONSTANT;
    if (
      value?.type === 'string'
        ? isNamed(value.value) || isSecret(given.has(name) ? 'secret' : '', value.value)
        : nameIn(value).some((other) => names.has(other))
    ) {
      found.add(node);
      names.add(name);
    }
  }
  return found;
}

/** A key, the rest of its line, and the lines that are indented below it. */
const CONFIG_LINE = /^([ \t]*)["']?([\w.-]+)["']?[ \t]*[:=]?[ \t]*(?=(.*(?:\r?\n(?:\1[ \t].*|(?=\r?\n)))*))/gm;

/** The lines are read too, since YAML with a mistake in it has no entries to go by. */
function inConfig(text: string, { body, entries }: S.Config): S.Span[] {
  const lines = [...text.slice(body.start, body.end).matchAll(CONFIG_LINE)].flatMap((found) => {
    const [before, , key, value] = found;
    if (!key || !value) return [];
    const start = body.start + found.index + before.length;
    return isSensitiveKey(key) && isSecret(key, value.trim()) ? [{ start, end: start + value.length }] : [];
  });
  return [...lines, ...entries.flatMap(({ key, value, valueSpan }) => (isSecret(key, value) ? [valueSpan] : []))];
}

/** A constant's name or an option's key, whatever was typed for its `=` or `:`, and then its value. */
const PAIR = /(?:\bconst[ \t]+(\w+)|"([\w.-]+)")[^\w"\r\n,()]{1,6}(?=("(?:[^"\\\r\n]|\\.)*|[^\s,)]+))/g;

/** A typo beside a secret drops it from the syntax tree, and the error quotes that line, so the raw text is searched. */
function besideTypos(text: string, { statements }: S.SourceFile): S.Span[] {
  const constants = new Set(statements.flatMap((node) => (node.type === 'const' ? (node.name?.text ?? []) : [])));
  return [...text.matchAll(PAIR)].flatMap(({ 0: before, 1: name, 2: key, 3: value = '', index }) => {
    const isHidden = name
      ? SECRET_NAME.test(name) && value.length > SHORTEST_SECRET_CONSTANT
      : key && isSecret(key, value);
    const start = index + before.length;
    return isHidden && !constants.has(value)
      ? [{ start: start + Number(value.startsWith('"')), end: start + value.length }]
      : [];
  });
}

/** The spans are unsorted and may overlap. */
export function secretSpans(text: string, syntax: S.SourceFile): S.Span[] {
  const values = [
    ...namedOptions(syntax).flatMap(({ key, value }) =>
      value?.type === 'string' && isSecret(key.text, value.value) ? [value] : [],
    ),
    ...[...secretConstants(syntax)].flatMap(({ value }) => (value?.type === 'string' ? [value] : [])),
  ];
  const inside = ({ start, end }: S.Span) => ({ start: start + 1, end: text[end - 1] === text[start] ? end - 1 : end });
  return [
    ...values.map(inside),
    ...besideTypos(text, syntax),
    ...syntax.statements.flatMap((node) => (node.type === 'config' ? inConfig(text, node) : [])),
  ];
}
