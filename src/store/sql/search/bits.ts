// Whole numbers below 2^31 in a stream of bits: of a fixed width, or in the exponential Golomb code of some order. That
// takes `order + 1` bits for a number below 2^order, and two more for each doubling.
import { NephilaError } from '../../../core/errors.ts';

const damaged = () =>
  new NephilaError(
    'store-failed',
    'the search index is damaged; delete index.sqlite, or its schema in PostgreSQL, and the next search builds it again',
  );

/** So many bits fit in 32 beside the rest of a byte. */
const AT_ONCE = 24;

/** How many bits a number has. */
export const widthOf = (value: number): number => 32 - Math.clz32(value);

/** The order that suits numbers with this mean. */
export const orderFor = (mean: number): number => Math.max(widthOf(mean) - 2, 0);

export class BitWriter {
  #bytes = new Uint8Array(2048);
  #length = 0;
  #pending = 0;
  #pendingBits = 0;

  /** In bytes. */
  get length(): number {
    return this.#length;
  }

  fixed(value: number, width: number): void {
    if (width > AT_ONCE) {
      this.fixed(value >>> AT_ONCE, width - AT_ONCE);
      this.fixed(value & (2 ** AT_ONCE - 1), AT_ONCE);
      return;
    }
    if (this.#length + 4 > this.#bytes.length) this.#grow();
    const pending = (this.#pending << width) | value;
    let bits = this.#pendingBits + width;
    for (; bits >= 8; bits -= 8) this.#bytes[this.#length++] = pending >>> (bits - 8);
    this.#pending = pending & 0xff;
    this.#pendingBits = bits;
  }

  golomb(value: number, order: number): void {
    const shifted = value + (1 << order);
    const width = widthOf(shifted);
    const zeros = width - 1 - order;
    if (zeros + width <= AT_ONCE) this.fixed(shifted, zeros + width);
    else {
      this.fixed(0, zeros);
      this.fixed(shifted, width);
    }
  }

  /** Gives what has been written, and starts again. */
  take(): Uint8Array {
    this.fixed(0, -this.#pendingBits & 7);
    const bytes = Buffer.from(this.#bytes.subarray(0, this.#length));
    this.#length = 0;
    return bytes;
  }

  #grow(): void {
    const bytes = new Uint8Array(2 * this.#bytes.length);
    bytes.set(this.#bytes);
    this.#bytes = bytes;
  }
}

/** It refuses to read past the end of its bytes. */
export class BitReader {
  readonly #bytes: Uint8Array;
  readonly #end: number;
  #at = 0;

  constructor(bytes: Uint8Array) {
    // A read takes four bytes, wherever it starts.
    this.#bytes = Buffer.concat([bytes], bytes.length + 4);
    this.#end = 8 * bytes.length;
  }

  /** Only the zeros that fill the last byte are left. A Golomb code always has a one. */
  isAtEnd(): boolean {
    return this.#end - this.#at < 8 && this.#ahead() === 0;
  }

  fixed(width: number): number {
    if (width > AT_ONCE) return this.fixed(width - AT_ONCE) * 2 ** AT_ONCE + this.fixed(AT_ONCE);
    const ahead = this.#ahead();
    this.#pass(width);
    return width === 0 ? 0 : ahead >>> (32 - width);
  }

  golomb(order: number): number {
    const ahead = this.#ahead();
    const length = 2 * Math.clz32(ahead) + 1 + order;
    if (length > AT_ONCE) return this.#longGolomb(order);
    this.#pass(length);
    return (ahead >>> (32 - length)) - (1 << order);
  }

  /** How many items follow, each of a bit or more. */
  count(order: number): number {
    const count = this.golomb(order);
    if (count > this.#end - this.#at) throw damaged();
    return count;
  }

  #longGolomb(order: number): number {
    let width = order;
    while (this.fixed(1) === 0) if (++width > 31) throw damaged();
    return 2 ** width + this.fixed(width) - 2 ** order;
  }

  #ahead(): number {
    const bytes = this.#bytes;
    const at = this.#at >>> 3;
    const four =
      ((bytes[at] as number) << 24) |
      ((bytes[at + 1] as number) << 16) |
      ((bytes[at + 2] as number) << 8) |
      (bytes[at + 3] as number);
    return four << (this.#at & 7);
  }

  #pass(width: number): void {
    this.#at += width;
    if (this.#at > this.#end) throw damaged();
  }
}
