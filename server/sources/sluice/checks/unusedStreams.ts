/** What nothing reads never reaches Flink's graphs, and a `connect` makes no transformation, so only the text shows these. */
import { STEPS } from '../../../../grammar/catalogue.ts';
import type { Fix } from '../../../../grammar/syntax.ts';
import { code } from '../../../text/wording.ts';
import { placeOf, type Call } from '../compile/program.ts';
import type { TextReport } from '../compile/textReport.ts';
import { removeStatement, removeStep } from '../edits/edits.ts';
import type { PlannedText } from '../compile/plannedText.ts';

const categoryOf = (call: Call) => (call.type === 'step' ? STEPS[call.kind].category : 'exchange');

function fixesFor({ text, syntax, program }: PlannedText, { node, output }: Call): Fix[] {
  const statement = syntax.statements.find((candidate) => candidate.start <= node.start && node.end <= candidate.end);
  const isReadByName = node.type !== 'reference' && node.name && program.definitions.get(node.name.text)?.uses.length;
  if (statement?.type !== 'pipeline' || statement.elements.at(-1) !== node || isReadByName) return [];
  const { elements } = statement;
  const isAlone =
    elements.length === 1
      ? node.type !== 'join'
      : elements.length === 2 && elements[0]?.type === 'reference' && node.type === 'step';
  const removal = isAlone ? removeStatement(text, statement) : node.type === 'step' ? removeStep(text, node) : [];
  const sink = [{ start: node.end, end: node.end, text: ' |> sink (discard)' }];
  return [
    ...(removal.length ? [{ title: 'Remove it', edits: removal }] : []),
    ...(output.type === 'stream' ? [{ title: 'Pipe it into a sink', edits: sink }] : []),
  ];
}

export function* unusedStreams(context: PlannedText): Generator<TextReport> {
  const { program, plan, complete } = context;
  if (!complete || !plan.summary.operators) return;
  const read = new Set<Call>();
  for (const { inputs } of program.calls) for (const input of inputs) read.add(input);
  // By exchange or join: the source or operator that its first input comes from.
  const origins = new Map<Call, Call>();
  for (const call of program.calls) {
    const category = categoryOf(call);
    const [input = call] = call.inputs;
    const origin = category === 'exchange' ? (origins.get(input) ?? input) : call;
    if (origin !== call) origins.set(call, origin);
    if (read.has(call) || category === 'operator' || category === 'sink') continue;
    const isDropped =
      origin.type === 'step' && origin.transformations.every((index) => !plan.streamGraph.nodeOf[index]);
    // A source that was seen in a real job is in that job, although nothing reads it.
    if (category === 'source' && !isDropped) continue;
    const quoted = (about: Call) => code(context.text.slice(placeOf(about).start, placeOf(about).end));
    yield {
      message: `Nothing reads ${quoted(call)}, so Flink leaves it out of the job${isDropped && origin !== call ? `, and ${quoted(origin)} with it` : ''}. Pipe it into an operator or a sink, or remove it.`,
      span: placeOf(call),
      fixes: () => fixesFor(context, call),
    };
  }
}
