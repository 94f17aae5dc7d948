import assert from 'node:assert/strict';
import fc from 'fast-check';
import { format } from '../../grammar/format.ts';
import { parse } from '../../grammar/parser.ts';
import { analyzeText } from '../../server/sources/sluice/analyzeText.ts';
import { anyText, restyled, RUNS, SEED } from '../support/texts.ts';
import { assertSameJob } from '../support/sameJob.ts';

const holds = (promise: (text: string, formatted: string) => void) => () =>
  fc.assert(
    fc.property(fc.oneof(restyled(), anyText()), (text) => promise(text, format(text))),
    { seed: SEED, numRuns: RUNS },
  );

describe('the formatter', () => {
  it('sets spacing and indentation, and leaves line breaks to the author', () => {
    const before =
      'config{\n\t\tparallelism.default: 2\n}\n\n\n\nconst n=2\n   source a( kafka ,uid:"a" )|>\nkeyBy (id)   // why\n|>map b(\nparallelism:n,\n)';
    const after =
      'config {\n  parallelism.default: 2\n}\n\nconst n = 2\nsource a (kafka, uid: "a")\n  |> keyBy(id) // why\n  |> map b (\n    parallelism: n,\n  )\n';
    assert.equal(format(before), after);
  });

  it('keeps a byte order mark and CRLF', () =>
    assert.equal(format('\uFEFFsource a\r\n|> map'), '\uFEFFsource a\r\n  |> map\r\n'));

  it('leaves a statement with a syntax error as it is', () =>
    assert.equal(format('source  a ->  map\nsource  b'), 'source  a ->  map\nsource b\n'));

  const plain = (text: string) => text.replace(/[\s\u200B]+/g, '');
  const comments = (text: string) => parse(text).comments.map((comment) => plain(comment.text));
  const meaning = (text: string) => {
    const { program, findings } = analyzeText(text);
    return [program.job.settingsInForce.map(({ key, value }) => [key, value]), findings.map(({ code }) => code)];
  };

  it(
    'changes nothing but white space',
    holds((text, formatted) => assert.equal(plain(formatted), plain(text))),
  );
  it(
    'keeps every comment',
    holds((text, formatted) => assert.deepEqual(comments(formatted), comments(text))),
  );
  it(
    'is idempotent',
    holds((_, formatted) => assert.equal(format(formatted), formatted)),
  );
  it(
    'never changes the job, its settings or its findings',
    holds((text, formatted) => {
      assertSameJob(formatted, text);
      assert.deepEqual(meaning(formatted), meaning(text));
    }),
  );
});
