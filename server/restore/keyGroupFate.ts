/** Whether a task of the new job can take on the max parallelism that the savepoint records for its operators. */
import type { JobVertex } from '../flink/jobGraph.ts';
import { isMaxParallelismSet, lastToSetMaxParallelism, maxParallelismBroughtBy, type Entry } from '../flink/restore.ts';
import type { StreamNode } from '../flink/streamGraph.ts';
import { defaultMaxParallelism } from '../flink/vertexParallelism.ts';
import { grouped, listed, sentence } from '../text/wording.ts';
import { toSetMaxParallelism } from './advice.ts';
import { named, vertexIn, type Side } from './counterparts.ts';
import { endingOf, ifNotFinished, isOutlived, unlessFinished } from './finishedFate.ts';
import { doubted, type Judgement, type Trial } from './judgement.ts';
import { isKeyed } from './reception.ts';
import { isFromSql, showsUnsetMaxParallelism } from './sight.ts';

const isGuessed = ({ job }: Side, vertex: JobVertex) =>
  vertex.maxParallelismOrigin === 'derived' && !showsUnsetMaxParallelism(job);

/**
 * Whether the entries of an old task have a part for each subtask, which makes their max parallelism a limit. All of
 * them do if any operator of the task had state. A sentence says what that depends on.
 */
function hasSubtaskEntries(trial: Trial, { operators, head }: JobVertex): boolean | string {
  if (operators.some(({ operator }) => operator.stateful === true))
    return !isOutlived(trial, head) || unlessFinished(trial, head);
  if (operators.some(({ operator }) => operator.stateful))
    return 'That fails if the old task kept state, which is not known.';
  const ending = endingOf(trial, head);
  return ending?.partly ? `That fails if ${named(ending.source)} had partly finished, which is not known.` : false;
}

/** One long task can become thousands of new ones, which all ask about it. */
const limitsOf = new WeakMap<Trial['endings'], (boolean | string)[]>();

/** The least that Flink derives for a job that could later grow to this parallelism. */
const leastDerivedFor = ({ parallelism }: JobVertex) => Math.max(128, 2 ** Math.ceil(Math.log2(parallelism)));

/** Judges the operators of one task that are given an entry. */
export class TaskCheck {
  /** Whether Flink holds its parallelism against the entries, or what that depends on. */
  private readonly isLimited: boolean | string;
  private readonly isUnchanged: boolean;
  private readonly hasUnknownIds: boolean;
  /** The max parallelisms in its operators' entries. */
  private readonly recorded: Set<number>;
  private readonly isMixed: boolean;
  private last?: StreamNode;
  private newUids?: string;

  constructor(
    private readonly trial: Trial,
    private readonly vertex: JobVertex,
  ) {
    const { old, oldOf, entryOf, inDoubt, newIds } = trial;
    const { operators, head } = vertex;
    const oldTasks = (nodes: StreamNode[]) =>
      new Set(nodes.flatMap(({ index }) => (entryOf[index] ? vertexIn(old, entryOf[index].node) : [])));
    const sure = oldTasks(operators.filter(({ index }) => !inDoubt[index]));
    const known = limitsOf.get(trial.endings) ?? limitsOf.set(trial.endings, []).get(trial.endings)!;
    const limits = [...oldTasks(operators)].map((task) => {
      const limit = (known[task.index] ??= hasSubtaskEntries(trial, task));
      return limit === true && !sure.has(task) ? 'That fails if the ids were kept, which is not known.' : limit;
    });
    this.isLimited = limits.includes(true) || (limits.find(Boolean) ?? false);
    this.hasUnknownIds = operators.some(({ index }) => newIds[index] === undefined || inDoubt[index]);
    this.recorded = new Set(operators.flatMap(({ index }) => entryOf[index]?.maxParallelism ?? []));
    const brought = new Set(operators.map((node) => maxParallelismBroughtBy(node, vertex, trial)));
    // An operator whose id is in doubt may find no entry.
    if (operators.some(({ index }) => inDoubt[index])) brought.add(defaultMaxParallelism(vertex.parallelism));
    this.isMixed = brought.size > 1;
    const former = oldOf[head.index] && vertexIn(old, oldOf[head.index]!);
    this.isUnchanged =
      former !== undefined &&
      vertex.parallelism <= former.parallelism &&
      former.head === oldOf[head.index] &&
      former.head.maxParallelism === head.maxParallelism &&
      operators.every(({ index }) => oldOf[index] && vertexIn(old, oldOf[index]) === former);
  }

  judge(node: StreamNode): Judgement | undefined {
    const { trial, vertex } = this;
    const entry = trial.entryOf[node.index];
    if (!entry) return undefined;
    const judgement = isGuessed(trial.old, vertexIn(trial.old, entry.node))
      ? this.unseen('the max parallelism that the savepoint records')
      : (this.reactive(entry) ??
        this.inherited(entry) ??
        this.mismatch(entry) ??
        this.tooHigh(entry) ??
        (isGuessed(trial.next, vertex) ? this.unseen('whether a max parallelism is set') : this.observed(entry)) ??
        this.mixed(node, entry));
    return judgement && judgement.verdict !== 'unknown' && trial.inDoubt[node.index]
      ? doubted(judgement, 'That holds if it kept its id, which the import does not show.')
      : judgement;
  }

  private unseen(what: string): Judgement | undefined {
    if (this.trial.isSameImport && this.isUnchanged) return undefined;
    return {
      verdict: 'unknown',
      cause: `The import does not show ${what} for the task of ${named(this.vertex.head)}.`,
      wayOut: 'Import `/jobs/ID`, which has it.',
    };
  }

  /** Reactive mode has rules of its own, and a parallelism that only the cluster knows. */
  private reactive({ maxParallelism: recorded }: Entry): Judgement | undefined {
    const { head, maxParallelism } = this.vertex;
    if (!this.trial.next.job.config['scheduler-mode'] || maxParallelism === recorded) return undefined;
    return {
      verdict: 'unknown',
      cause: `The task of ${named(head)} has max parallelism ${grouped(maxParallelism)}, but the savepoint records ${grouped(recorded)}, and reactive mode may refuse to adopt that.`,
      wayOut: `Set it to ${grouped(recorded)}.`,
      place: { node: head, option: 'maxParallelism' },
    };
  }

  /** A job that was restored keeps the max parallelism of its savepoint, which may be less than it would derive itself. */
  private inherited({ node, maxParallelism: recorded }: Entry): Judgement | undefined {
    const { head, parallelism, maxParallelism } = this.vertex;
    const former = vertexIn(this.trial.old, node);
    const least = leastDerivedFor(former);
    if (former.maxParallelismOrigin !== 'derived' || least >= recorded) return undefined;
    const isSet = isMaxParallelismSet(this.vertex);
    const matters = isSet
      ? maxParallelism === least || maxParallelism === recorded
      : this.isLimited && parallelism > least && parallelism <= recorded;
    if (!matters) return undefined;
    return {
      verdict: 'unknown',
      cause: `The savepoint records max parallelism ${grouped(recorded)} for the task of ${named(head)} if the old job first ran at parallelism ${grouped(former.parallelism)}, but ${grouped(least)} if it grew to that from a smaller one. Only one of them allows this edit.`,
      wayOut: 'Look it up in the running job, and give it as `pipeline.max-parallelism` of the old one (`--set-old`).',
      place: { node: head, option: isSet ? 'maxParallelism' : 'parallelism' },
    };
  }

  /** A task without state is rid of its entries once its operators have other ids. Empty where that would do harm. */
  private orNewUids(): string {
    const { next, entryOf, hasStableIds } = this.trial;
    if (this.newUids !== undefined) return this.newUids;
    const bound = this.vertex.operators.filter(({ index }) => entryOf[index]);
    const isFree = (node: StreamNode) =>
      !entryOf[node.index]!.node.operator.stateful &&
      !node.operator.uidHash &&
      node.operator.role !== 'tagger' &&
      !isFromSql(next.job, node.operator);
    const [what, has] = bound.length > 1 ? ['new uids', 'they have'] : ['a new uid', 'it has'];
    return (this.newUids =
      hasStableIds && bound.every(isFree)
        ? ` Or give ${listed(bound.map(named))} ${what}, since ${has} no state to lose.`
        : '');
  }

  private mismatch({ maxParallelism: recorded }: Entry): Judgement | undefined {
    const { head, maxParallelism, parallelism } = this.vertex;
    if (!isMaxParallelismSet(this.vertex) || maxParallelism === recorded) return undefined;
    // A jar shows an operator that cannot run in parallel only by its max parallelism of 1.
    const isFixable = head.operator.maxParallelism !== 1 && this.recorded.size === 1 && parallelism <= recorded;
    return {
      verdict: 'restore-fails',
      cause: `The task of ${named(head)} has max parallelism ${grouped(maxParallelism)}, but the savepoint records ${grouped(recorded)}, and Flink refuses the difference even without state.`,
      wayOut:
        (isFixable
          ? `Set it to ${grouped(recorded)}. To change it, rewrite the savepoint with the State Processor API.`
          : 'Keep the old chains and their max parallelism, or rewrite the savepoint with the State Processor API.') +
        this.orNewUids(),
      place: { node: head, option: 'maxParallelism' },
      remedy: isFixable ? { type: 'maxParallelism', node: head, value: String(recorded) } : undefined,
    };
  }

  private tooHigh({ node, maxParallelism: recorded }: Entry): Judgement | undefined {
    const { head, parallelism, maxParallelismOrigin, parallelismSetBy } = this.vertex;
    if (parallelism <= recorded || (!this.isLimited && maxParallelismOrigin !== 'observed')) return undefined;
    const least = Math.min(...this.recorded);
    const judgement: Judgement = {
      verdict: 'restore-fails',
      cause: `The task of ${named(head)} has parallelism ${grouped(parallelism)}, above the max parallelism of ${grouped(recorded)} that the savepoint records for ${node.operator.handle === head.operator.handle ? 'it' : named(node)}.`,
      wayOut: `Stay at ${grouped(least)} or below, or rewrite the savepoint with the State Processor API.${this.orNewUids()}`,
      place: { node: head, option: 'parallelism' },
      remedy: parallelismSetBy ? undefined : { type: 'parallelism', node: head, value: String(least) },
    };
    if (this.isLimited === true) return judgement;
    const ifObserved = 'That fails if the task keeps state or the max parallelism was set, which is not known.';
    return doubted(judgement, maxParallelismOrigin === 'observed' || !this.isLimited ? ifObserved : this.isLimited);
  }

  /** An imported max parallelism must match if it was set, and gives way if it was derived. */
  private observed({ maxParallelism: recorded }: Entry): Judgement | undefined {
    const { head, maxParallelism, maxParallelismOrigin } = this.vertex;
    if (maxParallelismOrigin !== 'observed') return undefined;
    const configured = head.maxParallelism;
    const isNewSetting =
      configured !== undefined && configured !== this.trial.old.job.config['pipeline.max-parallelism'];
    const other = [maxParallelism, ...(isNewSetting ? [configured] : [])].find((value) => value !== recorded);
    if (other === undefined) return undefined;
    return {
      verdict: 'unknown',
      cause: `The savepoint records max parallelism ${grouped(recorded)} for the task of ${named(head)}. The restore fails if the program sets ${grouped(other)} for it, which the import does not show.`,
      wayOut: `Set it to ${grouped(recorded)}, or leave it unset.`,
      place: { node: head, option: 'maxParallelism' },
    };
  }

  /** Keyed state needs exactly its own key groups, whatever the other operators of the task bring. */
  private mixed(node: StreamNode, { node: before, maxParallelism: recorded }: Entry): Judgement | undefined {
    const { trial, vertex } = this;
    const { head, parallelism } = vertex;
    if (before.operator.stateful === false || !isKeyed(before) || isMaxParallelismSet(vertex)) return undefined;
    if (!this.isMixed) return undefined;
    const out: Partial<Judgement> =
      this.recorded.size === 1
        ? {
            wayOut: `Set ${toSetMaxParallelism(trial.next, recorded)} on ${named(head)}.`,
            remedy: { type: 'maxParallelism', node: head, value: String(recorded) },
          }
        : { wayOut: 'Keep operators that record different max parallelisms in different chains.' };
    if (this.hasUnknownIds || vertex.maxParallelismOrigin === 'observed')
      return {
        verdict: 'unknown',
        cause: `${sentence(named(node))} needs its max parallelism of ${grouped(recorded)}, but another operator of its task may bring a different one, and Flink picks by ids that the import does not show.`,
        place: { node },
        ...out,
      };
    const last = (this.last ??= lastToSetMaxParallelism(vertex, trial.triedIds));
    const taken = maxParallelismBroughtBy(last, vertex, trial);
    if (taken === recorded) return undefined;
    const starts = parallelism === 1 && taken > recorded;
    const judgement: Judgement = {
      verdict: starts ? 'state-lost' : 'restore-fails',
      cause: `${sentence(named(node))} has state for max parallelism ${grouped(recorded)}, but its task takes ${grouped(taken)} from ${named(last)}, which ${trial.entryOf[last.index] ? 'has that in' : 'is not in'} the savepoint. Its keys then fall into the wrong key groups.`,
      place: { node: last },
      ...out,
    };
    return before.operator.stateful === true
      ? ifNotFinished(trial, before, judgement)
      : doubted(judgement, 'That matters only if it keeps state, which is not known.');
  }
}
