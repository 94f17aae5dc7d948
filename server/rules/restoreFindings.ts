/** Turns the restore check's verdicts into findings: one for each edit, however many operators it affects. */
import type { Edit, Fix, Span } from '../../grammar/syntax.ts';
import { optionNode, stepOf } from '../sources/sluice/compile/program.ts';
import { setConfig } from '../sources/sluice/configEdits.ts';
import { setOptions } from '../sources/sluice/edits.ts';
import type { TextReport } from '../sources/sluice/compile/textReport.ts';
import type { Verdict } from '../flink/restoreReport.ts';
import type { StreamNode } from '../flink/streamGraph.ts';
import { IGNORE_UNCLAIMED } from '../restore/advice.ts';
import { operatorChanges } from '../restore/changes.ts';
import { named } from '../restore/counterparts.ts';
import type { Place } from '../restore/idChanges.ts';
import type { Remedy, Trial as AnyTrial } from '../restore/judgement.ts';
import { verdictsOf, type Row } from '../restore/verdicts.ts';
import { listed } from '../text/wording.ts';
import { spanOf, type PlannedText, type TextContext } from '../sources/sluice/textRule.ts';

// TRANSITION: goes with this file.
type Trial = AnyTrial & { next: PlannedText };

const DEFAULTS = { parallelism: 'parallelism.default', maxParallelism: 'pipeline.max-parallelism' } as const;

const optionFor = ({ operator }: StreamNode, option: string) =>
  option === 'uidHash' && operator.role === 'committer' ? 'committerUidHash' : option;

/** The entry of the config that an option's value comes from, if the edit was made there. */
function editedEntry({ old, next }: Trial, { node, option }: Place) {
  if (option !== 'parallelism' && option !== 'maxParallelism') return undefined;
  const isOverridden = option === 'parallelism' && next.plan.jobGraph.vertexOf[node.index]!.parallelismSetBy;
  if (!isOverridden && optionNode(stepOf(next.program, node.transformation).node, option)) return undefined;
  const key = isOverridden ? 'pipeline.jobvertex-parallelism-overrides' : DEFAULTS[option];
  const isEdited = JSON.stringify(old.plan.job.config[key]) !== JSON.stringify(next.plan.job.config[key]);
  return isEdited ? next.program.configSources[key]?.entry : undefined;
}

function spanFor(trial: Trial, place: Place): Span {
  const entry = editedEntry(trial, place);
  if (entry) return { start: entry.keySpan.start, end: entry.valueSpan.end };
  return spanOf(trial.next.program, place.node, place.option && optionFor(place.node, place.option));
}

/** A sink's two operators share a step, so the options of a step are set together. */
export function setOnOperators(
  { text, program }: PlannedText,
  changes: { node: StreamNode; option: string; value: string }[],
): Edit[] {
  const byStep = new Map<Parameters<typeof setOptions>[1], Record<string, string>>();
  for (const { node, option, value } of changes) {
    const step = stepOf(program, node.transformation).node;
    if (node.operator.role !== 'tagger') byStep.set(step, { ...byStep.get(step), [optionFor(node, option)]: value });
  }
  return [...byStep].flatMap(([step, values]) => setOptions(text, step, values));
}

const TITLES: Record<Remedy['type'], (value: string) => string> = {
  uidHash: () => 'Keep the old ids (uidHash)',
  uid: (value) => `Go back to uid: ${value}`,
  maxParallelism: (value) => `Set maxParallelism to ${value}`,
  parallelism: (value) => `Set parallelism to ${value}`,
};

function fixFor(trial: Trial, remedies: Remedy[]): Fix {
  const { next } = trial;
  const [first] = remedies as [Remedy];
  const entry = editedEntry(trial, { node: first.node, option: first.type });
  const changes = remedies.flatMap(({ type, node, value }) => {
    // Otherwise the new parallelism would split the task.
    const nodes = type === 'parallelism' ? next.plan.jobGraph.vertexOf[node.index]!.operators : [node];
    return nodes.map((each) => ({ node: each, option: type, value }));
  });
  const isOneValue = entry && remedies.every(({ type, value }) => type === first.type && value === first.value);
  return {
    title: TITLES[first.type](first.value),
    edits: isOneValue ? setConfig(next.text, next.syntax, { [entry.key]: first.value }) : setOnOperators(next, changes),
  };
}

function fixesFor(trial: Trial, rows: Row[], { node, option }: Place): Fix[] {
  const { next, oldOf, idEdits } = trial;
  const fixes: Fix[] = [];
  const remedies = rows.flatMap(({ remedy }) => remedy ?? []);
  if (remedies.length === rows.length) fixes.push(fixFor(trial, remedies));
  const brokeIds = option === 'parallelism' && rows.every((row) => row.node && row.place === idEdits[row.node.index]);
  if (brokeIds) {
    const value = String(oldOf[node.index]!.parallelism);
    fixes.push({ title: `Go back to parallelism ${value}`, edits: setOnOperators(next, [{ node, option, value }]) });
  }
  if (rows.every((row) => row.isUnclaimed && !row.node))
    fixes.push({
      title: 'Drop the state that no operator claims',
      edits: setConfig(next.text, next.syntax, { [IGNORE_UNCLAIMED]: 'true' }),
    });
  return fixes.filter(({ edits }) => edits.length);
}

/** The first edit that could bear on a restore. What an import never knew is not worth a finding before there is one. */
function firstEdit(trial: Trial, rows: Row[]): Place | undefined {
  const { next, idEdits } = trial;
  const edit = idEdits.find(Boolean);
  if (edit) return edit;
  const row = rows.find(({ before, node }) => !before || !node || operatorChanges(trial, before, node).length);
  return row && (row.place ?? { node: row.node ?? next.nodes[0]!, option: 'parallelism' });
}

export function* restoreFindings(context: TextContext, verdict: Verdict): Generator<TextReport> {
  const { baseline, complete, plan } = context;
  if (!baseline?.complete || !complete || !plan.streamGraph.nodes.length) return;
  const { trial: tried, rows, obstacle } = verdictsOf(baseline, context);
  const trial = { ...tried, next: { ...context, ...tried.next } };
  // A version that an import did not see is no edit.
  if (verdict === 'unknown' && !obstacle && trial.otherRelease && baseline.job.release && context.job.release) {
    const header = context.program.header?.node;
    const span =
      (header && (optionNode(header, 'flink') ?? header.keyword)) ?? spanOf(context.program, trial.next.nodes[0]!);
    yield { message: `${trial.otherRelease} Try the restore first.`, span };
  }
  const affected = obstacle ? [] : rows.filter((row) => row.verdict === verdict && row.cause);
  const fallback = affected.length && verdict === 'unknown' ? firstEdit(trial, rows) : undefined;

  const groups = new Map<number, { place: Place; span: Span; rows: Row[] }>();
  for (const row of affected) {
    const place = row.place ?? fallback;
    if (!place) continue;
    const span = spanFor(trial, place);
    if (!groups.has(span.start)) groups.set(span.start, { place, span, rows: [] });
    groups.get(span.start)!.rows.push(row);
  }
  for (const { place, span, rows: group } of groups.values()) {
    const [first, ...others] = group as [Row, ...Row[]];
    const alike = others.filter((row) => row.cause !== first.cause && (row.before ?? row.node)!.operator.stateful);
    const more = alike.length
      ? ` It also affects ${listed(alike.map((row) => named((row.node ?? row.before)!)))}.`
      : '';
    yield {
      message: `${first.cause}${more} ${first.wayOut}`,
      span,
      related: group
        .slice(0, 10)
        .flatMap(({ node }) =>
          node && node !== place.node && node.operator.stateful
            ? { span: spanOf(context.program, node), message: `${named(node)} is affected` }
            : [],
        ),
      fixes: () => fixesFor(trial, group, place),
    };
  }
}
