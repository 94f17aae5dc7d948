/** What stands in for the parts of a job that its file leaves open. */
import { placeOf, type StepCall } from '../../../sources/sluice/compile/program.ts';
import { stringLiteral } from '../../../text/javaText.ts';
import { code } from '../../../text/wording.ts';
import { argumentList } from './expression.ts';
import type { Writer } from './writer.ts';

function handleOf({ node, kind, options, fields }: StepCall): string {
  return node.name?.text ?? options.label ?? (fields.length ? `${kind}(${fields.join(', ')})` : kind);
}

/** Marks the line as unfinished. `what` completes "has no". */
export function markTodo(w: Writer, call: StepCall, what: string, span = placeOf(call)): string {
  return w.fragments.add({ type: 'stub', report: { message: `${code(handleOf(call))} has no ${what}.`, span } });
}

/** A call of the `Stubs` class, in place of the step's body. */
export function stubCall(
  w: Writer,
  call: StepCall,
  factory: string,
  what = 'body',
  ...more: (string | undefined)[]
): string {
  const args = argumentList(stringLiteral(handleOf(call)), ...more);
  return `${markTodo(w, call, what)}${w.stubsClass}.${factory}(${args})`;
}
