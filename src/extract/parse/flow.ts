// Collapses the spaces in a page's texts on the way to their ends, and makes one string of them all.
import { decodeHTML } from 'entities/decode';
import { textOfCodes } from '../codes.ts';
import { collapseSpaces, printable } from '../display.ts';
import type { Parent, TextNode } from '../tree.ts';
import { append, textNode } from './nodes.ts';

const [SPACE, LESS_THAN] = [0x20, 0x3c];
const [IS_SPACE, IS_REFERENCE, IS_CONTROL, IS_WIDE] = [1, 2, 4, 8];

function kindOf(character: string): number {
  if (character === '&') return IS_REFERENCE;
  return collapseSpaces(character) === ' ' ? IS_SPACE : printable(character) ? 0 : IS_CONTROL;
}

const KINDS = new Uint8Array(0x10000).fill(IS_WIDE, 0x3000);
for (let code = 0; code < 0x100; code++) KINDS[code] = kindOf(String.fromCharCode(code));

export class Flow {
  readonly #source: string;
  readonly #codes: Uint16Array;
  /** The texts that wait for `finish`, and where each ends among the codes. */
  #nodes: TextNode[] = [];
  #ends: number[] = [];
  #length = 0;

  /** `codes` are those of `source`. The collapsed texts are written over the ones that have been passed. */
  constructor(source: string, codes: Uint16Array) {
    this.#source = source;
    this.#codes = codes;
  }

  /** Appends the text up to the next `<`, and returns where that is. */
  take(start: number, parent: Parent): number {
    const codes = this.#codes;
    let length = this.#length;
    let kinds = 0;
    let spaces = 0;
    let end = start;
    // A branch on spaces would be mispredicted at every word.
    for (let wasSpace = 0; end < codes.length; end++) {
      const code = codes[end] as number;
      if (code === LESS_THAN) break;
      const kind = KINDS[code] as number;
      const isSpace = kind & IS_SPACE;
      codes[length] = code ^ ((code ^ SPACE) & (0 - isSpace));
      length += 1 - (isSpace & wasSpace);
      spaces += isSpace;
      kinds |= kind;
      wasSpace = isSpace;
    }
    const typed = this.#source.slice(start, end);
    const node = textNode(kinds & IS_REFERENCE ? decodeHTML(typed) : typed, parent);
    append(parent, node);
    if (kinds & (IS_REFERENCE | IS_CONTROL)) return end;
    if (!(kinds & IS_WIDE)) node.letters = end - start - spaces;
    if (node.letters === 0) node.collapsed = ' ';
    else {
      this.#nodes.push(node);
      this.#ends.push(length);
      this.#length = length;
    }
    return end;
  }

  /** Call it before anything else may add to a text. */
  finish(): void {
    if (this.#length === 0) return;
    const all = textOfCodes(this.#codes, 0, this.#length);
    for (let at = 0, start = 0; at < this.#nodes.length; start = this.#ends[at++] as number)
      (this.#nodes[at] as TextNode).collapsed = all.slice(start, this.#ends[at]);
    this.#nodes = [];
    this.#ends = [];
    this.#length = 0;
  }
}
