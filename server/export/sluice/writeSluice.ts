/** Writes a real job as a `.sluice` file, leaving out what the language would give by itself. */
import { NAME } from '../../../grammar/tokens.ts';
import { analyzeText } from '../../sources/sluice/analyzeText.ts';
import { MAX_TEXT_LENGTH } from '../../sources/sluice/source.ts';
import { EXCHANGE_STEP } from '../../explain/chains.ts';
import { grouped } from '../../text/wording.ts';
import { heading, quoted, stringList, WIDTH, withOptions } from './heading.ts';
import {
  ImportError,
  type ImportedEdge,
  type ImportedJob,
  type ImportedOperator,
} from '../../sources/real/importedJob.ts';
import { nameByDescription, uniqueNames } from '../../sources/real/operatorNames.ts';
import { intoPipelines } from '../../sources/real/order.ts';
import { overlaid } from '../../sources/real/settings.ts';
import { chooseSteps, type Step } from '../../sources/real/steps.ts';
import { maskedConfig, withoutSecrets } from '../../sources/real/withoutSecrets.ts';

const WHOLE_NAME = new RegExp(`^${NAME.source}$`, 'u');
const STATEFUL_KINDS = new Set(['reduce', 'window', 'windowAll', 'async']);

function commonestParallelism(operators: ImportedOperator[]): number | undefined {
  const uses = new Map<number, number>();
  for (const { parallelism } of operators) if (parallelism) uses.set(parallelism, (uses.get(parallelism) ?? 0) + 1);
  return [...uses].sort(([a, usesOfA], [b, usesOfB]) => usesOfB - usesOfA || b - a)[0]?.[0];
}

function remarkOn({ operator: { name, description }, details }: Step): string | undefined {
  if (!description || description === name || /^(?:Trigger)?Window\(/.test(description)) return undefined;
  if (details.length && nameByDescription(description) === name) return undefined;
  const characters = [...description.slice(0, 2 * WIDTH).replace(/^\[\d+\]:/, '')];
  const text = characters.length > WIDTH - 10 ? `${characters.slice(0, WIDTH - 11).join('')}…` : characters.join('');
  // In quotes where it would be read as an instruction.
  return `// ${text
    .replace(/[\p{Cc}\s]+/gu, ' ')
    .replace(/^ ?(sluice-.*)/, '"$1"')
    .trim()}`.trim();
}

class Writer {
  readonly pipelines: Step[][];
  private readonly names: Map<ImportedOperator, string>;
  private readonly config: Record<string, string>;
  private readonly isBatch: boolean;
  /** In batch, the adaptive scheduler would decide anew whatever a job graph shows and the file does not state. */
  private readonly statesAll: boolean;

  constructor(private readonly job: ImportedJob) {
    // A jar that sets no default leaves it to the cluster.
    const parallelism = job.format === 'jar' ? undefined : commonestParallelism(job.operators);
    this.config = { ...(parallelism && { 'parallelism.default': String(parallelism) }), ...job.config };
    this.isBatch = this.config['execution.runtime-mode']?.toUpperCase() === 'BATCH';
    this.statesAll = this.isBatch && job.format.startsWith('rest');
    const steps = chooseSteps(job.operators, this.isBatch);
    this.pipelines = intoPipelines([...steps.keys()]).map((run) => run.map((operator) => steps.get(operator)!));
    const written = this.pipelines.flat();
    const names = uniqueNames(written);
    this.names = new Map(written.map(({ operator }, index) => [operator, names[index]!]));
  }

  text(overrides: Record<string, string> = {}): string {
    return `${[...heading(this.job, overlaid(this.config, overrides)), ...this.pipelines.map((run) => this.pipeline(run))].join('\n\n')}\n`;
  }

  private parallelismOf({ parallelism }: ImportedOperator): number {
    return parallelism ?? Number(this.config['parallelism.default'] ?? 1);
  }

  private exchange(edge: ImportedEdge, { operator, kind }: Step): string | undefined {
    const { partitioner, keyFields = [], exchange } = edge;
    const implicit = this.parallelismOf(edge.from) === this.parallelismOf(operator) ? 'FORWARD' : 'REBALANCE';
    const isStated = edge.explicit ?? (this.statesAll && partitioner === 'FORWARD' && operator.id !== undefined);
    if (kind === 'windowAll' || (partitioner === implicit && !isStated && !exchange)) return undefined;
    const fields = keyFields.every((field) => WHOLE_NAME.test(field)) ? keyFields : [];
    const details = exchange ? [...fields, `exchange: ${exchange}`] : fields;
    const step = EXCHANGE_STEP[partitioner];
    return details.length ? `${step}${partitioner === 'HASH' ? '' : ' '}(${details.join(', ')})` : step;
  }

  private reference({ from, sideOutput }: ImportedEdge): string {
    const tag = sideOutput?.replace(/[^\p{L}\p{N}_]+/gu, '_').replace(/^(?=\p{N}|$)/u, '_');
    return this.names.get(from)! + (tag === undefined ? '' : `.${tag}`);
  }

  /** The stream of one input, then the exchange that all its edges share, if any. */
  private input(edges: ImportedEdge[], step: Step): string[] {
    const exchanges = edges.map((edge) => this.exchange(edge, step));
    const needsKey = step.kind === 'reduce' || step.kind === 'window';
    const isShared = needsKey || exchanges.every((exchange) => exchange === exchanges[0]);
    const members = edges.map((edge, index) =>
      [this.reference(edge), ...(isShared ? [] : [exchanges[index] ?? []].flat())].join(' |> '),
    );
    return [
      edges.length > 1 ? joined('union', members) : members[0]!,
      ...(isShared ? [exchanges[0] ?? []].flat() : []),
    ];
  }

  private options(step: Step, indent: string): string[] {
    const { operator, kind, label, details, stateful } = step;
    const { edges, parallelism, maxParallelism, observedMaxParallelism, observedState, slotSharingGroup } = operator;
    const usual =
      kind === 'watermarks' ? this.parallelismOf(edges[0]!.from) : Number(this.config['parallelism.default'] ?? 1);
    const groups = new Set(edges.map(({ from }) => from.slotSharingGroup));
    const inherited = groups.size === 1 ? [...groups][0] : 'default';
    const isNonParallel = details.includes('nonParallel: true');
    const isFixed = kind === 'windowAll' || (isNonParallel && kind !== 'source');
    const isConfigured = String(observedMaxParallelism) === this.config['pipeline.max-parallelism'];
    const ifSet = (text: string | undefined) => (text === undefined ? undefined : quoted(text));
    const isStated = this.statesAll || operator.hasOwnParallelism;
    const values = {
      label: label === this.names.get(operator) ? undefined : quoted(label),
      parallelism: isFixed || isNonParallel || (parallelism === usual && !isStated) ? undefined : parallelism,
      maxParallelism: isFixed ? undefined : maxParallelism,
      slotSharingGroup: slotSharingGroup === inherited ? undefined : ifSet(slotSharingGroup),
      coLocationGroup: ifSet(operator.coLocationGroup),
      chaining: operator.chaining,
      stateful: stateful && (STATEFUL_KINDS.has(kind) || step.committer) ? undefined : stateful,
      uid: ifSet(operator.uid),
      uidHash: ifSet(operator.uidHash),
      observedMaxParallelism: isFixed || isConfigured ? undefined : observedMaxParallelism,
      id: ifSet(operator.id),
      observedState: stateful === false ? undefined : observedState && stringList(observedState, indent),
    };
    return details.concat(
      Object.entries(values).flatMap(([key, value]) => (value === undefined ? [] : `${key}: ${value}`)),
    );
  }

  private pipeline(run: Step[]): string {
    const lines: string[] = [];
    for (const step of run) {
      const inputs = step.inputs.map((edges) => this.input(edges, step));
      const [start, ...exchanges] =
        inputs.length > 1
          ? [
              joined(
                'connect',
                inputs.map((input) => input.join(' |> ')),
              ),
            ]
          : (inputs[0] ?? []);
      if (start !== undefined && !lines.length) lines.push(start);
      for (const exchange of exchanges) lines.push(`  |> ${exchange}`);
      const indent = start === undefined ? '' : '  ';
      const remark = remarkOn(step);
      if (remark) lines.push(indent + remark);
      const begins = `${indent && '|> '}${step.kind} ${this.names.get(step.operator)}`;
      lines.push(indent + withOptions(begins, this.options(step, indent), indent));
    }
    return lines.join('\n');
  }
}

function joined(kind: 'union' | 'connect', members: string[]): string {
  const line = `${kind}(${members.join(', ')})`;
  if (line.length <= WIDTH) return line;
  return `${kind}(\n${members.map((member) => `  ${member.replaceAll('\n', '\n  ')},\n`).join('')})`;
}

/** A jar gives every id. Those that the file computes by itself are dropped, so that they follow its edits. */
function withoutComputedIds(job: ImportedJob): ImportedJob {
  const copy = structuredClone(job);
  const real = new Map(copy.operators.map((operator) => [operator, operator.id]));
  for (const operator of copy.operators) operator.id = undefined;
  const writer = new Writer(copy);
  const computed = analyzeText(writer.text(), { rules: [] }).plan?.jobGraph.operatorIds ?? [];
  const written = writer.pipelines.flatMap((run) =>
    run.flatMap((step) => [step.operator, step.committer ?? []].flat()),
  );
  written.forEach((operator, index) => {
    if (real.get(operator) !== computed[index]) operator.id = real.get(operator);
  });
  return copy;
}

/** `overrides` change the job as an edit of the file's `config` would. */
export function writeSluice(real: ImportedJob, overrides: Record<string, string> = {}): string {
  const job = withoutSecrets(real);
  const text = new Writer(job.format === 'jar' ? withoutComputedIds(job) : job).text(maskedConfig(overrides));
  if (text.length > MAX_TEXT_LENGTH)
    throw new ImportError(
      `As a file it would have more than ${grouped(MAX_TEXT_LENGTH)} characters, which is Sluice's limit.`,
    );
  return text;
}
