/** Follows a source's subtasks that have nothing to read to the event-time windows that wait for them. */
import { stepOf, type StepCall } from '../sources/sluice/compile/program.ts';
import { isLegacy, labelOf } from '../sources/sluice/compile/transformations.ts';
import type { StreamEdge, StreamNode } from '../flink/streamGraph.ts';
import { VERSIONS } from '../job/versions.ts';
import { code, nameOf } from '../text/wording.ts';
import { hiddenClock, isSketch, strategyOf, waitsForWatermarks, type Strategy } from './eventTime.ts';
import { idleReadersFinish } from './readers.ts';
import type { PlannedText } from '../sources/sluice/textRule.ts';
import { findFed, type Fed } from './starvation.ts';

export interface Stall {
  window: StreamNode;
  /** The source or `watermarks` step whose watermarks the window waits for. */
  clock: StreamNode;
  /** Why it is not certain, as a clause. */
  doubt?: string;
}

type Wait = Omit<Stall, 'clock'>;

function surest<Found extends Wait>(all: (Found | undefined)[]): Found | undefined {
  return all.find((found) => found && !found.doubt) ?? all.find(Boolean);
}

function doubting<Found extends Wait>(found: Found | undefined, doubt: string | false | undefined): Found | undefined {
  return found && doubt ? { ...found, doubt } : found;
}

export class Stalls {
  /** By node: a window that waits for its watermarks. */
  private readonly waits: (Wait | undefined)[] = [];
  /** By node: what stalls behind a later `watermarks` step when one of its subtasks has no records. */
  private readonly later: (Stall | undefined)[] = [];
  /** By node: a later `watermarks` step with idleness stands between it and a window. */
  private readonly relieved: boolean[] = [];
  private readonly fed: Fed[];
  private readonly sketch: boolean;

  constructor(
    private readonly context: PlannedText,
    ofSource: (source: StreamNode) => Fed,
  ) {
    const { program, plan } = context;
    this.sketch = isSketch(program);
    this.fed = findFed(context, ofSource);
    for (const { index, outEdges } of plan.streamGraph.nodes.toReversed()) {
      this.waits[index] = surest(outEdges.map((edge) => this.waitAcross(edge)));
      const starving = outEdges.filter((edge) => this.starves(edge));
      this.later[index] = surest(starving.map((edge) => this.stallAcross(edge)));
      this.relieved[index] = starving.some(({ target }) => this.hasIdleness(target));
    }
  }

  /** For a source that has subtasks with nothing to read. */
  of(source: StreamNode): Stall | undefined {
    const step = this.step(source);
    const finish = idleReadersFinish(this.context.program.job, step);
    const doubt = `that depends on whether the idle subtasks of ${nameOf(source.operator)} finish`;
    if (!isLegacy(step)) return finish ? undefined : doubting(this.from(source), finish === undefined && doubt);
    // A legacy source with nothing to read calls itself idle, as `FlinkKafkaConsumer` does, or finishes.
    return this.hidesIdleness ? doubting(this.later[source.index], doubt) : undefined;
  }

  /** The node, or a `watermarks` step that its idle subtasks reach, has idleness. */
  hasIdleness(node: StreamNode): boolean {
    return this.strategy(node)?.idleness === true || this.relieved[node.index]!;
  }

  /** Every step that needs idleness before no window waits for the source's idle subtasks. */
  clocksOf(source: StreamNode): StepCall[] {
    const reached = new Set([source]);
    for (const node of reached) for (const edge of node.outEdges) if (this.starves(edge)) reached.add(edge.target);
    return [...reached].filter((node) => this.at(node)).map((node) => this.step(node));
  }

  private get hidesIdleness(): boolean {
    return VERSIONS[this.context.program.job.version].watermarksHideIdleness;
  }

  private step({ transformation }: StreamNode): StepCall {
    return stepOf(this.context.program, transformation);
  }

  private strategy(node: StreamNode): Strategy | undefined {
    const isClock = node.operator.kind === 'source' || node.operator.kind === 'watermarks';
    return isClock ? strategyOf(this.context.program, this.step(node), this.sketch) : undefined;
  }

  private unread(name: string, what: string): string {
    const shown = this.context.program.job.imported ? 'the import' : 'its Java';
    return `that depends on whether ${name} ${what}, which ${shown} does not show`;
  }

  private doubtOn(edge: StreamEdge): string | undefined {
    const hidden = hiddenClock(this.context.program, edge);
    return hidden && this.unread(code(hidden.node.name?.text ?? labelOf(hidden)), 'makes watermarks of its own');
  }

  private waitAcross(edge: StreamEdge): Wait | undefined {
    const { target } = edge;
    if (target.operator.kind === 'watermarks') return undefined;
    const wait = waitsForWatermarks(this.context.program, target) ? { window: target } : this.waits[target.index];
    return wait && doubting(wait, this.doubtOn(edge));
  }

  /** A subtask without records at the edge's start can leave one without at its end. */
  private starves({ partitioner, target }: StreamEdge): boolean {
    return (partitioner === 'FORWARD' || partitioner === 'RESCALE') && this.fed[target.index] !== 'all';
  }

  private stallAcross(edge: StreamEdge): Stall | undefined {
    const { target } = edge;
    const stall = this.from(target);
    if (!stall) return undefined;
    const reach = `that depends on whether records keep reaching every subtask of ${nameOf(target.operator)}`;
    return doubting(stall, this.doubtOn(edge) ?? (this.fed[target.index] === 'unknown' && reach));
  }

  /** What the node's own watermarks stall when one of its subtasks has no records. */
  private at(clock: StreamNode): Stall | undefined {
    const wait = this.waits[clock.index];
    const strategy = wait && this.strategy(clock);
    // Where there are no watermarks at all, idleness would not help: that is `no-watermarks`.
    if (!strategy || strategy.idleness || strategy.watermarks === false) return undefined;
    const doubt = strategy.idleness === undefined && this.unread(nameOf(clock.operator), 'has idleness');
    return doubting({ ...wait, clock }, doubt);
  }

  private from(node: StreamNode): Stall | undefined {
    const strategy = this.hidesIdleness ? undefined : this.strategy(node);
    if (strategy?.idleness) return undefined;
    const doubt = strategy && strategy.idleness === undefined && this.unread(nameOf(node.operator), 'has idleness');
    return surest([this.at(node), doubting(this.later[node.index], doubt)]);
  }
}
