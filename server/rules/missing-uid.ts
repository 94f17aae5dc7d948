import type { Fix } from '../../grammar/syntax.ts';
import { stepOf } from '../sources/sluice/compile/program.ts';
import { hasEnumerator } from '../flink/restore.ts';
import type { StreamNode } from '../flink/streamGraph.ts';
import { isFromSql } from '../restore/sight.ts';
import { isKeyed } from '../restore/reception.ts';
import { verdictsOf } from '../restore/verdicts.ts';
import { silencer } from '../sources/sluice/suppressions.ts';
import { listed, nameOf, sentence } from '../text/wording.ts';
import { setOnOperators } from './restoreFindings.ts';
import { isFromPlan } from '../job/job.ts';
import { spanOf, type TextRule, type TextContext } from '../sources/sluice/textRule.ts';
import { rejectionsOf } from '../findings/rule.ts';

function addUids(context: TextContext, nodes: StreamNode[]) {
  const taken = new Set(context.plan.streamGraph.nodes.map(({ operator }) => operator.uid));
  const numbers = new Map<string, number>();
  return nodes
    .filter(({ operator }) => operator.role !== 'committer')
    .map((node) => {
      const base = node.operator.handle.trim() || node.operator.kind;
      let uid = base;
      while (taken.has(uid)) uid = `${base}-${numbers.set(base, (numbers.get(base) ?? 1) + 1).get(base)}`;
      taken.add(uid);
      return { node, option: 'uid', value: JSON.stringify(uid) };
    });
}

/** The savepoint to keep is the baseline's, or else one of the job as it stands. */
function keepIds(context: TextContext, nodes: StreamNode[]) {
  const { baseline, plan } = context;
  const trial = baseline?.complete && context.complete ? verdictsOf(baseline, context).trial : undefined;
  return nodes.flatMap((node) => {
    const before = trial?.oldOf[node.index];
    const id = (before && trial.old.ids.known[before.index]) ?? plan.jobGraph.operatorIds[node.index]!;
    return node.operator.uidHash || (trial && !before) ? [] : { node, option: 'uidHash', value: `"${id}"` };
  });
}

function fixesFor(context: TextContext): Fix[] {
  const { program, plan } = context;
  // A uid changes the generated ids downstream, so whatever may keep state needs one as well.
  const steps = new Set(
    plan.streamGraph.nodes
      .filter(
        (node) => node.operator.stateful && node.operator.uid === undefined && !isFromSql(context.job, node.operator),
      )
      .map((node) => stepOf(program, node.transformation)),
  );
  const nodes = plan.streamGraph.nodes.filter(
    (node) => steps.has(stepOf(program, node.transformation)) && node.operator.role !== 'tagger',
  );
  const movable = nodes.filter((node) => !hasEnumerator(node));
  const hashes = keepIds(context, movable);
  const keeping: Fix = {
    title: `Add uids and keep the old ids (uidHash)${movable.length < nodes.length ? ', leaving sources as they are' : ''}`,
    edits: setOnOperators(context, [...addUids(context, movable), ...hashes]),
  };
  const fresh: Fix = {
    title: 'Add uids (changes the ids, so existing savepoints no longer restore)',
    edits: setOnOperators(context, addUids(context, nodes)),
  };
  if (!hashes.length) return [fresh];
  // With a baseline there may be a savepoint, so the preferred fix is the one that cannot harm it.
  return context.baseline ? [keeping, fresh] : [fresh, keeping];
}

function whoKeepsState(nodes: StreamNode[]): string {
  const namesWith = (stateful: true | 'unknown') =>
    nodes
      .filter(({ operator }) => operator.stateful === stateful)
      .map(({ operator }, index) => (index < 6 ? nameOf(operator) : ''));
  const [sure, unsure] = [namesWith(true), namesWith('unknown')];
  if (!sure.length) return `${listed(unsure)} may keep state`;
  return `${listed(sure)} ${sure.length > 1 ? 'keep' : 'keeps'} state${unsure.length ? `, as ${listed(unsure)} may,` : ''}`;
}

export const missingUid: TextRule = {
  code: 'missing-uid',
  severity: 'info',
  summary: 'Operators of a streaming job that keep state, or may, have no uid.',
  explanation: `Without a \`uid\`, an operator's id comes from the shape of the job. Adding a step or breaking a chain then changes
it, and the savepoint no longer restores. Adding a uid changes the id too, so for a job that is already running, choose
the fix that also writes the old ids as \`uidHash\`. That fix leaves sources alone, because Flink does not restore a
source's enumerator by \`uidHash\`; in a job that has a \`uidHash\`, sources are not reported. Nor are the operators of a
SQL query, to which no program can give a uid.`,
  example: `source orders (kafka)
  |> keyBy(customer)
  |> reduce total
  |> sink out (discard)`,

  *checkText(context) {
    const { program, plan } = context;
    const { mode, nodes } = plan.streamGraph;
    if (mode !== 'streaming' || isFromPlan(plan.job) || rejectionsOf(context, 'uidRequired').length) return;
    const keepsOldIds = nodes.some(({ operator }) => operator.uidHash);
    // Otherwise a comment on the first operator would hide all the others.
    const { isSilenced } = silencer(context.text, context.syntax, ['missing-uid'], (offset) => offset);
    const lacking = nodes.filter((node) => {
      const { stateful, uid, role } = node.operator;
      const isWithWriter = role === 'committer' && node.inEdges[0]!.source.operator.stateful === true;
      if (!stateful || uid !== undefined || isWithWriter || (keepsOldIds && hasEnumerator(node))) return false;
      const place = { ...spanOf(program, node), uri: '' };
      return (
        !isFromSql(context.job, node.operator) &&
        !isSilenced({ code: 'missing-uid', severity: 'info', message: '', place })
      );
    });
    // Most functions without a key keep nothing, so in a written file they alone are not worth a finding.
    const first = lacking.find((node) => node.operator.stateful === true || isKeyed(node) || plan.job.imported);
    if (!first) return;
    const others = lacking.filter((node) => node !== first);
    yield {
      message: `${sentence(whoKeepsState(lacking))} but ${others.length ? 'have no uid, so their ids come' : 'has no uid, so its id comes'} from the shape of the job. Adding a step or breaking a chain can then stop a savepoint from restoring. Add uids before the job first runs.`,
      span: spanOf(program, first),
      related: others
        .slice(0, 10)
        .map((node) => ({ span: spanOf(program, node), message: `${nameOf(node.operator)} has no uid` })),
      fixes: () => fixesFor(context),
    };
  },
};
