import assert from 'node:assert/strict';
import { checkFinding, checkFix, findingsOf } from '../support/check.ts';

const codesOf = (text: string) => [...new Set(findingsOf(text).map(({ code }) => code))].sort();
const REJECTED = 'source a (uid: "a", parallelism: 9) |> forward |> sink (print, parallelism: 2)';
const TWO_FINDINGS = 'source a (uid: "a", parallelism: 2) |> sink (print, parallelism: 4)';
const [BROKEN, REGION] = ['chain-broken-by-parallelism', 'single-failover-region'];

describe('sluice-ignore', () => {
  it('never hides text that does not compile', () => {
    for (const comment of ['// sluice-ignore -- meant', '// sluice-ignore-file', '// sluice-ignore unknown-step'])
      assert.deepEqual(codesOf(`${comment}\nsource a (uid: "a") |> map m |> snk out (discard)`), ['unknown-step']);
  });

  it('hides what Flink rejects only by its code', () => {
    assert.deepEqual(codesOf(`// sluice-ignore-file\n${REJECTED}`), ['forward-parallelism-mismatch']);
    assert.deepEqual(codesOf(`// sluice-ignore forward-parallelism-mismatch\n${REJECTED}`), []);
  });

  it('hides every other finding when it has only a reason', () => {
    for (const rest of ['', ' -- a one-off job', ': -- meant', ' (a one-off job)'])
      assert.deepEqual(codesOf(`// sluice-ignore${rest}\n${TWO_FINDINGS}`), [], rest);
  });

  it('takes a code in brackets, in quotes or after dashes for a code', () => {
    for (const rest of [
      `(${BROKEN})`,
      ` (${BROKEN})`,
      `[${BROKEN}]`,
      ` "${BROKEN}"`,
      ` -- ${BROKEN}`,
      `: ${BROKEN} as meant`,
    ])
      assert.deepEqual(codesOf(`// sluice-ignore-file${rest}\n${TWO_FINDINGS}`), [REGION], rest);
  });

  it('hides nothing, and says so, when it has a slip', () => {
    for (const comment of [
      'sluice-ignore(chain-brokn)',
      'sluice-ignore 全部',
      'sluice-ignore all',
      'sluice-disable',
      'sluice-ignore-next-line',
    ])
      assert.deepEqual(codesOf(`// ${comment}\n${TWO_FINDINGS}`), [BROKEN, 'invalid-ignore', REGION], comment);
    checkFinding('invalid-ignore', '/* sluice-ignore few-keys, «missing-uids» */ source a |> map', /`missing-uid`\?/);
    checkFix(
      'invalid-ignore',
      /ignore/,
      '// sluice-ignor few-keys\nsource a |> map',
      '// sluice-ignore few-keys\nsource a |> map',
    );
  });

  it('leaves other comments alone', () =>
    assert.deepEqual(codesOf(`// sluice-flink reads this\n// see sluice-ignore\n${TWO_FINDINGS}`), [BROKEN, REGION]));
});
