import type { Rule } from '../findings/rule.ts';
import { withRestoreFixes } from '../fixes/restore.ts';
import { isKnown } from '../job/origins.ts';
import { aboutOperator, type Subject } from '../job/subject.ts';
import { restoreProblems } from '../restore/problems.ts';

export const restoreUnknown: Rule = {
  code: 'restore-unknown',
  severity: 'info',
  summary: "It cannot be told whether an edit keeps the baseline's state.",
  explanation: `The answer depends on something that neither file says: whether a \`process\` keeps state, whether an imported
operator has a uid, whether a bounded source had finished, whether another version of Flink reads the savepoint, or
whether old state still fits an operator whose key, kind, code or connector settings have changed. Write \`stateful\` and
\`uid\` where you know them, or try the restore before you rely on it.`,
  exampleBaseline: `source orders (kafka, uid: "orders")
  |> process dedupe
  |> sink out (discard)`,
  example: `source orders (kafka, uid: "orders")
  |> filter valid
  |> process dedupe
  |> sink out (discard)`,

  *check({ job, plan, baseline, restoreVerdicts }) {
    const verdicts = restoreVerdicts();
    if (!verdicts || verdicts.obstacle) return;
    const { otherRelease } = verdicts.trial;
    // A release that one of the jobs hides is no edit.
    if (otherRelease && job.release && baseline?.job.release) {
      const [first] = plan.streamGraph.nodes;
      const subject: Subject =
        isKnown(job.origins.version) || !first ? { type: 'job', aspect: 'version' } : aboutOperator(first.operator);
      yield { message: `${otherRelease} Try the restore first.`, subject };
    }
    yield* restoreProblems(verdicts, 'unknown').map(withRestoreFixes);
  },
};
