/** Text that is cut to fit. Nothing is measured, so the command line draws what the panel does. */
import { classes } from './scene.ts';

export const FONT_SIZES = { normal: 12, small: 10 };

/** In ems, erring towards the wide fonts of Linux. */
function advanceOf(character: string): number {
  if (/[ijlftrI .,:;'()|!/-]/.test(character)) return 0.35;
  if (/[mwMW@%#+×≤→…]/.test(character)) return 0.92;
  if (/[A-Z]/.test(character)) return 0.69;
  return character >= '⺀' ? 1.1 : 0.61;
}

export const widthOf = (text: string, size: number) => [...text].reduce((sum, c) => sum + advanceOf(c) * size, 0);

/** XML cannot hold control characters or half of a surrogate pair, even escaped. */
export const printable = (text: string) => text.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, ' ');

function clip(text: string, width: number, size: number): string {
  const characters = [...printable(text.slice(0, 400))];
  let used = 0;
  const ends = characters.map((character) => (used += advanceOf(character) * size));
  if (used <= width) return characters.join('');
  return `${characters
    .slice(
      0,
      ends.findIndex((end) => end > width - size),
    )
    .join('')}…`;
}

interface TextProps {
  x: number;
  /** Of the middle of the line. */
  y: number;
  width: number;
  anchor?: 'middle' | 'end';
  small?: boolean;
  strong?: boolean;
  class?: string | false;
  children: string;
}

export function Text({ x, y, width, anchor, small, strong, class: name, children }: TextProps) {
  const size = small ? FONT_SIZES.small : FONT_SIZES.normal;
  return (
    <text
      x={x}
      y={y + size * 0.35}
      text-anchor={anchor}
      class={classes(small && 'small', strong && 'strong', name) || undefined}
    >
      {clip(children, strong ? width / 1.1 : width, size)}
    </text>
  );
}

/** Breaks at spaces into lines that fit. */
export function wrap(text: string, width: number, size: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(' ')) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && widthOf(longer, size) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}
