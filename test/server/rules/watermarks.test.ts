import assert from 'node:assert/strict';
import { checkFinding, checkFix, checkNoFinding, unmark } from '../../support/check.ts';

describe('no-watermarks', () => {
  const code = 'no-watermarks';
  const WINDOW = 'keyBy `k` |> window «w» `r`';
  const ASCENDING = 'WatermarkStrategy.<E>forMonotonousTimestamps()';
  const TIMED = `source timed (kafka, watermarks: \`${ASCENDING}\`)`;
  const plain = (text: string) => unmark(text).text;
  const quiet = (text: string) => checkNoFinding(code, plain(text));

  it('finds a window behind a source without a strategy, and only the first', () =>
    checkFinding(
      code,
      `source a (kafka) |> map \`f\` |> ${WINDOW} |> windowAll \`r\``,
      /never fires.*`a` emits no watermarks/,
    ));
  it('finds one input without watermarks among others', () => {
    checkFinding(code, `union(${TIMED}, source a (kafka)) |> ${WINDOW}`, /`a` emits no/);
    checkFinding(
      code,
      `connect(${TIMED}, source a (kafka) |> broadcast (state: \`S\`)) |> process \`p\` |> ${WINDOW}`,
      /`a` emits no/,
    );
    checkFinding(code, `connect(${TIMED}, source a (kafka)) |> ${WINDOW}`, /`a` emits no/);
  });
  it('lets such an input end, or fall idle, if there is another', () => {
    quiet(`union(${TIMED}, source a (kafka, bounded: true)) |> ${WINDOW}`);
    quiet(`union(${TIMED}, source a (kafka, idleness: 1m)) |> ${WINDOW}`);
    checkFinding(code, `source a (kafka, idleness: 1m) |> ${WINDOW}`);
  });
  it('finds a step that drops the watermarks', () =>
    checkFinding(code, `${TIMED} |> watermarks b \`WatermarkStrategy.noWatermarks()\` |> ${WINDOW}`, /`b` emits no/));
  it('finds an interval of 0', () => {
    const text = (config: string) => `config {\n${config}}\n${TIMED} |> ${WINDOW}`;
    checkFinding(code, text('  pipeline.auto-watermark-interval: 0\n'), /0 switches that off/);
    checkFix(code, /Remove/, plain(text('  pipeline.auto-watermark-interval: 0\n')), plain(text('')));
  });
  it('finds a watermarks step whose subtasks do not all get records', () => {
    const after = (exchange: string, options = '') =>
      `config { parallelism.default: 4 }\nsource a (kafka) |> ${exchange} |> watermarks b${options} \`${ASCENDING}\` |> ${WINDOW}`;
    checkFinding(code, after('global'), /some subtasks of `b` get no records/);
    checkFinding(code, after('keyBy(region, cardinality: 3) `k`'), /some subtasks/);
    checkFix(code, /idleness/, plain(after('global')), plain(after('global', ' (idleness: 1m)')));
    for (const text of [after('rebalance'), after('global', ' (parallelism: 1)'), after('global', ' (idleness: 1m)')])
      quiet(text);
  });
  it('finds records without timestamps, also from a source that ends', () => {
    checkFinding(code, `source a (file) |> map \`f\` |> ${WINDOW}`, /fails.*no timestamp/);
    checkFinding(code, `source a (socket) |> watermarks \`${ASCENDING}\` |> ${WINDOW}`, /no timestamp/);
    quiet(`source a (file) |> watermarks \`${ASCENDING}.withTimestampAssigner(t)\` |> ${WINDOW}`);
    quiet(`source a (file) |> keyBy \`k\` |> process \`timers\` |> ${WINDOW}`);
    quiet('source a (file) |> keyBy `k` |> window (session, gap: 1m) `r`');
  });
  it('is quiet where the window fires', () => {
    quiet(`${TIMED} |> ${WINDOW}`);
    quiet(`source a (kafka) |> watermarks \`${ASCENDING}\` |> ${WINDOW}`);
    quiet(`source a (kafka, bounded: true) |> ${WINDOW}`);
    quiet(`source a (kafka) \`KafkaSource.builder().setBounded(latest()).build()\` |> ${WINDOW}`);
    quiet('source a (kafka) |> keyBy `k` |> window (time: processing) `r`');
    quiet('source a (kafka) |> keyBy `k` |> window `.countWindow(5).reduce(r)`');
  });
  it('is quiet in a sketch and in batch', () => {
    quiet('source a (kafka) |> keyBy |> window w');
    quiet(`config { execution.runtime-mode: BATCH }\nsource a (file) |> ${WINDOW}`);
  });
  it('is quiet where Java may supply watermarks', () => {
    quiet(`source a (bounded: false) \`new Mine()\` |> ${WINDOW}`);
    quiet(`source a (kafka, legacy: true) \`consumer()\` |> ${WINDOW}`);
    quiet(`source a (kafka) \`.fromSource(s, w, "a")\` |> ${WINDOW}`);
    quiet(`source a (kafka, watermarks: \`Clocks.usual()\`) |> ${WINDOW}`);
    quiet(`source a (kafka) |> operator \`new Clock()\` |> ${WINDOW}`);
    quiet('source a (kafka) |> keyBy `.assignTimestampsAndWatermarks(w).keyBy(k)` |> window `r`');
  });
  it('mends a window although the next one, which has no name either, then gets the same words', () => {
    const text = (options: string) => `source a (kafka) |> windowAll${options} \`first\` |> windowAll \`second\``;
    checkFix(code, /processing time \(brings the warning no-watermarks/, text(''), text(' (time: processing)'));
  });
  it('claims of an import only what it shows', () => {
    const imported = (options: string, between = '') =>
      `job "j" (imported: jar)\nsource a (bounded: false${options}) ${between} |> keyBy |> window «w»`;
    quiet(imported(''));
    quiet(imported(', observedWatermarks: none', '|> operator'));
    quiet(imported(', observedWatermarks: none', '|> watermarks'));
    assert.deepEqual(checkFinding(code, imported(', observedWatermarks: none')).fixes!(), []);
  });
  it('gives every Kafka source watermarks, with the imports that the file lacks', () => {
    const strategy = ', watermarks: `WatermarkStrategy.forBoundedOutOfOrderness(Duration.ofSeconds(5))`';
    const text = (imports: string, options: string) =>
      plain(
        `import java.time.Duration // for later${imports}\nunion(source a (kafka${options}), source b (kafka${options})) |> ${WINDOW}`,
      );
    checkFix(
      code,
      /Give b and a|Give a and b/,
      text('', ''),
      text('\nimport org.apache.flink.api.common.eventtime.WatermarkStrategy', strategy),
    );
  });
});
