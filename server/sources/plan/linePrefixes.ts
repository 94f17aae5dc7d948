/** Takes a plan out of a log or a table, where each of its lines has the same kind of text before it. */

const FIRST_KEY = /"(?:nodes|plan|jid)"\s*:/;
const LONGEST_PREFIX = 500;
const LINE_OF_JSON = /^(?:"|[\s{}[\],]*$|[-\d.]+,?$)/;

/** What stands before the plan's first key in its line. Unset if that is nothing, or is JSON itself. */
export function linePrefixIn(text: string): string | undefined {
  const at = text.search(FIRST_KEY);
  const prefix = text.slice(text.lastIndexOf('\n', at) + 1, Math.max(0, at)).trim();
  return prefix && prefix.length <= LONGEST_PREFIX && !/\{\s*(?:"|$)/.test(prefix) ? prefix : undefined;
}

/** Lines that other loggers wrote in between are left out. */
export function withoutLinePrefixes(text: string): string {
  const prefix = linePrefixIn(text);
  if (!prefix) return text;
  // Times and line numbers differ from line to line.
  const pattern = prefix
    .replace(/[^\w\s]/g, '\\$&')
    .replace(/\d+/g, '\\d+')
    .replace(/\s+/g, '\\s+');
  const start = new RegExp(`^${pattern}`);
  return text
    .split('\n')
    .flatMap((whole) => {
      const line = whole.trim().replace(start, '').replace(/[|│]$/, '').trim();
      return LINE_OF_JSON.test(line) ? line : line.endsWith('{') ? '{' : [];
    })
    .join('\n');
}
