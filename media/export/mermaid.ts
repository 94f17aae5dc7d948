import { taskOf } from '../../server/flink/plan.ts';
import type { JobEdge } from '../../server/flink/jobGraph.ts';
import type { StreamEdge, StreamNode } from '../../server/flink/streamGraph.ts';
import { printable } from '../drawing/Text.tsx';
import { edgeLabel, parallelismLabel, taskNumber, withoutBackticks } from '../words/labels.ts';
import type { Model } from '../model/model.ts';
import { notesOn } from '../words/notes.ts';

/**
 * Whatever Mermaid could read as syntax, Markdown, HTML, maths or an icon becomes an entity code. That includes the start of
 * a numbered list or of a link, and `direction LR`, which it finds anywhere in a line.
 */
function quoted(text: string): string {
  const escaped = printable(text).replace(
    /[^\p{L}\p{N} .,:×≤·]|:(?! )|(?<=^ *\d+|www)\.|(?<=direction) /gu,
    (character) => `#${character.codePointAt(0)};`,
  );
  return `"${escaped.trim() || '#32;'}"`;
}

/** A flowchart of the operators: by themselves, or inside their tasks. */
export function toMermaid(model: Model, layer: 'operators' | 'tasks', warnings: string[]): string {
  const { streamGraph, jobGraph } = model.plan;
  const jobEdges = new Map<StreamEdge, JobEdge>(jobGraph.edges.map((edge) => [edge.streamEdge, edge]));
  const box = ({ index, operator }: StreamNode, remark = '') => `op${index}[${quoted(operator.name + remark)}]`;
  const boxes =
    layer === 'operators'
      ? streamGraph.nodes.map((node) => box(node, ` ${parallelismLabel(taskOf(model.plan, node))}`))
      : jobGraph.vertices.flatMap((vertex) => [
          `subgraph task${vertex.index}[${quoted(`Task ${taskNumber(vertex)} · ${parallelismLabel(vertex)}`)}]`,
          ...vertex.operators.map((node) => `  ${box(node)}`),
          'end',
        ]);
  const arrows = streamGraph.edges.map((edge) => {
    const jobEdge = jobEdges.get(edge);
    const type = jobEdge?.result.type ?? 'pipelined';
    const arrow = !jobEdge ? '==>' : type === 'pipelined' ? '-->' : '-.->';
    const label = edgeLabel(edge, jobEdge) + (type === 'pipelined' ? '' : `, ${type}`);
    const isPlain = !jobEdge && edge.sideOutput === undefined;
    return `op${edge.source.index} ${arrow}${isPlain ? '' : `|${quoted(label)}|`} op${edge.target.index}`;
  });
  const verdict = model.answer;
  const notes = [
    ...warnings,
    ...(['error', 'warning'].includes(verdict.tone) ? [verdict.text] : []),
    ...notesOn(model),
  ].map((note, place) => `note${place}>${quoted(withoutBackticks(note))}]`);
  return `flowchart TD\n${[...boxes, ...arrows, ...notes].map((line) => `  ${line}\n`).join('')}`;
}
