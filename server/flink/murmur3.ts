/**
 * MurmurHash3 with 128 bits of output and seed 0, which is Guava's `murmur3_128(0)`. Every operator is hashed on every
 * keystroke, for which the libraries and `BigInt` are too slow: see docs/performance.md.
 */

/** A Java `long` as two halves. Each method changes it in place. */
class Long {
  high = 0;
  low = 0;

  set(high: number, low: number): this {
    this.high = high | 0;
    this.low = low | 0;
    return this;
  }

  add(high: number, low: number): this {
    const sum = (this.low + low) | 0;
    return this.set(this.high + high + (sum >>> 0 < low >>> 0 ? 1 : 0), sum);
  }

  xor(high: number, low: number): this {
    return this.set(this.high ^ high, this.low ^ low);
  }

  times(high: number, low: number): this {
    // The product of the low halves has up to 64 bits, so its upper half is found from pieces of 16.
    const lower = (this.low & 0xffff) * (low >>> 0);
    const upper = (this.low >>> 16) * (low >>> 0);
    const carry = Math.floor((upper + Math.floor(lower / 0x10000)) / 0x10000);
    return this.set(Math.imul(this.high, low) + Math.imul(this.low, high) + carry, Math.imul(this.low, low));
  }

  /** By 1 to 31 bits. */
  rotate(bits: number): this {
    const { high, low } = this;
    return this.set((high << bits) | (low >>> (32 - bits)), (low << bits) | (high >>> (32 - bits)));
  }

  avalanche(): this {
    this.xor(0, this.high >>> 1).times(0xff51afd7, 0xed558ccd);
    this.xor(0, this.high >>> 1).times(0xc4ceb9fe, 0x1a85ec53);
    return this.xor(0, this.high >>> 1);
  }
}

/** Writes the hash of the first `length` bytes of `input`, which must go on with zeros up to the next multiple of 16. */
export function murmur3(input: DataView, length: number, output: DataView, at: number): void {
  const h1 = new Long();
  const h2 = new Long();
  const k = new Long();
  for (let block = 0; block < length; block += 16) {
    const isWhole = block + 16 <= length;
    k.set(input.getInt32(block + 4, true), input.getInt32(block, true));
    k.times(0x87c37b91, 0x114253d5).rotate(31).times(0x4cf5ad43, 0x2745937f);
    h1.xor(k.high, k.low);
    if (isWhole) h1.rotate(27).add(h2.high, h2.low).times(0, 5).add(0, 0x52dce729);
    k.set(input.getInt32(block + 12, true), input.getInt32(block + 8, true));
    k.times(0x4cf5ad43, 0x2745937f).rotate(31).rotate(2).times(0x87c37b91, 0x114253d5);
    h2.xor(k.high, k.low);
    if (isWhole) h2.rotate(31).add(h1.high, h1.low).times(0, 5).add(0, 0x38495ab5);
  }
  h2.xor(0, length);
  h1.xor(0, length).add(h2.high, h2.low);
  h2.add(h1.high, h1.low).avalanche();
  h1.avalanche().add(h2.high, h2.low);
  h2.add(h1.high, h1.low);
  output.setInt32(at, h1.low, true);
  output.setInt32(at + 4, h1.high, true);
  output.setInt32(at + 8, h2.low, true);
  output.setInt32(at + 12, h2.high, true);
}
