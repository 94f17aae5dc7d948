/** Headings and tables for a terminal. */
import colors from 'picocolors';
import { grouped } from '../../../server/text/wording.ts';
import { printable } from '../../../server/text/printable.ts';

const MOST_ROWS = 40;

/** A user's text, kept to one line. */
export const inline = (text: string) => printable(text).replace(/[\t\n]/g, ' ');

export const indented = (lines: string[]) => lines.map((line) => `  ${line}`.trimEnd());

export function section(title: string, about: string, lines: string[]): string[] {
  return [`${colors.bold(title)}${about && `  ${about}`}`, ...indented(lines), ''];
}

/** A heading that starts with `>` aligns its column to the right. Users' names go last, as their width is unknown. */
export function table(headings: string[], rows: string[][]): string[] {
  const titles = headings.map((heading) => heading.replace('>', ''));
  const widths = titles.map((title, at) => rows.reduce((most, row) => Math.max(most, row[at]!.length), title.length));
  const line = (row: string[]) =>
    row
      .map((cell, at) => (headings[at]!.startsWith('>') ? cell.padStart(widths[at]!) : cell.padEnd(widths[at]!)))
      .join('  ')
      .trimEnd();
  return [colors.dim(line(titles)), ...rows.map(line)];
}

/** Like `table`, but a long one is cut short. */
export function shortTable<T>(headings: string[], items: T[], rowOf: (item: T) => string[]): string[] {
  const more = items.length - MOST_ROWS;
  const note = more > 0 ? [colors.dim(`and ${grouped(more)} more rows; --format json has them all`)] : [];
  return [...table(headings, items.slice(0, MOST_ROWS).map(rowOf)), ...note];
}

/** Gathers the items that have equal keys. */
export function alike<T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[][] {
  const groups = new Map<unknown, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}
