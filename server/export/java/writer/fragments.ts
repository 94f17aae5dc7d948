/**
 * Generated Java is put together as plain strings, in which a placeholder stands for whatever has a consequence: the
 * user's own code, a class to import, a method to add, a stub to report. Only what ends up in the text takes effect.
 */
import type { Span } from '../../../../grammar/syntax.ts';
import type { TextReport } from '../../../sources/sluice/compile/textReport.ts';
import { commentText } from '../../../text/javaText.ts';
import type { ClassName } from './classNames.ts';

export type Fragment =
  /** One line of the user's Java, from `offset` of the file. */
  | { type: 'verbatim'; text: string; offset: number }
  | { type: 'class'; name: ClassName }
  /** A static field or method, which is added to the class. */
  | { type: 'member'; name: string; declaration: string; field?: boolean }
  /** What follows was made for this part of the file. */
  | { type: 'origin'; span: Span }
  | { type: 'stub'; report: TextReport }
  /** The Java here reads this from Flink's configuration. */
  | { type: 'secret'; key: string; value: string };

/** From `start` of the Java on, the text is a copy of `span`, or was made for it. */
export interface Mapping {
  start: number;
  span: Span;
  verbatim: boolean;
}

/** The user's text cannot forge a placeholder: its NULs are escaped, or it is inside a fragment itself. */
const PLACEHOLDER = /\0(\d+)\0/g;

export class Fragments {
  private readonly all: Fragment[] = [];

  add(fragment: Fragment): string {
    return `\0${this.all.push(fragment) - 1}\0`;
  }

  private at(index: string | undefined): Fragment {
    const fragment = this.all[Number(index)];
    if (!fragment) throw new Error('The generated Java has a placeholder without a fragment.');
    return fragment;
  }

  /** Those in `text`, and those in the members that it uses. */
  usedBy(text: string): Fragment[] {
    const used = new Set<Fragment>();
    const gather = (part: string) => {
      for (const [, index] of part.matchAll(PLACEHOLDER)) used.add(this.at(index));
    };
    gather(text);
    for (const fragment of used) if (fragment.type === 'member') gather(fragment.declaration);
    return [...used];
  }

  render(text: string, spell: (name: ClassName) => string): { java: string; mappings: Mapping[] } {
    const mappings: Mapping[] = [];
    let origin: Span = { start: 0, end: 0 };
    let java = '';
    for (const line of text.split('\n')) {
      const todos = new Set<string>();
      line.split(PLACEHOLDER).forEach((part, index) => {
        const fragment = index % 2 ? this.at(part) : undefined;
        if (!fragment) java += part;
        else if (fragment.type === 'class') java += spell(fragment.name);
        else if (fragment.type === 'member') java += fragment.name;
        else if (fragment.type === 'stub') todos.add(fragment.report.message);
        else if (fragment.type !== 'secret') {
          if (fragment.type === 'origin') origin = fragment.span;
          else {
            const span = { start: fragment.offset, end: fragment.offset + fragment.text.length };
            mappings.push({ start: java.length, span, verbatim: true });
            java += fragment.text;
          }
          mappings.push({ start: java.length, span: origin, verbatim: false });
        }
      });
      java += todos.size ? ` // TODO: ${commentText([...todos].join(' '))}\n` : '\n';
    }
    return { java, mappings };
  }
}

/** The part of the `.sluice` file that the Java at `offset` came from. */
export function originOf(mappings: Mapping[], offset: number): Span {
  const mapping = mappings.findLast(({ start }) => start <= offset);
  if (!mapping?.verbatim) return mapping?.span ?? { start: 0, end: 0 };
  const start = mapping.span.start + offset - mapping.start;
  return { start, end: start + 1 };
}
