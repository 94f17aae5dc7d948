/**
 * Which subtasks can get rid of their output. LazyFromSources starts a producer before its pipelined consumers, and the
 * producer stands still with full buffers until they run, and theirs in turn.
 */
import { consumersOf, locate, producersOf } from '../executionGraph.ts';
import type { JobEdge } from '../jobGraph.ts';
import type { Plan } from '../plan.ts';

export class BackPressure {
  /** By subtask: the consumers that cannot take its records yet, and one more until it has started itself. */
  private readonly open: Int32Array;
  /** By task: how many of its subtasks are free. An all-to-all edge counts as one consumer, which needs all of them. */
  private readonly free: Int32Array;
  private readonly inputs: JobEdge[][];

  constructor(private readonly plan: Plan) {
    const { jobGraph, executionGraph } = plan;
    this.open = new Int32Array(executionGraph.subtasks).fill(1);
    this.free = new Int32Array(jobGraph.vertices.length);
    this.inputs = jobGraph.vertices.map(({ inputs }) => inputs.filter(({ result }) => result.type === 'pipelined'));
    for (const edge of this.inputs.flat())
      for (let producer = 0; producer < edge.source.parallelism; producer++) {
        const { start, end } = consumersOf(edge, producer);
        this.open[executionGraph.firstSubtask[edge.source.index]! + producer]! += edge.pointwise ? end - start : 1;
      }
  }

  /** The subtask has started. Gives those whose records now flow. */
  start(subtask: number): number[] {
    const freed = --this.open[subtask]! === 0 ? [subtask] : [];
    for (const consumer of freed) {
      const { vertex, index } = locate(this.plan, consumer);
      const isLast = ++this.free[vertex.index]! === vertex.parallelism;
      for (const edge of this.inputs[vertex.index]!) {
        if (!edge.pointwise && !isLast) continue;
        const first = this.plan.executionGraph.firstSubtask[edge.source.index]!;
        const { start, end } = producersOf(edge, index);
        for (let producer = first + start; producer < first + end; producer++)
          if (--this.open[producer]! === 0) freed.push(producer);
      }
    }
    return freed;
  }
}
