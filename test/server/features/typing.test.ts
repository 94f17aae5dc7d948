/** Types jobs key by key against a model of VS Code's list of suggestions. test/editor/typing.test.ts uses the real one. */
import assert from 'node:assert/strict';
import { nodesOf } from '../../../grammar/walk.ts';
import { analyzeText } from '../../../server/sources/sluice/analyzeText.ts';
import { completeAt } from '../../../server/features/completion.ts';
import type { Suggestion } from '../../../server/features/suggestion.ts';
import { TRIGGERS } from '../../../server/lsp/completion.ts';
import { jobsIn } from '../../support/paths.ts';
import { EVERYTHING } from '../../support/texts.ts';
import { AWKWARD, EXAMPLES, LATER_TEXT } from '../../support/typedJobs.ts';

const WORD = /[\p{L}\p{M}\p{N}_]/u;

/** The brackets and quotes that the editor has closed by itself, for a cursor at `offset`. */
function closersAt(text: string, offset: number): string {
  const open: string[] = [];
  const tokens = /\/\/.*|\/\*[^]*?(?:\*\/|$)|```[^]*?(?:```|$)|`[^`]*`|"(?:\\.|[^"\\\n])*"|(["`]).*$|[()[\]{}]/g;
  for (const [token, quote] of text.slice(0, offset).matchAll(tokens)) {
    if (quote ?? /^[([{]/.test(token)) open.push(quote ?? { '(': ')', '[': ']' }[token] ?? '\n}');
    else if (/^[)\]}]/.test(token)) open.pop();
  }
  return open.reverse().join('');
}

/** At least what VS Code takes for a match: the letters in order, with two neighbours perhaps swapped. */
function matches(typed: string, { label, filter = label }: Suggestion): boolean {
  const letters = [...typed.toLowerCase()];
  const orders = letters.map((_, i) => (i < 2 ? letters : letters.with(i - 1, letters[i]!).with(i, letters[i - 1]!)));
  const isIn = (order: string[], from = 0) =>
    order.every((letter) => (from = filter.toLowerCase().indexOf(letter, from) + 1));
  return !typed || orders.some((order) => isIn(order));
}

function checkTyping(text: string, after: (offset: number) => string): number {
  const ask = (offset: number, byDot = false) => {
    const completions = completeAt(analyzeText(text.slice(0, offset) + after(offset), { rules: [] }), offset, byDot);
    // A list that arrives late is matched with all that was typed meanwhile, and must not outlive its word.
    for (const { label, filter = label } of completions.suggestions)
      assert.doesNotMatch(filter.replace(/^\|> /, ''), / /);
    return completions;
  };
  for (const { index } of text.matchAll(/^\w/gm)) ask(index + 1);
  let lists = 0;
  for (const { index: end } of text.matchAll(/\n/g)) {
    // The list may have opened at any key of the line's last word.
    const last = text.slice(0, end).search(/[^ \n]*$/);
    for (let offset = last; offset <= end; offset++) {
      const key = text[offset - 1] ?? '';
      if (!WORD.test(key) && !TRIGGERS.includes(key)) continue;
      const { span, suggestions } = ask(offset, TRIGGERS.includes(key));
      const typed = text.slice(span.start, end);
      const shown = suggestions.filter((suggestion) => matches(typed, suggestion));
      if (!shown.length) continue;
      // Enter starts a new line only if the best match would change nothing.
      const best = shown.find(({ label, filter = label }) => filter === typed) ?? shown[0]!;
      assert.equal(best.insert ?? best.label, typed, `Enter after: ${text.slice(Math.max(0, end - 60), end)}`);
      lists++;
    }
  }

  const { syntax, program } = analyzeText(text);
  const offered = (start: number, length = 1) => ask(start + length).suggestions.map(({ label }) => label);
  const newNames = [...program.definitions.values()].map(({ name }) => name);
  const known = [...program.definitions.values()].flatMap(({ uses }) => uses);
  for (const node of nodesOf(syntax)) {
    if (node.type === 'join') known.push(node.kind);
    if (node.type !== 'step') continue;
    known.push(node.kind, ...(node.options?.named.flatMap(({ key, quoted }) => (quoted ? [] : key)) ?? []));
    const words = node.options?.positional.flatMap((value) => (value.type === 'path' ? value.parts : [])) ?? [];
    (node.kind.text === 'keyBy' ? newNames : known).push(...words);
  }
  for (const { text: name, start } of newNames)
    for (const length of [1, name.length]) assert.deepEqual(offered(start, length), [], `at the new name ${name}`);
  // After the fields of a key, the first option cannot be told from another field.
  for (const { text: word, start } of known.filter((it) => !/keyBy[^(]*\([^:]*$/.test(text.slice(0, it.start))))
    assert.ok(
      offered(start).includes(word),
      `${word} is not offered after: ${text.slice(Math.max(0, start - 60), start)}`,
    );
  return lists;
}

describe('typing a job', () => {
  const jobs = [...EXAMPLES, AWKWARD, { name: 'all of the syntax', text: EVERYTHING }];
  for (const { name, text } of jobs) {
    it(`${name}, into an empty file`, () => void checkTyping(text, (offset) => closersAt(text, offset)));
    it(`${name}, in front of other text`, () => void checkTyping(text, () => LATER_TEXT));
  }

  it('the jobs of the corpus that Flink accepts', () => {
    const valid = jobsIn('corpus', 'named').filter(({ text }) => analyzeText(text).valid);
    const lists = valid.reduce((sum, { text }) => sum + checkTyping(text, (offset) => closersAt(text, offset)), 0);
    assert.ok(lists > 40, `Enter met only ${lists} lists`);
  });
});
