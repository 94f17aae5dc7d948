/** Headings, tables and cells for a terminal. */
import { describeSubtasks } from '../../explain/tasks.ts';
import type { Plan } from '../../flink/plan.ts';
import type { Paint } from '../../text/paint.ts';
import { printable } from '../../text/printable.ts';
import { grouped } from '../../text/wording.ts';

const MOST_ROWS = 40;

/** A user's text, kept to one line. */
export const inline = (text: string) => printable(text).replace(/[\t\n]/g, ' ');

export const subtasksCell = (plan: Plan, subtasks: Iterable<number>) =>
  describeSubtasks(plan, Array.from(subtasks), 6).replaceAll('`', '');

export function section(paint: Paint, title: string, about: string, lines: string[]): string[] {
  return [`${paint.bold(title)}${about && `  ${about}`}`, ...lines.map((line) => `  ${line}`.trimEnd()), ''];
}

/**
 * Gives the function that lays out one row of these. A heading that starts with `>` aligns its column to the right.
 * Users' names go last, as their width is unknown.
 */
export function columns(headings: string[], rows: string[][]) {
  const titles = headings.map((heading) => heading.replace('>', ''));
  const pads = headings.map((heading, at) => {
    const width = [titles, ...rows].reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 0);
    return (cell = '') => (heading.startsWith('>') ? cell.padStart(width) : cell.padEnd(width));
  });
  const line = (row: string[]) =>
    pads
      .map((pad, at) => pad(row[at]))
      .join('  ')
      .trimEnd();
  return { heading: line(titles), line };
}

export function table(paint: Paint, headings: string[], rows: string[][]): string[] {
  const { heading, line } = columns(headings, rows);
  return [paint.dim(heading), ...rows.map(line)];
}

/** Like `table`, but a long one is cut short. */
export function shortTable<T>(paint: Paint, headings: string[], items: T[], rowOf: (item: T) => string[]): string[] {
  const more = items.length - MOST_ROWS;
  const note = more > 0 ? [paint.dim(`and ${grouped(more)} more rows; --format json has them all`)] : [];
  return [...table(paint, headings, items.slice(0, MOST_ROWS).map(rowOf)), ...note];
}

/** Gathers the items that have equal keys. */
export function alike<T>(items: Iterable<T>, keyOf: (item: T) => unknown): [T, ...T[]][] {
  const groups = new Map<unknown, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}
