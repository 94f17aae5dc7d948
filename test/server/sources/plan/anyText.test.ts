import assert from 'node:assert/strict';
import fc from 'fast-check';
import { format } from '../../../../grammar/format.ts';
import { analyzeText } from '../../../../server/sources/sluice/analyzeText.ts';
import { looksLikePlan, MAX_PLAN_LENGTH } from '../../../../server/sources/plan/findPlan.ts';
import { ImportError } from '../../../../server/sources/real/importedJob.ts';
import { importPlan } from '../../../support/importPlan.ts';
import { planOf } from '../../../support/check.ts';
import { readFixture } from '../../../support/paths.ts';

const RUNS = { seed: 5, numRuns: Number(process.env.RUNS ?? 150) };
const SAMPLES = [
  'fraud-detection-2.2/execution-plan.json',
  'sql-group-aggregate-2.2/rest-job.json',
  'sql-batch-report-2.2/rest-job-finished.json',
  'batch-1.13/rest-plan.json',
].map((path) => readFixture('plans', path));
const [EXECUTION_PLAN, REST_JOB] = SAMPLES as [string, string];

/** It is refused with a message, or gives a file that compiles. */
function check(text: string): void {
  let result: string;
  try {
    result = importPlan(text);
  } catch (error) {
    return assert.ok(error instanceof ImportError, error as Error);
  }
  const { complete, findings } = analyzeText(result);
  assert.ok(complete, `${findings.map(({ message }) => message).join('\n')}\n${result}`);
  assert.equal(format(result), result);
}

const awkward = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 12 }),
  fc
    .array(
      fc.constantFrom(
        ...' -> |(|)|, |<br/>|+- |:- |&quot;|"|\\|\n|`|*/|//|Source: |Sink: |: Writer|: Committer|source|kafka|map|7|订单|😀|[3]|sluice-ignore-file|HASH[a b]|Map|Window(TumblingEventTimeWindows(5)'.split(
          '|',
        ),
      ),
      { maxLength: 6 },
    )
    .map((parts) => parts.join('')),
);

function chainOf(names: string[]): string {
  const nodes = names.map((type, id) => ({
    id,
    type,
    parallelism: 2,
    predecessors: id ? [{ id: id - 1, ship_strategy: 'FORWARD' }] : [],
  }));
  return JSON.stringify({ nodes });
}

describe('the importer, on any text', () => {
  it('does not throw on noise or on a prefix of a plan', () => {
    const prefix = fc.constantFrom(...SAMPLES).chain((text) => fc.nat(text.length).map((end) => text.slice(0, end)));
    fc.assert(fc.property(fc.oneof(fc.string({ unit: 'binary' }), fc.json(), prefix), check), RUNS);
  });

  it('does not throw on a plan with any value in any place', () => {
    const values = fc.oneof(
      awkward,
      fc.integer({ min: -2, max: 20 }),
      fc.jsonValue({ maxDepth: 1 }),
      fc.constant(undefined),
    );
    fc.assert(
      fc.property(fc.constantFrom(...SAMPLES), fc.nat(), values, (text, seed, value) => {
        const fields =
          /^(?:|\d+|id|type|name|jid|contents|description|(?:maxP|p)arallelism|ship_strategy|exchange|inputs|nodes|plan|vertices|predecessors|slotSharingGroupId)$/;
        let places = 0;
        const count = (key: string, kept: unknown) => (fields.test(key) && places++, kept);
        const json: unknown = JSON.parse(text, count);
        let left = seed % places;
        check(JSON.stringify(json, (key, kept: unknown) => (fields.test(key) && left-- === 0 ? value : kept)) ?? '');
      }),
      RUNS,
    );
  });

  it("keeps operators' names, whatever is in them", () => {
    fc.assert(
      fc.property(
        fc.array(
          awkward.filter((name) => name.trim() !== ''),
          { minLength: 1, maxLength: 5 },
        ),
        (names) => {
          const text = chainOf(['Source: in', ...names]);
          check(text);
          assert.deepEqual(
            planOf(importPlan(text))
              .streamGraph.nodes.slice(1)
              .map(({ operator }) => operator.name),
            names,
          );
        },
      ),
      RUNS,
    );
  });

  it('gives the same file for a plan as editors and chats save it', () => {
    const pretty = JSON.stringify(JSON.parse(REST_JOB), null, '\t');
    for (const text of [
      `\uFEFF${REST_JOB}`,
      pretty.replaceAll('\n', '\r\n'),
      pretty.replaceAll('\t', '\u00A0'),
      pretty.replaceAll(' ', '\u00A0'),
      pretty.replaceAll('": ', '":\u202F'),
      REST_JOB.replaceAll(' ', '\u00A0'),
      REST_JOB.replaceAll('   ', '\u00A0 \u00A0'),
      `\`\`\`json\n${pretty}\n\`\`\``,
      `HTTP/1.1 200 OK\r\n\r\n${REST_JOB}$ `,
    ])
      assert.equal(importPlan(text), importPlan(REST_JOB));
  });

  const FRAMES: Record<string, (line: string, number: number) => string> = {
    log4j: (line, n) => `2025-03-01 09:59:${10 + (n % 50)},${n} INFO  com.acme.App   [] - ${line}`,
    Maven: (line) => `[INFO] ${line}`,
    'docker compose': (line, n) => `\x1b[36mjobmanager-1  |\x1b[0m ${n ? '' : 'INFO App - Plan: '}${line}`,
    'other loggers in between': (line, n) =>
      `jm  | ${line}${n % 7 ? '' : '\ntm  | Registered {slots=2}\njm  | INFO up'}`,
    'a mail': (line) => `> ${line}\r`,
    'line numbers': (line, n) => `${String(n + 1).padStart(6)}\t${line}`,
    'table borders': (line, n) => `${n ? '' : '+----+\n| result |\n+----+\n'}| ${line.padEnd(90)} |`,
  };
  for (const [frame, around] of Object.entries(FRAMES))
    it(`reads a plan whose lines are framed by ${frame}`, () => {
      const explained = readFixture('plans', 'sql-group-aggregate-2.2/explain.txt');
      for (const plan of [EXECUTION_PLAN, explained, JSON.stringify(JSON.parse(REST_JOB), null, 2), REST_JOB]) {
        const text = plan.trim().split('\n').map(around).join('\n');
        assert.ok(looksLikePlan(text));
        assert.equal(importPlan(text), importPlan(plan));
      }
    });

  it('writes no secret, wherever a plan has one', () => {
    const secrets = [
      'TableSourceScan(table=[[c, d, t]], hints=[[[OPTIONS options:{password=hunter2}]]])',
      'Sink: jdbc:mysql://db/shop?user=me&password=hunter2',
      'Source: postgres://me:hunter2@db',
      'Plain required username="me" password="hunter2";',
    ];
    for (const secret of secrets) {
      const id = 'b'.repeat(32);
      const description = `${secret.replaceAll('"', '&quot;')}<br/>`;
      const inputs = [{ id, ship_strategy: secret }];
      const nodes = [
        { id, parallelism: 1, description },
        { id: 'c'.repeat(32), parallelism: 1, description, inputs },
      ];
      const plans = [{ plan: { name: secret, nodes }, vertices: [{ id, name: secret }] }, { nodes }];
      for (const text of [...plans.map((plan) => JSON.stringify(plan)), chainOf(['Source: in', secret])]) {
        check(text);
        assert.doesNotMatch(importPlan(text), /hunter2/i);
      }
      const broken = [{ errors: [secret] }, { nodes: [{ id: secret }] }].map((each) => JSON.stringify(each));
      for (const text of [...broken, '{"nodes": [{"password": hunter2}]}'])
        assert.throws(
          () => importPlan(text),
          (error: Error) => error instanceof ImportError && !/hunter/.test(error.message),
        );
    }
  });

  it('writes no character that acts on a terminal', () => {
    const name = 'a\x1b[2J\x9b1m\x07\x7f';
    const nodes = [{ id: 'b'.repeat(32), parallelism: 1, description: `${name}<br/>+- [1]:Calc(${name})<br/>` }];
    for (const text of [chainOf(['Source: in', name]), JSON.stringify({ plan: { name, nodes } })])
      assert.doesNotMatch(importPlan(text), /[^\P{Cc}\n]/u);
  });

  it('takes a window for one of event time only with the trigger that waits for watermarks', () => {
    const kindWith = (trigger: string) => {
      const window = `Window(TumblingEventTimeWindows(5000), ${trigger}, SumAggregator, PassThroughWindowFunction)`;
      return /\|> (window|operator) /.exec(importPlan(chainOf(['Source: in', window]).replace('FORWARD', 'HASH')))?.[1];
    };
    const triggers = ['EventTimeTrigger', 'CountTrigger', 'ProcessingTimeTrigger', 'ContinuousEventTimeTrigger'];
    assert.deepEqual(triggers.map(kindWith), ['window', 'operator', 'operator', 'operator']);
  });

  const refusals: [string, string, RegExp][] = [
    ['nothing', ' \n', /empty/],
    ['a plan that is cut off', REST_JOB.slice(0, 900), /cut off/],
    ['two plans', EXECUTION_PLAN + EXECUTION_PLAN, /more than one plan/],
    ['curly quotes', EXECUTION_PLAN.replace(/"(.*?)"/g, '“$1”'), /curly quotes/],
    ["Flink's error", '{"errors":["Job could not be found."]}', /error from Flink.*could not be found/],
    ['a list of jobs', '{"jobs":[]}', /lists jobs/],
    ['a plain EXPLAIN', '== Abstract Syntax Tree ==\n== Optimized Execution Plan ==', /JSON_EXECUTION_PLAN/],
    ['a table that cuts the plan short', '| == Abstract Syntax Tree ==\nL... |', /cut the plan short/],
    ["a DataSet program's plan", readFixture('plans', 'dataset-1.14/execution-plan.json'), /DataSet/],
    ['a missing field', '{"nodes":[{"id":1,"type":"a"}]}', /`nodes.0.parallelism` is missing/],
    ['an edge from nowhere', chainOf(['a', 'b']).replace('[{"id":0,"ship', '[{"id":9,"ship'), /edge from the node 9/],
    ['a cycle', chainOf(['a', 'b']).replace('[]', '[{"id":1}]'), /cycle/],
    ['too much text', ' '.repeat(MAX_PLAN_LENGTH + 1), /more than 20,000,000 characters/],
    ['too many operators', chainOf(Array<string>(10_001).fill('a')), /more than 10,000 operators/],
  ];
  for (const [what, text, message] of refusals)
    it(`names the cause for ${what}`, () =>
      assert.throws(
        () => importPlan(text),
        (error) => error instanceof ImportError && message.test(error.message),
      ));

  it('imports the most operators that it allows', () => {
    assert.equal(planOf(importPlan(chainOf(Array<string>(10_000).fill('Map')))).summary.operators, 10_000);
  });
});
