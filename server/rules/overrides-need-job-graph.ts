import type { Rule } from '../findings/rule.ts';
import { aboutCluster } from '../fixes/settings.ts';
import { spanOfVersions, VERSIONS } from '../job/versions.ts';

const KEY = 'pipeline.jobvertex-parallelism-overrides';

export const overridesNeedJobGraph: Rule = {
  code: 'overrides-need-job-graph',
  severity: 'info',
  summary: 'Flink 2 may not apply the parallelism overrides.',
  explanation: `Sluice shows a job with \`${KEY}\` applied. Flink ${spanOfVersions('submitsStreamGraph')} apply it only
to a job that is submitted as a job graph, and \`execute()\` there submits a stream graph. Check the running job's
parallelism, or set it on the steps.`,
  example: `config {
  ${KEY}: eed1d3b157a9987ae9944e541e132efa:4
}

source orders (kafka, uid: "b") |> sink out (discard)`,

  *check(context) {
    const { job, jobGraph } = context.plan;
    // Overrides name tasks by their ids. Where those come from a real job, it already shows the overrides' effect.
    if (!VERSIONS[job.version].submitsStreamGraph || job.origins.ids !== 'job') return;
    if (jobGraph.vertices.some(({ parallelismSetBy }) => parallelismSetBy === 'override'))
      yield {
        message: `Flink ${job.version} applies these overrides only to a job that is submitted as a job graph, which \`execute()\` does not do. Sluice shows them applied; to be sure of that parallelism, set it on the ${job.words.step}s.`,
        subject: aboutCluster(context, KEY),
      };
  },
};
