/** The names of the generated class's variables and methods. */
import type { Call } from '../../../sources/sluice/compile/program.ts';
import { KEYWORDS } from '../../../text/javaText.ts';
import { sentence } from '../../../text/wording.ts';

const UNNAMED: Partial<Record<string, string>> = {
  keyBy: 'keyed',
  watermarks: 'watermarked',
  union: 'merged',
  connect: 'input',
  map: 'mapped',
  flatMap: 'flattened',
  filter: 'filtered',
  process: 'processed',
  reduce: 'reduced',
  window: 'windowed',
};

function variableFor(call: Call): string {
  if (call.type === 'sideOutput') return call.tag;
  if (call.node.name) return call.node.name.text;
  if (call.type === 'invalid') return 'stream';
  const field = call.type === 'step' && call.fields[0]?.split('.').at(-1);
  return field ? `by${sentence(field)}` : (UNNAMED[call.kind] ?? call.kind);
}

export class Names {
  private readonly taken: Set<string>;

  /** `mentioned` are the names with which the user's Java starts an expression, and `types` are the user's classes. */
  constructor(
    readonly mentioned: Set<string>,
    types: string[],
  ) {
    this.taken = new Set(['java', 'org', 'main', 'build', 'configuration', ...types]);
  }

  /** Gives an unused name. It avoids the user's names, since a lambda's parameter may not shadow a local variable. */
  claim(wanted: string, suffix = ''): string {
    const isFree = (name: string) => !KEYWORDS.has(name) && !this.taken.has(name) && !this.mentioned.has(name);
    let name = isFree(wanted) ? wanted : wanted + suffix;
    for (let number = 2; !isFree(name); number++) name = `${wanted}${suffix}${number}`;
    this.taken.add(name);
    return name;
  }

  claimFor(call: Call, suffix = ''): string {
    const name = variableFor(call)
      .replace(/[^\p{L}\p{Mn}\p{Mc}\p{Nd}_]/gu, '_')
      .replace(/^[A-Z]/, (first) => first.toLowerCase());
    return this.claim(name + suffix, suffix ? '' : 'Stream');
  }
}
