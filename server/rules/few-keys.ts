import { hashKeys, keyBysOf, spreadKeys } from '../sources/sluice/compile/keys.ts';
import { optionNode, type StepCall } from '../sources/sluice/compile/program.ts';
import type { TextReport } from '../sources/sluice/compile/textReport.ts';
import type { JobVertex } from '../flink/jobGraph.ts';
import { code, count, grouped, listed, nameOf } from '../text/wording.ts';
import { maxParallelismAt, nearestParallelisms, rescaleTask } from '../fixes/parallelismInText.ts';
import { hasKnownKeyGroups, spanOf, type PlannedText, type TextRule } from '../sources/sluice/textRule.ts';

const OVERLOAD = 1.5;
/** Bounds the search for a better parallelism, each step of which spreads every key. */
const SEARCH_STEPS = 2_000_000;

const times = (keys: number, mean: number) => `${Number((keys / mean).toFixed(1))} times the mean`;

function ofKeys(context: PlannedText, vertex: JobVertex, keyBys: StepCall[]): Omit<TextReport, 'span'> | undefined {
  const hashes = hashKeys(keyBys);
  const loadAt = (parallelism: number) => {
    const spread = spreadKeys(hashes, parallelism, maxParallelismAt(vertex, parallelism));
    const most = spread.reduce((largest, [, keys]) => Math.max(largest, keys.length), 0);
    const idle = parallelism - spread.length;
    return { spread, most, idle, isEven: !idle && most < (OVERLOAD * hashes.size) / parallelism };
  };
  const { parallelism, head } = vertex;
  const { spread, most, idle, isEven } = loadAt(parallelism);
  if (isEven || !hashes.size) return undefined;

  const mean = hashes.size / parallelism;
  const faults = [
    ...(idle ? [`${grouped(idle)} of its ${grouped(parallelism)} subtasks idle`] : []),
    ...(most > 1 && most >= OVERLOAD * mean ? [`one subtask with ${grouped(most)} keys, ${times(most, mean)}`] : []),
  ];
  const owners = spread.map(([subtask, keys]) => `#${subtask} gets ${listed(keys.map(code), 'and', 5)}`);
  const widest = Math.min(hashes.size, vertex.maxParallelism, Math.ceil(SEARCH_STEPS / hashes.size));
  return {
    message: `The ${count(hashes.size, 'key')} of ${nameOf(head.operator)} ${hashes.size === 1 ? 'leaves' : 'leave'} ${listed(faults)}: ${owners.slice(0, 12).join('; ')}${owners.length > 12 ? '; …' : ''}. Use a parallelism that spreads them, or a key with more values.`,
    fixes: () =>
      rescaleTask(
        context,
        vertex,
        nearestParallelisms(parallelism, widest, (other) => loadAt(other).isEven),
      ),
  };
}

/** Whether hashing `keys` unknown keys more likely than not leaves a subtask idle or overloaded. */
function isLikelyUneven(keys: number, parallelism: number): boolean {
  const mean = keys / parallelism;
  if (parallelism === 1 || mean > 500) return false;
  // One subtask's load is binomial. The subtasks are taken as independent.
  let chance = Math.exp(keys * Math.log1p(-1 / parallelism));
  let acceptable = 0;
  for (let load = 1; load < OVERLOAD * mean; load++) {
    chance *= (keys - load + 1) / load / (parallelism - 1);
    acceptable += chance;
  }
  return acceptable ** parallelism < 0.5;
}

function ofCardinality(context: PlannedText, vertex: JobVertex, keys: number): Omit<TextReport, 'span'> | undefined {
  const { parallelism, head } = vertex;
  if (!isLikelyUneven(keys, parallelism)) return undefined;
  const [most, mean] = [Math.ceil(keys / parallelism), keys / parallelism];
  const certain =
    keys < parallelism
      ? `at least ${grouped(parallelism - keys)} stay idle`
      : most >= OVERLOAD * mean && `one gets at least ${most}, ${times(most, mean)}`;
  return {
    severity: certain ? undefined : 'info',
    message: `With ${count(keys, 'key')} for the ${grouped(parallelism)} subtasks of ${nameOf(head.operator)}, ${certain || `one will probably be idle or get ${OVERLOAD} times the mean`}. Lower the parallelism, or list the \`keys\` to see where each goes.`,
    fixes: () =>
      rescaleTask(
        context,
        vertex,
        nearestParallelisms(parallelism, parallelism, (other) => !isLikelyUneven(keys, other)),
      ),
  };
}

export const fewKeys: TextRule = {
  code: 'few-keys',
  severity: 'warning',
  summary: 'Too few keys leave subtasks idle or overloaded.',
  explanation: `A key never spans subtasks, and Flink places it by its hash, not in turn. With \`keys\`, Sluice hashes them
exactly as Flink does and shows each subtask's; the finding appears when one is idle or has 1.5 times the mean. With
\`cardinality\` alone it is a warning when that is certain, and info when it is more likely than not.`,
  example: `config { parallelism.default: 4 }

source orders (kafka)
  |> keyBy(region, keys: ["EU", "US", "APAC", "LATAM"])
  |> reduce total
  |> sink out (discard)`,

  *checkText(context) {
    const { program, plan } = context;
    for (const vertex of plan.jobGraph.vertices) {
      const keyBys = [...new Set(vertex.head.inEdges.flatMap((edge) => keyBysOf(program, edge)))];
      const listing = hasKnownKeyGroups(plan, vertex) ? keyBys.find(({ options }) => options.keys?.length) : undefined;
      const counting = keyBys
        .filter(({ options }) => options.cardinality)
        .sort((a, b) => b.options.cardinality! - a.options.cardinality!)[0];
      if (vertex.parallelismSetBy === 'adaptiveBound') continue;
      const report = listing
        ? ofKeys(context, vertex, keyBys)
        : counting && ofCardinality(context, vertex, counting.options.cardinality!);
      if (!report) continue;
      const { key } = listing ? optionNode(listing.node, 'keys')! : optionNode(counting!.node, 'cardinality')!;
      const message = `${nameOf(vertex.head.operator)} has parallelism ${grouped(vertex.parallelism)}`;
      yield { ...report, span: key, related: [{ span: spanOf(program, vertex.head), message }] };
    }
  },
};
