import assert from 'node:assert/strict';
import { parse, SluiceParser } from '../../grammar/parser.ts';
import { analyzeText } from '../../server/sources/sluice/analyzeText.ts';
import { checkFinding, checkFix, planOf, unmark } from '../support/check.ts';
import { EVERYTHING } from '../support/texts.ts';

const shapeOf = (text: string) =>
  parse(text).statements.map((statement) =>
    statement.type === 'pipeline' ? statement.elements.length : statement.type,
  );

describe('the parser', () => {
  it("passes Chevrotain's own check of the grammar", () =>
    assert.deepEqual(new SluiceParser(true).read('').problems, []));

  it('reads all of the syntax', () => {
    assert.deepEqual(parse(EVERYTHING).problems, []);
    assert.deepEqual(shapeOf(EVERYTHING), ['job', 'import', 'import', 'config', 'const', 'const', 2, 1, 5, 3]);
    assert.equal(planOf(EVERYTHING).summary.operators, 10);
  });

  it('ends a statement at a line break, but not next to |>, in brackets, or before ( or Java', () => {
    assert.deepEqual(shapeOf('source a\nsource b'), [1, 1]);
    assert.deepEqual(shapeOf('source a |>\nmap b\n|> map c\n(uid:\n"c")\n`x`\nc |> sink'), [3, 2]);
  });

  it('takes kinds as names, and reserved words as fields', () => {
    assert.equal(
      planOf('source map |> filter filter\nmap |> keyBy(event.source, config) |> reduce reduce').summary.operators,
      3,
    );
  });

  describe('gives a half-typed statement one error, and analyses the rest', () => {
    const cases: [string, RegExp][] = [
      ['source a «|>»', /Expected a step such as/],
      ['source a «(»kafka', /never closed/],
      ['source a (kafka, parallelism«:»', /Expected a value/],
      ['source a (topic: «"pay)»', /no closing quote/],
      ['source a |> map b «`x -> x»', /no closing backtick/],
      ['«union»', /streams in brackets/],
      ['«job»', /job's name/],
      ['const n «=»', /Expected a value/],
      ['«import»', /Java class/],
      ['«config {»\n  parallelism.default: 1', /never closed/],
      ['config {\n  «parallelism»\n}', /needs a value/],
    ];
    for (const [marked, message] of cases)
      it(JSON.stringify(marked), () => {
        const whole = `${marked}\nsource last (kafka) |> sink out (discard)\n`;
        checkFinding('syntax-error', whole, message);
        const { plan, findings } = analyzeText(unmark(whole).text);
        assert.equal(findings.filter(({ severity }) => severity === 'error').length, 1);
        assert.ok(plan!.jobGraph.vertices.some(({ name }) => name === 'Source: last -> out: Writer'));
      });
  });

  describe('names the cause of a slip, and mends it', () => {
    const cases: [string, RegExp, string][] = [
      ['source a «->» sink b', /joined with `\|>`, not `->`/, 'source a |> sink b'],
      ['source a (uid: «“x”») |> sink b', /curly/, 'source a (uid: "x") |> sink b'],
      ["source a (uid: «'x'») |> sink b", /single/, 'source a (uid: "x") |> sink b'],
      ['config {\n  parallelism.default« = »2\n}', /not `key = value`/, 'config {\n  parallelism.default: 2\n}'],
      ['source a«.map»(x -> x) |> sink b', /not called as in Java/, 'source a |> map `x -> x` |> sink b'],
      ['source a |> map«(x -> x)»', /between backticks/, 'source a |> map `x -> x`'],
      ['source a (parallelism «=» 2) |> map', /set with `:`/, 'source a (parallelism : 2) |> map'],
      ['source a |> sink b«;»', /without `;`/, 'source a |> sink b'],
      ['source a (kafka «uid»: "a") |> map', /comma is missing/, 'source a (kafka, uid: "a") |> map'],
      ['source a (idleness: «5sec») |> map', /units are/, 'source a (idleness: 5s) |> map'],
      ['source a (file, path: "C:«\\d»ata") |> map', /not an escape/, 'source a (file, path: "C:\\\\data") |> map'],
    ];
    for (const [marked, message, mended] of cases)
      it(marked, () => {
        checkFinding('syntax-error', marked, message);
        checkFix('syntax-error', /./, unmark(marked).text, mended);
        assert.deepEqual(parse(mended).problems, []);
      });
  });
});
