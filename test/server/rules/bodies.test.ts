import { checkFinding, checkFix, checkNoFinding } from '../../support/check.ts';
import { readFixture } from '../../support/paths.ts';

describe('body-changes-job', () => {
  const code = 'body-changes-job';

  it('points at a second operator or an exchange', () => {
    checkFinding(code, 'source a |> map `.map(x -> x.map(y))«.filter(x -> true)»`', /step of its own/);
    checkFinding(code, 'source a |> map `«.rebalance()».map(f)`');
    checkFinding(code, 'source a |> keyBy `.keyBy(k)«.sum(1)»` |> map');
  });
  it('moves a setting into the options', () => {
    checkFix(code, /uid/, 'source a |> map m `.map(f).uid("m(1")`', 'source a |> map m (uid: "m(1") `.map(f)`');
    checkFix(
      code,
      /never/,
      'source a |> map `.map(f).disableChaining()`',
      'source a |> map (chaining: never) `.map(f)`',
    );
  });
  it('is quiet on a chain that makes one operator, and where the option wins', () => {
    checkNoFinding(code, readFixture('java', 'every-form.sluice'));
    checkNoFinding(code, 'source a |> map (parallelism: 2) `.map(f).returns(T).setParallelism(8) // .map(g)`');
  });
});
