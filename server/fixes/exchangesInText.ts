/** TRANSITION: use exchanges.ts. */
import type { Edit } from '../../grammar/syntax.ts';
import { membersOf, stepOf, type Call } from '../sources/sluice/compile/program.ts';
import { insertStepBefore } from '../sources/sluice/edits.ts';
import type { StreamEdge, StreamNode } from '../flink/streamGraph.ts';
import type { PlannedText } from '../sources/sluice/textRule.ts';

/** Unset where the edge cannot be given an exchange of its own. */
export function writeExchange({ text, program }: PlannedText, edge: StreamEdge, exchange: string): Edit[] | undefined {
  const { role } = edge.target.operator;
  if (role === 'committer' || role === 'tagger') return undefined;
  const step = stepOf(program, edge.target.transformation);
  const input: Call | undefined = step.inputs[0];
  if (!input || membersOf(input).length < 2) return insertStepBefore(text, step.node, exchange);
  // No exchange but `keyBy` can follow a `connect`, so it goes on the one input.
  if (input.type !== 'join') return undefined;
  const member = input.node.inputs[edge.input - (input.inputs.length - input.node.inputs.length)];
  if (!member) return insertStepBefore(text, input.node, exchange);
  return [{ start: member.end, end: member.end, text: ` |> ${exchange}` }];
}

const CHANGE_DATA_CAPTURE =
  /debezium|binlog|changelog|(?<![a-z])cdc(?![a-z])|upsert|(?:MySql|Postgres|Oracle|SqlServer|Db2|MongoDB|TiDB)(?:Incremental)?Source/i;

/** The operators whose output is, by the words of a source before them, a database's changes in their order. */
export function findChangelogs({ program, plan }: PlannedText): Set<StreamNode> {
  const changelogs = new Set<StreamNode>();
  for (const node of plan.streamGraph.nodes) {
    const step = stepOf(program, node.transformation);
    const words = node.inEdges.length
      ? []
      : [node.operator.name, step.node.java?.code, ...(step.options.observedState ?? [])];
    if (CHANGE_DATA_CAPTURE.test(words.join(' ')) || node.inEdges.some(({ source }) => changelogs.has(source)))
      changelogs.add(node);
  }
  return changelogs;
}
