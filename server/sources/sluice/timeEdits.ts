/** How a file states a change to watermarks, windows or partitions, and when it cannot. */
import { lineBreakOf, lineEnd } from '../../../grammar/lines.ts';
import type { Edit, SourceFile } from '../../../grammar/syntax.ts';
import { AFTER_TASKS_FINISH, CHECKPOINT_INTERVAL } from '../../flink/checkpointing.ts';
import { WATERMARK_INTERVAL } from '../../flink/watermarks/timeFaults.ts';
import type { Change } from '../../job/change.ts';
import { isTimeChange, STRATEGY_CLASSES, strategyBehind, type TimeChange } from '../../job/timeChanges.ts';
import { duration } from '../../text/duration.ts';
import { code } from '../../text/wording.ts';
import type { StepCall } from './compile/program.ts';
import { insert } from './edits/edits.ts';
import { hasCallChain, javaOf } from './facts/step.ts';
import { hasOwnAssigner } from './facts/timeFacts.ts';

const importsOf = ({ statements }: SourceFile) =>
  statements.flatMap((statement) => (statement.type === 'import' ? [statement.target] : []));

const lackingImports = (syntax: SourceFile) => STRATEGY_CLASSES.filter((name) => !importsOf(syntax).includes(name));

const simpleName = (name: string) => name.slice(name.lastIndexOf('.') + 1);

/**
 * Whether the change has to be made to the program that a file was imported from. In the file it would hide that a
 * window never fires or a sink never commits, while the real job went on losing its records.
 */
export function belongsInProgram(change: Change): boolean {
  if (change.type !== 'setting') return isTimeChange(change) && change.type !== 'partitions';
  const keys: string[] = change.value === null ? [WATERMARK_INTERVAL] : [CHECKPOINT_INTERVAL, AFTER_TASKS_FINISH];
  return keys.includes(change.key);
}

function whyNoWatermarks(syntax: SourceFile, step: StepCall): string | undefined {
  if (step.options.watermarks !== undefined) return 'That source has a `WatermarkStrategy` in Java. Change it there.';
  const taken = new Set(importsOf(syntax).map(simpleName));
  const clash = lackingImports(syntax).find((name) => taken.has(simpleName(name)));
  return clash && `The file imports another ${code(simpleName(clash))} than ${code(clash)}.`;
}

/** Why the step cannot state the change, as a sentence. Unset if it can. */
export function whyNotStated(syntax: SourceFile, step: StepCall, { type }: TimeChange): string | undefined {
  if (type === 'partitions') return undefined;
  if (type === 'processingTime')
    return hasOwnAssigner(step) || /\btrigger\b/.test(javaOf(step))
      ? "That window's Java decides when it fires. Change it there."
      : undefined;
  if (hasCallChain(step)) return "That step's Java makes the call itself. Change its `WatermarkStrategy` there.";
  return type === 'watermarks' ? whyNoWatermarks(syntax, step) : undefined;
}

/** The option that states the change, with its value as text. */
export function optionStating(change: TimeChange): Record<string, string> {
  switch (change.type) {
    case 'idleness':
      return { idleness: duration(change.seconds * 1000) };
    case 'watermarks':
      return { watermarks: `\`${strategyBehind(change.secondsBehind)}\`` };
    case 'processingTime':
      return { time: 'processing' };
    case 'partitions': {
      const topics = change.topics.map(({ topic, partitions }) => `${JSON.stringify(topic)}: ${partitions}`);
      return { partitions: `(${topics.join(', ')})` };
    }
  }
}

/** Imports the classes of a new `WatermarkStrategy` that the file does not import yet. */
export function importStrategy(text: string, syntax: SourceFile): Edit[] {
  const br = lineBreakOf(text);
  const lines = lackingImports(syntax)
    .map((name) => `import ${name}`)
    .join(br);
  if (!lines) return [];
  const last = syntax.statements.findLast(({ type }) => type === 'import' || type === 'job');
  if (!last) return [insert(0, lines + br + br)];
  return [insert(lineEnd(text, last.end), br.repeat(last.type === 'job' ? 2 : 1) + lines)];
}
