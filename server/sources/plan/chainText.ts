/** Reads the operators of a task from its description and its name. Neither escapes what its operators are called. */
import { decodeHTMLStrict } from 'entities/decode';
import { checkSize } from './schema.ts';

/** A chain is a list of these, depth first from its head. */
export interface Link {
  text: string;
  /** Its producer's place in the list. The head has -1. */
  parent: number;
}

/** Since Flink 1.15: a line per operator, indented by three characters a level. */
function readTree(lines: string[]): Link[] {
  const links: Link[] = [];
  const lastAt: number[] = [];
  for (const written of lines) {
    // A web page keeps several spaces in a row by making them no-break ones.
    const line = written.replace(/^[ :\u00A0]+/, (indent) => indent.replaceAll('\u00A0', ' '));
    const width = line.search(/[+:]- /);
    const depth = width / 3 + 1;
    const isLink = width % 3 === 0 && depth <= lastAt.length && !/[^ :]/.test(line.slice(0, width));
    const last = links.at(-1);
    if (last && !isLink) {
      last.text += `\n${line}`;
      continue;
    }
    lastAt.length = isLink ? depth : 0;
    lastAt.push(links.push({ text: isLink ? line.slice(width + 3) : line, parent: lastAt.at(-1) ?? -1 }) - 1);
    checkSize('operators', links.length);
  }
  return links;
}

/** `a -> (b -> c, d)`. Separators do not count inside a name's own brackets or SQL's quotes. */
function readArrows(text: string): Link[] | undefined {
  const links: Link[] = [];
  const forks: number[] = [];
  let [start, parent, depth, hasEnded] = [0, -1, 0, false];
  const finish = (end: number) => {
    if (!hasEnded) checkSize('operators', links.push({ text: text.slice(start, end), parent }));
  };
  for (const { 0: token, index } of text.matchAll(
    /(?<=[^\p{L}\d]|_UTF-16LE)'[^'\n]{0,200}'(?=[\]),: ])| -> \(?| ?, |[[\]()]/gu,
  )) {
    const fork = forks.at(-1);
    if (token === '(' || token === '[') depth++;
    else if (depth) depth += token === ')' || token === ']' ? -1 : token === ' -> (' ? 1 : 0;
    else if (token.startsWith(' -> ') && !hasEnded) {
      finish(index);
      [start, parent] = [index + token.length, links.length - 1];
      if (token.endsWith('(')) forks.push(parent);
    } else if (token.endsWith(', ') && fork !== undefined) {
      finish(index);
      [start, parent, hasEnded] = [index + token.length, fork, false];
    } else if (token === ')' && forks.length) {
      finish(index);
      forks.pop();
      [start, hasEnded] = [index + 1, true];
    }
  }
  finish(text.length);
  return forks.length || (hasEnded && start < text.length) ? undefined : links;
}

export function readDescription(html: string): { links: Link[]; style: 'tree' | 'arrows' } {
  const lines = html.split('<br/>').map((line) => decodeHTMLStrict(line));
  if (lines.length > 1 && !lines.at(-1)) return { links: readTree(lines.slice(0, -1)), style: 'tree' };
  const text = lines.join('\n').replace(/^CHAIN /, '');
  const straight = () => text.split(' -> ').map((part, index) => ({ text: part, parent: index - 1 }));
  return { links: readArrows(text) ?? straight(), style: 'arrows' };
}

/** Each operator's description, with what stands after it in the task's name. */
function withSeparators(links: Link[]): { text: string; separator: string }[] {
  const children = new Map<number, number>();
  for (const { parent } of links) children.set(parent, (children.get(parent) ?? 0) + 1);
  const forks = (place: number) => (children.get(place) ?? 0) > 1;
  return links.map(({ text, parent }, index) => {
    if (children.has(index)) return { text, separator: forks(index) ? ' -> (' : ' -> ' };
    const next = links[index + 1];
    let closing = '';
    for (let at = parent; at > (next?.parent ?? -1); at = links[at]?.parent ?? -1) if (forks(at)) closing += ')';
    return { text, separator: next ? `${closing}, ` : closing };
  });
}

/** Cuts a task's name into those of its operators, whose shape and descriptions are known. Unset if it does not fit. */
export function splitName(name: string, links: Link[]): string[] | undefined {
  let at = 0;
  const names: string[] = [];
  for (const [index, { text, separator }] of withSeparators(links).entries()) {
    const isLast = index === links.length - 1;
    let end = name.length - separator.length;
    if (!isLast) end = name.startsWith(text + separator, at) ? at + text.length : name.indexOf(separator, at);
    if (end < at || !name.startsWith(separator, end)) return undefined;
    const part = name.slice(at, end);
    // An arrow that the description does not have too may be the real separator, so the cut cannot be trusted.
    if (part.includes(' -> ') && !text.includes(part)) return undefined;
    names.push(part);
    at = end + separator.length;
  }
  return names;
}

const SOURCE_AHEAD = String.raw`(?=Source: |\[\d+\]:TableSourceScan\()`;

/** Flink writes a head with the sources that are chained into it as `head [first, second]`. */
export function splitChainedSources(text: string): [head: string, ...sources: string[]] {
  const start = text.endsWith(']') ? text.search(new RegExp(` \\[${SOURCE_AHEAD}`)) : -1;
  if (start < 0) return [text];
  return [text.slice(0, start), ...text.slice(start + 2, -1).split(new RegExp(`, ${SOURCE_AHEAD}`))];
}
