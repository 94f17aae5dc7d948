import assert from 'node:assert/strict';
import { analyzeText } from '../../../server/sources/sluice/analyzeText.ts';
import { applyEdits } from '../../../server/sources/sluice/edits/edits.ts';
import { rename, symbolAt } from '../../../server/features/names.ts';
import { unmark } from '../../support/check.ts';

function renamed(marked: string, name: string): string {
  const { text, cursor } = unmark(marked);
  const result = rename(analyzeText(text), cursor, name);
  return 'edits' in result ? applyEdits(text, result.edits) : result.refusal;
}

describe('rename', () => {
  it('changes a step and its uses, but no field, comment, string or Java', () =>
    assert.equal(
      renamed('source a (uid: "a") // a\n¦a |> keyBy(a) `a`\nunion(a, a.late)', '订单'),
      'source 订单 (uid: "a") // a\n订单 |> keyBy(a) `a`\nunion(订单, 订单.late)',
    ));

  it('follows a constant into broken and misspelt steps', () =>
    assert.equal(
      renamed('const ¦n = 2\nsource a (paralelism: n) |> mapp (parallelism: n) |> map (parallelism: n', 'wide'),
      'const wide = 2\nsource a (paralelism: wide) |> mapp (parallelism: wide) |> map (parallelism: wide',
    ));

  it('changes a declared side output, of that operator only', () =>
    assert.equal(
      renamed('source a |> process p (outputs: (bad: `B`)) |> process q\nunion(p.¦bad, q.bad)', 'odd'),
      'source a |> process p (outputs: (odd: `B`)) |> process q\nunion(p.odd, q.bad)',
    ));

  it('follows a constant into lists that nothing reads, or that are read twice', () =>
    assert.equal(
      renamed('const ¦a = "x"\nconst b = [a]\nconst c = [a]\nsource s |> keyBy(keys: c) |> keyBy(keys: c)', 'z'),
      'const z = "x"\nconst b = [z]\nconst c = [z]\nsource s |> keyBy(keys: c) |> keyBy(keys: c)',
    ));

  describe('follows a constant into Java, where « marks its uses', () => {
    const bodies = [
      'x -> x > «n ? -«n : f(«n, a[«n]) + «n',
      'x -> "n" + \'n\' + """\n n """ /* n */ + «n // n',
      'x -> x.n + x . n + x.get().n + n() + nn + $n + n$ + 1n + f(X::n, «n::toString) + «n.length',
      'n -> n % 2',
      'f(n -> g(n, n), «n, (a, n) -> a + n, (Map<A, B> n) -> new P<A, B>(n), «n)',
      'x -> { int a = «n; { long n = 1; use(n); } return «n; }',
      'x -> { f(«n); List<int[]> n = g(); return n; }',
      'x -> { int a = 1, n = 2; return n; }',
      'x -> MAX < a && b > «n',
      'x -> f(a < b, c > «n)',
      'x -> { for (int n = 0; n < 3; n++) { f(n); } for (var n : of(«n)) f(n); return «n; }',
      'x -> { try { f(«n); } catch (E n) { f(n); } return «n; }',
      'x -> { if (x instanceof Long n && n > 0) return n; return «n; }',
      'new F<A>() { int f() { return n; } int n; }',
      'new F<A>(«n) { int f(int[] n) throws E { return n[0]; } int g(int... a) { return «n; } }',
      'x -> switch (x) { case «n -> «n; case 1, «n -> 2; default -> «n; }',
      'x -> { n: for (;;) { break n; } return (int) «n; }',
      '.window(of(«n',
    ];
    for (const body of bodies)
      it(body, () => {
        const job = (name: string) => `const ${name} = 2\nsource a |> map \`${body.replaceAll('«n', name)}\``;
        assert.equal(renamed(job('n').replace('const ', 'const ¦'), 'limit'), job('limit'));
      });
  });

  it('finds a constant in every kind of body, from any of them, also above its declaration', () => {
    const job =
      'source a (watermarks: `w(¦n)`) |> process (outputs: (o: `t(n)`)) ```n```\nconst t = `f(n)`\nconst n = 1s';
    assert.equal(renamed(job, 'z'), job.replace('¦', '').replace(/\bn\b/g, 'z'));
    const { text, cursor } = unmark(job);
    const { declaration, uses } = symbolAt(analyzeText(text), cursor)!;
    assert.deepEqual([declaration!.start, uses.length], [text.lastIndexOf('n ='), 4]);
  });

  it('leaves Java alone for a constant that no body can see', () =>
    assert.equal(renamed('const ¦n = ["a"]\nsource a |> map `n`', 'z'), 'const z = ["a"]\nsource a |> map `n`'));

  it('refuses a name that a body has another use for', () => {
    const job =
      'import static java.lang.Math.PI\nconst ¦n = 2\nsource a |> map `x -> x + n` |> map `y -> Types.of(PI)`';
    assert.match(renamed(job, 'x'), /has a variable `x` of its own/);
    assert.match(renamed(job, 'PI'), /already uses `PI`/);
    assert.match(renamed(job, 'Types'), /already uses `Types`/);
    assert.match(renamed(job, 'int'), /keyword of Java/);
    assert.match(renamed(job, 'y'), /`x -> x \+ y` \|> map `y -> Types/);
  });

  it('keeps a side output apart from its siblings', () => {
    const job = 'source a |> process p (outputs: (¦bad: `B`, odd: `O`))\np.bad |> sink\np.typo |> sink';
    assert.match(renamed(job, 'odd'), /already has a side output `odd`/);
    assert.match(renamed(job, 'typo'), /already has a side output/);
  });

  it('changes side outputs that a constant declares, or a step with a mistake', () => {
    const shared =
      'const o = (bad: `B`)\nsource a |> process p (outputs: o) |> process q (outputs: o)\nunion(p.¦bad, q.bad)';
    const misspelt = 'source a |> proces p (outputs: (¦bad: `B`))\np.bad |> sink';
    for (const job of [shared, misspelt]) assert.equal(renamed(job, 'odd'), job.replace(/¦?bad/g, 'odd'));
  });

  it('refuses a name that would break the file or change its meaning', () => {
    assert.match(renamed('source ¦a |> map b', 'b'), /already taken/);
    assert.match(renamed('source ¦a', 'union'), /reserved/);
    assert.match(renamed('source ¦a', 'a-b'), /letters, digits/);
    assert.match(renamed('source ¦a |> map', 'kafka'), /means something else/);
    assert.match(renamed('const ¦c = never\nsource a |> map (chaining: c)', 'head'), /means something else/);
    assert.match(renamed('source a |> keyBy |> window w\nw.¦late |> map', 'tardy'), /Only the name/);
    assert.match(renamed('source a |> keyBy |> window late\nlate.¦late |> map', 'tardy'), /Only the name/);
    assert.match(renamed('const ¦c = never\nconst d = head\nsource a |> map (chaining: d)', 'head'), /something else/);
  });
});
