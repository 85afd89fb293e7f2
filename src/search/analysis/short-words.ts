// Most words are a few ASCII letters. They are found by their letters, packed into two numbers, which takes no pattern,
// no new string, and one look into memory where a `Map` takes several.
const MAX_LETTERS = 10;
const LETTERS_IN_A_NUMBER = 5;
const SLOT_BITS = { first: 12, most: 18 };
/** A slot is the two numbers and a value. */
const WIDTH = 3;
/** Chosen afresh, so that no page can be written whose words all want one slot. */
const oddNumber = () => (Math.random() * 2 ** 32) | 1;
const SALTS = [oddNumber(), oddNumber()] as const;

/** A letter or a digit has a number from 1 to 36, whatever its case. */
const [PARTS_WORDS, DIGITS, MAY_CONTINUE] = [0, 10, 63];
const SYMBOLS = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  return /['+#]/.test(character) ? MAY_CONTINUE : Number.parseInt(character, 36) + 1 || PARTS_WORDS;
});

function symbolAt(codes: Uint16Array, at: number): number {
  const code = at < codes.length ? (codes[at] as number) : 0;
  return code < 128 ? (SYMBOLS[code] as number) : MAY_CONTINUE;
}

/** Passes over ASCII's spaces and punctuation. */
export function startOfWord(codes: Uint16Array, from: number): number {
  let at = from;
  while (at < codes.length && symbolAt(codes, at) === PARTS_WORDS) at++;
  return at;
}

export class ShortWords<Value extends object> {
  /** Where the word that was last found ends. */
  end = 0;
  readonly #make: (word: string) => Value;
  #bits = SLOT_BITS.first;
  #slots = new Array<number | Value>(WIDTH << this.#bits).fill(0);
  #used = 0;

  /** `make` is given a word in lower case. */
  constructor(make: (word: string) => Value) {
    this.#make = make;
  }

  /** Gives nothing unless a short word starts here, and plainly ends. `codes` are those of `text`. With `instead`, it is not looked up. */
  at(text: string, codes: Uint16Array, start: number, instead?: Value): Value | undefined {
    let head = 0;
    let tail = 0;
    let end = start;
    for (let symbol = symbolAt(codes, end); symbol !== PARTS_WORDS; symbol = symbolAt(codes, ++end)) {
      if (symbol === MAY_CONTINUE || end - start === MAX_LETTERS) return undefined;
      // A capital within a word may make it a camelCase name.
      if (end > start && symbol > DIGITS && (codes[end] as number) < 97) return undefined;
      if (end - start < LETTERS_IN_A_NUMBER) head = (head << 6) | symbol;
      else tail = (tail << 6) | symbol;
    }
    this.end = end;
    if (instead && end > start) return instead;
    const place = this.#placeOf(head, tail);
    if (this.#slots[place] !== 0) return this.#slots[place + 2] as Value;
    return end > start ? this.#add(place, head, tail, text.slice(start, end).toLowerCase()) : undefined;
  }

  #placeOf(head: number, tail: number): number {
    const slots = this.#slots;
    const sum = Math.imul(head, SALTS[0]) + Math.imul(tail, SALTS[1]);
    let place = WIDTH * (Math.imul(sum ^ (sum >>> 15), 0x9e3779b1) >>> (32 - this.#bits));
    while (slots[place] !== 0 && (slots[place] !== head || slots[place + 1] !== tail))
      place = (place + WIDTH) % slots.length;
    return place;
  }

  /** A table that is half full starts again, larger if it may be. */
  #add(place: number, head: number, tail: number, word: string): Value {
    const value = this.#make(word);
    this.#slots[place] = head;
    this.#slots[place + 1] = tail;
    this.#slots[place + 2] = value;
    if (++this.#used > 2 ** (this.#bits - 1)) {
      this.#bits = Math.min(this.#bits + 3, SLOT_BITS.most);
      this.#slots = new Array<number | Value>(WIDTH << this.#bits).fill(0);
      this.#used = 0;
    }
    return value;
  }
}
