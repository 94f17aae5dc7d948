/** Flink's own answer about a job, held against the prediction. */
import type { TextAnalysis } from '../sources/sluice/analyzeText.ts';
import { runsAdaptiveBatch } from '../flink/cluster.ts';
import { planJob, type Plan } from '../flink/plan.ts';
import { VERSIONS } from '../job/versions.ts';
import { code, count, grouped, listed } from '../text/wording.ts';
import { tasksJson } from '../export/planJson.ts';
import { isChain, stepBody } from '../sources/sluice/compile/bodies.ts';
import type { FlinkAnswer, FlinkPlan, FlinkTask } from './answer.ts';
import { reasonsMatching } from './sameReason.ts';

export interface Difference {
  what: string;
  flink: string;
  sluice: string;
}

export interface Verdict {
  /** `null`: nothing differs, but no task was compared. */
  agrees: boolean | null;
  differences: Difference[];
  /** What Sluice shows of the job and Flink's answer cannot confirm. Each completes "Not compared: ". */
  notCompared: string[];
}

const COUNTS = {
  operators: 'operators',
  tasks: 'tasks',
  subtasks: 'subtasks',
  regions: 'regions',
  slots: 'shared slots',
  largestRegionSlots: 'slots of the largest region',
} as const;

/** What import saw in another program is no prediction about this file's calls. */
function predicted(plan: Plan): Plan {
  const transformations = plan.job.transformations.map((transformation) =>
    transformation.type === 'operator'
      ? { ...transformation, id: undefined, observedMaxParallelism: undefined }
      : transformation,
  );
  return planJob({ ...plan.job, origins: { ...plan.job.origins, operators: 'job' }, transformations });
}

function tasksOf(plan: Plan): FlinkTask[] {
  // Flink keeps no uid hash of a source that it chains into a task's head.
  const hashes = plan.jobGraph.vertices.map(({ operators, chainedSources }) =>
    operators.flatMap((node) => (chainedSources.includes(node) ? [] : (node.operator.uidHash?.toLowerCase() ?? []))),
  );
  return tasksJson(plan).map((task, index) => ({
    ...task,
    uidHashes: hashes[index],
  }));
}

function taskDifferences(flink: FlinkTask, sluice: FlinkTask): Difference[] {
  const about = (what: string) => `${what} of ${code(flink.name)}`;
  const inputs = (task: FlinkTask) =>
    task.inputs.map((input) => `${input.exchange} ${input.partitioner} from ${input.task}`).join(', ') || 'none';
  const aspects: [string, (task: FlinkTask) => unknown][] = [
    ['name', (task) => task.name],
    ['id', (task) => task.id],
    ['operator ids', (task) => task.operatorIds.toSorted().join(', ')],
    ['uid hashes', (task) => task.uidHashes?.toSorted().join(', ') || 'none'],
    ['inputs', inputs],
    ['parallelism', (task) => task.parallelism],
    ['max parallelism', (task) => task.maxParallelism],
  ];
  for (const [what, key] of [['slot', 'slotOf'] as const, ['region', 'regionOf'] as const]) {
    const index = flink[key].findIndex((value, at) => at < sluice[key].length && value !== sluice[key][at]);
    if (index >= 0) aspects.push([`${what} of subtask ${index}`, (task) => task[key][index]]);
  }
  return aspects.map(([what, read]) => ({
    what: about(what),
    flink: String(read(flink)),
    sluice: String(read(sluice)),
  }));
}

function planDifferences({ summary, tasks }: FlinkPlan, plan: Plan): Difference[] {
  const counts = (Object.keys(COUNTS) as (keyof typeof COUNTS)[]).map((key) => ({
    what: COUNTS[key],
    flink: String(summary[key]),
    sluice: String(plan.summary[key]),
  }));
  const own = tasksOf(plan);
  if (own.length === tasks.length)
    return [...counts, ...tasks.flatMap((task, index) => taskDifferences(task, own[index]!))];
  const only = (these: FlinkTask[], others: FlinkTask[]) => {
    const names = new Set(others.map((task) => task.name));
    return listed(these.flatMap(({ name }) => (names.has(name) ? [] : [code(name)]))) || 'none';
  };
  return [...counts, { what: 'tasks that only one has', flink: only(tasks, own), sluice: only(own, tasks) }];
}

function verdictDifferences(answer: FlinkAnswer, analysis: TextAnalysis): Difference[] {
  const errors = analysis.findings.filter(({ severity }) => severity === 'error');
  const sluice = analysis.valid ? 'accepted' : `rejected: ${errors[0]?.message ?? 'for an error that is silenced'}`;
  if (!('rejected' in answer)) return [{ what: 'verdict', flink: 'accepted', sluice }];
  if (reasonsMatching(answer.rejected, analysis).includes(true)) return [];
  return [{ what: analysis.valid ? 'verdict' : 'reason', flink: `rejected: ${answer.rejected}`, sluice }];
}

/** Among what can be compared. */
export function differencesFrom(answer: FlinkAnswer, analysis: TextAnalysis): Difference[] {
  if ('rejected' in answer || !analysis.valid) return verdictDifferences(answer, analysis);
  const plan = predicted(analysis.plan!);
  const scheduler = (adaptive: boolean) => (adaptive ? 'adaptive batch' : 'not adaptive batch');
  const found =
    'adaptive' in answer || plan.streamGraph.adaptive
      ? [{ what: 'scheduler', flink: scheduler('adaptive' in answer), sluice: scheduler(plan.streamGraph.adaptive) }]
      : planDifferences(answer, plan);
  return found.filter(({ flink, sluice }) => flink !== sluice);
}

const IMPORTED_IDS = 'the ids that the import recorded, which come from a program that Flink was not given';

/** Where the plan that the user sees is not the one that was held against Flink. */
function* ofImport(shown: Plan): Generator<string> {
  const [seen, compared] = [shown, predicted(shown)].map(tasksOf) as [FlinkTask[], FlinkTask[]];
  const differ = (read: (task: FlinkTask) => unknown) => String(seen.map(read)) !== String(compared.map(read));
  if (differ((task) => task.name)) yield 'the sources that nothing reads, which only an import keeps';
  else if (differ((task) => task.parallelism)) yield 'the parallelism that overrides give to recorded ids';
  else if (differ((task) => task.maxParallelism)) yield 'the max parallelism that the import recorded';
  if (differ((task) => task.operatorIds)) yield IMPORTED_IDS;
}

function* notCompared(answer: FlinkAnswer, analysis: TextAnalysis): Generator<string> {
  const { program, plan } = analysis;
  const { version, config } = program.job;
  if (program.problems.some((problem) => problem.code === 'unsupported-version'))
    yield `the release that the job is for, in whose place ${version} was asked`;
  if ('rejected' in answer) {
    if (reasonsMatching(answer.rejected, analysis).length > 1) yield 'the other errors, since Flink stops at its first';
    return;
  }
  if ('adaptive' in answer) return yield 'its tasks, ids, parallelism, regions and slots, which are decided as it runs';
  if (!plan) return;
  yield* ofImport(plan);
  if (plan.jobGraph.vertices.some(({ parallelismSetBy }) => parallelismSetBy === 'override'))
    yield VERSIONS[version].submitsStreamGraph
      ? `whether the parallelism overrides apply: Sluice applied them for Flink, which in ${version} ignores them for a job that \`execute()\` submits`
      : "whether the parallelism overrides apply: Sluice applied them for Flink, as a cluster's Dispatcher would";
  if (runsAdaptiveBatch(plan) || 'scheduler-mode' in config || config['jobmanager.scheduler']?.startsWith('Adaptive'))
    yield "what the configured scheduler makes of the job: the regions and slots are the default scheduler's";
  if (plan.jobGraph.edges.some(({ result }) => result.type === 'hybrid'))
    yield 'whether an exchange is hybrid or blocking';
  if (program.calls.some((call) => call.type === 'step' && (call.node.block || isChain(stepBody(call)))))
    yield 'the operators that a call chain or a sink with a block really adds, since no body is run';
}

export function verdictOn(answer: FlinkAnswer, analysis: TextAnalysis): Verdict {
  const differences = differencesFrom(answer, analysis);
  if (differences.length) return { agrees: false, differences, notCompared: [] };
  return { agrees: 'adaptive' in answer ? null : true, differences, notCompared: [...notCompared(answer, analysis)] };
}

const MOST_SHOWN = 20;

function headline(release: string, answer: FlinkAnswer, comparedIds: boolean): string {
  if ('rejected' in answer) return `Flink ${release} agrees that the job cannot run, and why: ${answer.rejected}`;
  if ('adaptive' in answer)
    return `Flink ${release} cannot confirm the prediction, beyond that this is an adaptive batch job.`;
  const { tasks, subtasks, regions, slots } = answer.summary;
  const counts = [
    count(tasks, 'task'),
    count(subtasks, 'subtask'),
    count(regions, 'region'),
    count(slots, 'shared slot'),
  ];
  return `Flink ${release} agrees: ${listed(counts)}${comparedIds ? ', with the same ids' : ''}.`;
}

/** A heading, then the differences or what was not compared. */
export function verdictText(release: string, answer: FlinkAnswer, { differences, notCompared }: Verdict): string {
  if (differences.length)
    return [
      `Flink ${release} differs from the prediction in ${count(differences.length, 'place')}.`,
      ...differences
        .slice(0, MOST_SHOWN)
        .map(({ what, flink, sluice }) => `  ${what}\n    Flink:  ${flink}\n    Sluice: ${sluice}`),
      ...(differences.length > MOST_SHOWN ? [`  and ${grouped(differences.length - MOST_SHOWN)} more`] : []),
    ].join('\n');
  const heading = headline(release, answer, !notCompared.includes(IMPORTED_IDS));
  return [heading, ...notCompared.map((what) => `  Not compared: ${what}.`)].join('\n');
}
