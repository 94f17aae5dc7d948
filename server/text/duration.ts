const UNITS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 };

/** In the largest unit that holds it exactly, as a .sluice file writes it: `90s`, `2m`. */
export function duration(milliseconds: number): string {
  const [unit, size] = Object.entries(UNITS).find(([, each]) => milliseconds % each === 0) ?? ['ms', 1];
  return `${milliseconds / size}${unit}`;
}
