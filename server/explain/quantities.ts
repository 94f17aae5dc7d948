/** Sizes, times and ranges of numbers, in words. */
import { grouped } from '../text/wording.ts';

export function describeBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${grouped(Number((bytes / 1024 ** power).toFixed(2)))} ${['bytes', 'KiB', 'MiB', 'GiB'][power]}`;
}

/** "1.5 s", "2 min 10 s" or "1 h 5 min". */
export function describeSeconds(time: number): string {
  const parts = { h: Math.floor(time / 3600), min: Math.floor(time / 60) % 60, s: Number((time % 60).toFixed(3)) };
  const shown = Object.entries(parts).flatMap(([unit, amount]) => (amount ? [`${grouped(amount)} ${unit}`] : []));
  return shown.join(' ') || '0 s';
}

/** Ascending numbers as "0-3, 7", or "0-3, 7, …" past `most` ranges. */
export function describeRanges(numbers: readonly number[], most = 8): string {
  const ranges: { first: number; last: number }[] = [];
  for (const number of numbers) {
    const range = ranges.at(-1);
    if (range?.last === number - 1) range.last = number;
    else if (ranges.push({ first: number, last: number }) > most) break;
  }
  const shown = ranges.slice(0, most).map(({ first, last }) => (last > first ? `${first}-${last}` : `${first}`));
  return shown.join(', ') + (ranges.length > most ? ', …' : '');
}
