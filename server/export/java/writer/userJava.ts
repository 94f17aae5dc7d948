/** Copies the user's own Java into the generated class. */
import { indentAt } from '../../../../grammar/lines.ts';
import { optionBody, type Body } from '../../../sources/sluice/compile/bodies.ts';
import { placeOf, type StepCall } from '../../../sources/sluice/compile/program.ts';
import { masked } from '../../../text/javaText.ts';
import type { Writer } from './writer.ts';

/** The user's Java as it is, with `$1`, `$2`... replaced by `inputs`. Later lines keep their relative indentation. */
export function verbatim(w: Writer, { code: java, offset }: Body, inputs: string[] = []): string {
  const hidden = masked(java);
  const lines = [...java.matchAll(/[^\r\n]*(?:\r\n?|\n|$)/g)].filter(([line], index) => line || !index);
  const margins = lines.slice(1).flatMap(([line]) => (line.trim() ? [line.search(/[^ \t]/)] : []));
  const margin = margins.reduce((a, b) => Math.min(a, b), indentAt(w.text, offset).length);
  const copy = (start: number, end: number) =>
    start < end ? w.fragments.add({ type: 'verbatim', text: java.slice(start, end), offset: offset + start }) : '';
  return lines
    .map(({ 0: line, index }, number) => {
      const end = index + line.replace(/[\r\n]+$/, '').length;
      const start = number ? Math.min(index + margin, end) : index;
      let [result, done] = ['', start];
      for (const found of hidden.slice(start, end).matchAll(/(?<![\w$.])\$(\d+)(?![\w$])/g)) {
        const input = inputs[Number(found[1]) - 1];
        if (input === undefined) continue;
        result += copy(done, start + found.index) + input;
        done = start + found.index + found[0].length;
      }
      return result + copy(done, end);
    })
    .join('\n');
}

/** The step's `returns`, which may also be a class or a `TypeHint`. */
export function returnsOf(w: Writer, call: StepCall): string | undefined {
  const body = optionBody(w.program, call, 'returns');
  const isConvertible = body && /^[\w.[\]]+\.class$|^new\s+TypeHint\b/.test(body.code);
  return isConvertible ? `${w.class('TypeInformation')}.of(${verbatim(w, body)})` : body && verbatim(w, body);
}

/** Where a fault of the step's body is reported. */
export const bodyPlace = (call: StepCall) => call.node.java ?? placeOf(call);
