import assert from 'node:assert/strict';
import fc from 'fast-check';
import { compareStateForms } from '../../../server/restore/edits/stateForm.ts';

const verdict = (old: string[], next: string[]) => compareStateForms(old, next).type;
const reducing = (type: string, key = 'Long') => ['operator: Reduce', `key: ${key}`, `state reduced: ${type}`];

// test/flink/diffJars.test.ts holds the definite answers against real restores.
describe('the form of state', () => {
  const TYPES = [
    ['List(Tuple2(Long, a.B(x Int)))', 'List(Tuple2(Long, a.B(x Int, y String)))', 'same'],
    ['List(Tuple2(Long, a.B(x Int)))', 'List(Tuple2(Long, a.B(x Long)))', 'refused'],
    ['a.B(x Kryo:a.C#1, y Int)', 'a.B(x Kryo:a.C#2, y Long)', 'refused'],
    ['a.B(x Kryo:a.C#1)', 'a.B(x Kryo:a.C#1, y Int)', 'same'],
    ['a.B(x Int)', 'a.B(a.Base.x Int)', 'unknown'],
    ['a.B(x Int)', 'Pojo:a.B#1', 'unknown'],
    ['Map(a.B(x Int), Long)', 'Map(a.B(x Int, y Int), Long)', 'unknown'],
  ] as const;
  for (const [old, next, expected] of TYPES)
    it(`is ${expected} from ${old} to ${next}`, () => assert.equal(verdict(reducing(old), reducing(next)), expected));

  it('refuses another key only where there is keyed state for sure', () => {
    assert.equal(verdict(['key: Long'], ['keyed by: String']), 'refused');
    assert.equal(verdict(['keyed by: Long'], ['key: String']), 'unknown');
    assert.equal(verdict(['keyed by: Long'], ['key: Long']), 'same');
  });

  it('calls a state lost only when all names of the new code are known', () => {
    const old = ['operator: Process', 'declares: a%3ab, c', 'code: 1', 'values: 1'];
    assert.deepEqual(compareStateForms(old, ['operator: Process', 'declares: c', 'code: 2', 'values: 1']), {
      type: 'lost',
      why: 'It no longer declares the state `a:b`',
    });
    assert.equal(verdict(old, ['operator: Process', 'code: 2', 'values: 1']), 'unknown');
  });

  it('vouches for nothing that was not read', () => {
    const unread = ['operator: Process', 'unread: StackOverflowError'];
    assert.deepEqual([verdict(unread, unread), verdict(reducing('Long'), unread)], ['unknown', 'unknown']);
  });

  it('takes any text, since a file can be edited', () => {
    const type = fc.string({ unit: fc.constantFrom(...'(), #a%') });
    fc.assert(
      fc.property(type, type, (a, b) => void verdict(reducing(a, b), reducing(b, a))),
      { seed: 1 },
    );
  });
});
