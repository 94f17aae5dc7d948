/** Web pages and chats put these in. YAML takes none of them for a space. */
export const ODD_SPACE = /[\u00A0\u2000-\u200B\u202F\u3000]/;

export function nameOfSpace(space: string): string {
  const kind = space === '\u200B' ? 'zero-width' : /[\u00A0\u2007\u202F]/.test(space) ? 'no-break' : 'typographic';
  return `a ${kind} space (U+${space.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')})`;
}
