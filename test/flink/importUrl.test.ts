import assert from 'node:assert/strict';
import { join } from 'node:path';
import { analyzeText } from '../../server/sources/sluice/analyzeText.ts';
import { plannedTasks, realTasks, type RestAnswer } from '../server/sources/plan/roundTrip.ts';
import { planOf } from '../support/check.ts';
import { sluice } from '../support/cli.ts';
import { tempFolder } from '../support/paths.ts';
import { eventually, startCluster, type Cluster } from './cluster.ts';

const JOB = `job "Totals & more"

config {
  parallelism.default: 2
}

source numbers (sequence, from: 1, to: 1_000_000_000)
  |> filter slow \`n -> { Thread.sleep(100); return true; }\`
  |> keyBy(lastDigit) \`n -> n % 10\`
  |> reduce total (maxParallelism: 12, slotSharingGroup: "heavy") \`(a, b) -> a + b\`
  |> sink out (discard)
`;

for (const version of ['2.2', '1.20'] as const)
  describe(`import from a Flink ${version} cluster`, () => {
    let cluster: Cluster;
    let imported: string;
    let cwd: string;

    async function run(text: string): Promise<{ id: string; answer: RestAnswer }> {
      const id = await cluster.submit(join(tempFolder({ 'job.sluice': text }), 'job.sluice'));
      const answer = await eventually('the job', async () => {
        const job = (await cluster.rest.get(`/jobs/${id}`)) as RestAnswer & { state: string };
        return job.state === 'RUNNING' && job;
      });
      return { id, answer };
    }

    before(async () => {
      const config = { 'taskmanager.load-balance.mode': 'SLOTS', 's3.access-key': 'do-not-import-me' };
      cluster = await startCluster({ version, taskManagers: 2, slots: 5, config });
    });
    after(() => cluster.stop());

    it("gives the real tasks, and the cluster's size, version and settings", async () => {
      const { id, answer } = await run(JOB);
      assert.match(
        sluice(['import', cluster.url, '--list']).stdout,
        new RegExp(`^${id} +RUNNING +Totals & more$`, 'm'),
      );
      imported = sluice(['import', cluster.url]).stdout;
      assert.doesNotMatch(imported, /model-differs/);
      const plan = planOf(imported);
      assert.deepEqual(plannedTasks(plan, answer), realTasks(answer));
      const { config, taskManagers } = plan.job;
      assert.deepEqual(
        [
          plan.job.version,
          taskManagers,
          config['taskmanager.numberOfTaskSlots'],
          config['taskmanager.load-balance.mode'],
        ],
        [version, 2, 5, 'SLOTS'],
      );
      assert.doesNotMatch(imported, /do-not-import-me/);
      assert.deepEqual(analyzeText(imported).findings, []);
    });

    it('is a baseline for the source file', () => {
      cwd = tempFolder({ 'same.sluice': JOB, 'moved.sluice': JOB.replace('maxParallelism: 12', 'maxParallelism: 24') });
      assert.match(
        sluice(['diff', cluster.url, 'same.sluice', '--flink', version], { cwd }).stdout,
        /`total` gets the old state/,
      );
      assert.equal(sluice(['diff', cluster.url, 'moved.sluice', '--flink', version], { cwd }).status, 1);
    });

    it('gives a line of overrides that the cluster applies, or warns that it does not', async () => {
      const input = imported
        .replace('operator total (', 'operator total (parallelism: 3, ')
        .replace('sink out', 'sink out (parallelism: 3)');
      const { overrides } = JSON.parse(sluice(['diff', cluster.url, '-', '--format', 'json'], { input }).stdout) as {
        overrides: { line: string; notes: string[] };
      };
      const withLine = (text: string) => text.replace('config {', `config {\n  ${overrides.line}`);
      const { answer } = await run(withLine(JOB));
      const isIgnored = overrides.notes.some((note) => note.includes('ignore this key'));
      assert.deepEqual(answer.plan.nodes.map(({ parallelism }) => parallelism).sort(), isIgnored ? [2, 2] : [2, 3]);
      assert.deepEqual(plannedTasks(planOf(isIgnored ? imported : withLine(imported)), answer), realTasks(answer));
    });
  });
