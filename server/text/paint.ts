/** A terminal's colours. Where it has none, each leaves the text as it is. */
export type Paint = Record<'bold' | 'dim' | 'red' | 'yellow' | 'green' | 'blue' | 'cyan', (text: string) => string>;
