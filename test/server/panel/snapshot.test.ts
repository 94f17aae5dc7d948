import assert from 'node:assert/strict';
import { snapshotOf } from '../../../server/panel/snapshot.ts';
import { analyzeText } from '../../../server/sources/sluice/analyzeText.ts';

describe('a snapshot for the panel', () => {
  const job = (secret: string) => `import org.acme.${secret}.*
const token = "${secret}"
source s (kafka, servers: "${secret}:9092", "sasl.jaas.config": "${secret}", watermarks: \`strategy("${secret}")\`)
source rules (observedState: ["brokers: ${secret}"]) \`new Rules("${secret}")\`
connect(s |> keyBy \`e -> e.get("${secret}")\`, rules |> broadcast (state: \`descriptor("${secret}")\`))
  |> process p (returns: \`type("${secret}")\`, outputs: (late: \`tag("${secret}")\`)) \`new P("${secret}", token)\`
  |> sink out (file, path: "s3://me:${secret}@bucket/")`;

  it('holds none of the Java and the connector settings of its job', () => {
    const analysis = analyzeText(job('hunter2'));
    assert.ok(analysis.complete);
    assert.match(JSON.stringify(analysis.job), /hunter2/);
    assert.doesNotMatch(JSON.stringify(snapshotOf(analysis)), /hunter2/);
  });

  it('holds none of them in what changed since the baseline, either', () => {
    const withSecret = (secret: string) =>
      job('same').replace(/"same"|same@/g, (found) => found.replace('same', secret));
    const baseline = analyzeText(withSecret('hunter2'));
    const snapshot = snapshotOf(analyzeText(withSecret('hunter3'), { baseline }), baseline);
    assert.ok(snapshot.changes?.operators.some(({ changes }) => changes.includes('other key')));
    assert.doesNotMatch(JSON.stringify(snapshot), /hunter/);
  });
});
