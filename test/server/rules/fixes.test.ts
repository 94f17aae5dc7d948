import assert from 'node:assert/strict';
import { analyzeText, type TextAnalysis } from '../../../server/sources/sluice/analyzeText.ts';
import { applyEdits } from '../../../server/sources/sluice/edits.ts';
import { whatIfEdits } from '../../../server/panel/whatIfEdits.ts';
import { checkFix, findingsOf } from '../../support/check.ts';
import { randomJob } from '../../support/randomJobs.ts';

describe('fixes', () => {
  it('compile and remove their finding, in random jobs', () => {
    let tried = 0;
    for (let seed = 1; seed <= 400; seed++) {
      const oldest = seed % 4 === 0;
      const options = { version: oldest ? '1.12' : '2.2' };
      const text = randomJob(seed, { size: 3, cluster: seed % 2 === 0, oldest });
      const before = analyzeText(text, options);
      for (const { message, fixes } of before.complete ? before.findings : [])
        for (const { title, edits } of fixes?.() ?? []) {
          const after = analyzeText(applyEdits(text, edits), options);
          const alike = ({ findings }: TextAnalysis) => findings.filter((other) => other.message === message).length;
          assert.ok(after.complete && alike(after) < alike(before), `${title}\n${message}\n${text}`);
          tried++;
        }
    }
    assert.ok(tried > 800, `only ${tried} fixes were tried`);
  });
});

describe("a fix at a constant's use", () => {
  const code = 'chain-broken-by-parallelism';
  const job = (constants: string, more = '') =>
    `${constants}\nsource a (parallelism: 4) |> map b (parallelism: wide)${more}`;
  const titlesOf = (text: string) =>
    findingsOf(text, code)[0]!.fixes!().flatMap(({ title }) => /of b to 4(.*)/.exec(title)?.[1] ?? []);

  it('changes the constant that has no other use', () => {
    assert.deepEqual(titlesOf(job('const wide = 8')), [', by changing the constant wide']);
    checkFix(code, /of b/, job('const wide = 8 // why'), job('const wide = 4 // why'));
    checkFix(code, /of b/, job('const n = 8\nconst wide = n'), job('const n = 4\nconst wide = n'));
  });
  it('offers both ways where it has, be that in Java', () => {
    for (const more of [' |> keyBy |> reduce c (parallelism: wide)', ' `x -> x * wide`'])
      assert.deepEqual(titlesOf(job('const wide = 8', more)), [
        ', by changing the constant wide for all uses',
        ', in place of the constant wide',
      ]);
  });
  it('leaves the constant where changing it brings an error', () =>
    assert.deepEqual(titlesOf(job('const wide = 8', ' |> keyBy |> reduce c (parallelism: 6, maxParallelism: wide)')), [
      ', in place of the constant wide',
    ]));
  it("keeps the constant in the panel's Apply too", () => {
    const text = job('const wide = 8');
    const edits = whatIfEdits(analyzeText(text), { config: {}, parallelism: { 'b~0': 2 } });
    assert.equal(applyEdits(text, edits), job('const wide = 2'));
  });
});
