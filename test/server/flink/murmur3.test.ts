import assert from 'node:assert/strict';
import fc from 'fast-check';
import library from 'murmurhash3js-revisited';
import { murmur3 } from '../../../server/flink/murmur3.ts';

describe('murmur3', () => {
  it('gives what a library gives, for every length of the last block', () => {
    const hashesAlike = (bytes: Uint8Array) => {
      const padded = Uint8Array.of(...bytes, ...new Uint8Array(15));
      const output = new DataView(new ArrayBuffer(16));
      murmur3(new DataView(padded.buffer), bytes.length, output, 0);
      const halves = [0, 8].map((at) => output.getBigUint64(at, true).toString(16).padStart(16, '0'));
      assert.equal(halves.join(''), library.x64.hash128(bytes));
    };
    fc.assert(fc.property(fc.uint8Array({ maxLength: 70, size: 'max' }), hashesAlike), { seed: 1, numRuns: 3000 });
  });
});
