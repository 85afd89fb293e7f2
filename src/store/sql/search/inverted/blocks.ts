// A block of a segment: some terms in order, and the list of postings of each. docs/store.md has the format.

import { IMPACTS, impactOf, ownerOf } from '../../../../core/search-index.ts';
import { BitReader, BitWriter, orderFor, widthOf } from '../bits.ts';

/** A search for a term decodes those before it in its block. */
const BLOCK_BYTES = 1000;
/** A list this long starts a block, so that the terms before it are read without it. */
const LONG_LIST = 1000;

export interface Block {
  /** Its last term. */
  last: string;
  terms: Uint8Array;
  lists: Uint8Array;
}

export class BlockWriter {
  /** Those that are full. The caller may take them out. */
  readonly blocks: Block[] = [];
  readonly #terms = new BitWriter();
  readonly #lists = new BitWriter();
  readonly #pageWidth: number;
  #last = '';

  constructor(highestPage: number) {
    this.#pageWidth = widthOf(highestPage);
  }

  /** Terms come in ascending order, and so do the postings `from` one place `to` another. */
  add(term: string, wordCount: number, postings: Uint32Array, from: number, to: number): void {
    if (to - from > LONG_LIST) this.flush();
    if (this.#last === '') this.#lists.fixed(this.#pageWidth, 5);
    this.#addTerm(term);
    this.#terms.golomb(wordCount, 0);
    this.#addList(postings, from, to);
    if (this.#terms.length + this.#lists.length >= BLOCK_BYTES) this.flush();
  }

  flush(): void {
    if (this.#last !== '') this.blocks.push({ last: this.#last, terms: this.#terms.take(), lists: this.#lists.take() });
    this.#last = '';
  }

  #addTerm(term: string): void {
    const bits = this.#terms;
    const last = this.#last;
    let at = 0;
    while (at < last.length && last.charCodeAt(at) === term.charCodeAt(at)) at++;
    bits.golomb(last.length - at, 1);
    bits.golomb(term.length - at - 1, 0);
    if (at < last.length) bits.golomb(term.charCodeAt(at) - last.charCodeAt(at++) - 1, 2);
    for (; at < term.length; at++) {
      const code = term.charCodeAt(at);
      if (code < 0x80) bits.fixed(code, 8);
      else bits.fixed(0x10000 | code, 17);
    }
    this.#last = term;
  }

  #addList(postings: Uint32Array, from: number, to: number): void {
    const bits = this.#lists;
    bits.golomb(to - from, 1);
    if (to === from) return;
    let page = ownerOf(postings[from] as number);
    bits.fixed(page, this.#pageWidth);
    bits.golomb(impactOf(postings[from] as number), 0);
    if (to === from + 1) return;
    const order = orderFor((ownerOf(postings[to - 1] as number) - page) / (to - from - 1));
    bits.golomb(order, 3);
    for (let at = from + 1; at < to; at++) {
      const posting = postings[at] as number;
      bits.golomb(ownerOf(posting) - page, order);
      bits.golomb(impactOf(posting), 0);
      page = ownerOf(posting);
    }
  }
}

export class TermReader {
  term = '';
  /** On how many pages it is a word. */
  wordCount = 0;
  readonly #bits: BitReader;

  constructor(terms: Uint8Array) {
    this.#bits = new BitReader(terms);
  }

  /** Moves to the next term, if there is one. */
  next(): boolean {
    const bits = this.#bits;
    if (bits.isAtEnd()) return false;
    const last = this.term;
    const shared = last.length - bits.golomb(1);
    let rest = bits.golomb(0) + 1;
    let term = last.slice(0, shared);
    if (shared < last.length) {
      term += String.fromCharCode(last.charCodeAt(shared) + bits.golomb(2) + 1);
      rest--;
    }
    for (; rest > 0; rest--) term += String.fromCharCode(bits.fixed(bits.fixed(1) === 0 ? 7 : 16));
    this.term = term;
    this.wordCount = bits.golomb(0);
    return true;
  }
}

/** Reads the list of each term in turn. */
export class ListReader {
  static #room = new Uint32Array(1024);
  readonly #bits: BitReader;
  readonly #pageWidth: number;

  constructor(lists: Uint8Array) {
    this.#bits = new BitReader(lists);
    this.#pageWidth = this.#bits.fixed(5);
  }

  /** The list that any reader read last is at the start of this. */
  get postings(): Uint32Array {
    return ListReader.#room;
  }

  /** Gives the next list's length. */
  next(): number {
    const bits = this.#bits;
    const length = bits.count(1);
    if (length === 0) return 0;
    if (length > ListReader.#room.length) ListReader.#room = new Uint32Array(2 * length);
    const postings = ListReader.#room;
    let page = bits.fixed(this.#pageWidth);
    postings[0] = page * IMPACTS + bits.golomb(0);
    const order = length > 1 ? bits.golomb(3) : 0;
    for (let at = 1; at < length; at++) {
      page += bits.golomb(order);
      postings[at] = page * IMPACTS + bits.golomb(0);
    }
    return length;
  }
}
