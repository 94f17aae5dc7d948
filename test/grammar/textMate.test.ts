import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import oniguruma from 'vscode-oniguruma';
import textmate, { type IGrammar } from 'vscode-textmate';
import { KINDS } from '../../grammar/catalogue.ts';
import { ROOT } from '../support/paths.ts';
import { EVERYTHING } from '../support/texts.ts';

describe('the TextMate grammar', () => {
  let grammar: IGrammar;

  before(async () => {
    await oniguruma.loadWASM(
      readFileSync(createRequire(import.meta.url).resolve('vscode-oniguruma/release/onig.wasm')),
    );
    const own = readFileSync(join(ROOT, 'grammar', 'sluice.tmLanguage.json'), 'utf8');
    // VS Code brings Java. This stand-in opens a block and never closes it, as half-typed code does.
    const java = JSON.stringify({
      scopeName: 'source.java',
      repository: { code: { patterns: [{ name: 'meta.call.java', begin: '\\(', end: '(?!)' }] } },
    });
    const registry = new textmate.Registry({
      onigLib: Promise.resolve(oniguruma),
      loadGrammar: async (scope) => textmate.parseRawGrammar(scope === 'source.sluice' ? own : java, 'grammar.json'),
    });
    grammar = (await registry.loadGrammar('source.sluice'))!;
  });

  function scopesOf(text: string, word: string): string {
    const lines = text.slice(0, text.indexOf(word)).split('\n');
    let state = textmate.INITIAL;
    for (const line of lines.slice(0, -1)) state = grammar.tokenizeLine(line, state).ruleStack;
    const { tokens } = grammar.tokenizeLine(text.split('\n')[lines.length - 1]!, state);
    return tokens.findLast(({ startIndex }) => startIndex <= lines.at(-1)!.length)!.scopes.join(' ');
  }

  const cases: [string, RegExp][] = [
    ['job "', /keyword\.other\.job/],
    ['Fraud', /string\.quoted/],
    ['org.acme.Scorer', /entity\.name\.namespace/],
    ['interval', /meta\.embedded\.block\.yaml entity\.name\.tag/],
    ['30 s', /constant\.numeric\.yaml/],
    ['"4"', /string\.quoted/],
    ['# trailing', /comment/],
    ['const heavy', /^source\.sluice storage\.\S+$/],
    ['1_2', /constant\.numeric/],
    ['\\u0062', /constant\.character\.escape/],
    ['付款', /variable\.other\.definition/],
    ['partitions', /attribute-name/],
    ['new Parser', /meta\.embedded\.block\.java/],
    ['"`")', /meta\.call\.java/],
    ['new Scorer', /meta\.embedded\.block\.java/],
    ['|> keyBy byCard', /^source\.sluice keyword\.operator\.pipe\.sluice$/],
    ['500ms', /constant\.numeric/],
    ['sluice-ignore', /comment\.line/],
  ];
  for (const [word, scope] of cases) it(`scopes ${word}`, () => assert.match(scopesOf(EVERYTHING, word), scope));

  it('knows every kind of the catalogue', () => {
    for (const kind of KINDS)
      assert.match(scopesOf(kind === 'source' ? 'source x' : `x |> ${kind} y`, kind), /keyword|storage/, kind);
  });
});
