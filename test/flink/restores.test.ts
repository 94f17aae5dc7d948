import assert from 'node:assert/strict';
import { importJar } from '../../client/jvm/importJar.ts';
import { writeSluice } from '../../server/export/sluice/writeSluice.ts';
import { compare } from '../server/restore/compare.ts';
import { CHOSEN } from '../support/chosenRestores.ts';
import { outcomeOf } from '../support/restores.ts';
import { HOST, TESTED_VERSIONS } from './host.ts';
import { jarOf } from './jars.ts';
import { restoreOnFlink } from './restores.ts';

// The verdicts are held against recordings. This shows that the recorder still works, and Flink still agrees.
for (const version of TESTED_VERSIONS)
  describe(`restores on Flink ${version}`, () => {
    it('end as they were recorded', async () => {
      // Over a hundred subtasks take long to start.
      const quick = Object.entries(CHOSEN).filter(
        ([, trial]) => trial.outcome !== 'ok' || !trial.new.includes(': 130'),
      );
      const restores = await restoreOnFlink(
        version,
        quick.map(([, trial]) => trial),
      );
      assert.deepEqual(
        restores.map((restore, index) => [quick[index]![0], outcomeOf(restore)]),
        quick.map(([what, { outcome }]) => [what, outcome]),
      );
    });
  });

describe('the advice for a jar', () => {
  const FILES = `org.apache.flink.connector.file.sink.FileSink.forRowFormat(new org.apache.flink.core.fs.Path("out"),
    new org.apache.flink.api.common.serialization.SimpleStringEncoder<Long>()).build()`;
  async function imported(onReduce = '', inSinkTo = '', onSink = '') {
    const body = `var env = StreamExecutionEnvironment.getExecutionEnvironment().setParallelism(1);
      env.fromSequence(1, 9).uid("numbers").keyBy(n -> n % 2).reduce(Long::sum)${onReduce}.sinkTo(${FILES}${inSinkTo})${onSink};
      env.execute();`;
    const text = writeSluice(await importJar(await jarOf('1.20', body), {}, HOST));
    assert.doesNotMatch(text, /model-differs/);
    return text;
  }

  it('compiles, and gives an operator and a Sink V2 their old ids', async () => {
    const old = await imported();
    const against = async (next: Promise<string>) => compare(old, await next, { isUnedited: true });
    const refused = await against(imported('.uid("sum")', '', '.uid("out")'));
    assert.equal(refused.restore, 'fails');
    const [ofReduce, ...ofSink] = refused.operators.flatMap(
      ({ wayOut }) => /`(\.set\w+\("\w+"\))`/.exec(wayOut ?? '')?.[1] ?? [],
    );
    const hashes = `, CustomSinkOperatorUidHashes.builder()${ofSink.join('')}.build()`;
    const mended = await against(imported(`.uid("sum")${ofReduce}`, hashes, '.uid("out")'));
    assert.equal(mended.restore, 'ok', JSON.stringify(mended.operators));
    await assert.rejects(imported('', '', ofReduce), /Cannot set a custom UID hash on a non-legacy sink/);
  });
});
