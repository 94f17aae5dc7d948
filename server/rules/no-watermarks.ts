import { explainTimeFault } from '../explain/watermarks.ts';
import type { Rule } from '../findings/rule.ts';
import { endSilences, useProcessingTime } from '../fixes/time.ts';
import { findTimeFaults, type TimeFault } from '../flink/watermarks/timeFaults.ts';
import { isKnown } from '../job/origins.ts';
import { aboutOperator } from '../job/subject.ts';

const causeOf = (fault: TimeFault) =>
  fault.type === 'noTimestamps'
    ? { subject: aboutOperator(fault.source.operator), message: 'its records have no timestamps' }
    : { subject: aboutOperator(fault.silence.clock.operator, 'watermarks'), message: 'no watermarks come from here' };

export const noWatermarks: Rule = {
  code: 'no-watermarks',
  severity: 'warning',
  summary: 'An event-time window can get no watermarks, or no timestamps.',
  explanation: `An event-time window fires when the watermarks of all its inputs have passed its end. It never does if one
endless input has none: a source without \`watermarks\` and no \`watermarks\` step after it (a broadcast side counts
too), \`noWatermarks()\`, \`pipeline.auto-watermark-interval: 0\`, or a \`watermarks\` step whose subtasks do not all get
records after \`global\` or a key with too few values. Files, sockets and sequences have no timestamps either, so without
a timestamp assigner a tumbling or sliding window fails on their first record.

Nothing is reported in batch, in a sketch (a job in which a step still lacks its body), or where an import, a source or
an operator of your own, or a strategy that Sluice cannot read may supply watermarks.`,
  example: `source orders (kafka, servers: "localhost:9092", topic: "orders")
  |> keyBy(order) \`order -> order\`
  |> window latest (tumbling, size: 1m) \`(a, b) -> b\`
  |> sink out (print)`,

  *check({ job, plan, complete }) {
    if (!complete || !isKnown(job.origins.watermarks)) return;
    for (const fault of findTimeFaults(plan))
      yield {
        message: explainTimeFault(job, fault),
        subject: aboutOperator(fault.window.operator),
        related: [causeOf(fault)],
        fixes: () => [
          ...(fault.type === 'noWatermarks' ? endSilences(job, fault.all()) : []),
          useProcessingTime(fault.window),
        ],
      };
  },
};
