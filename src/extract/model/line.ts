// Gathers the spans of a paragraph, with its spaces as a browser shows them.
import { isReferenceMark, unicodeShifted } from '../appearance/shifted.ts';
import { MARK, type Span, spanOf } from './blocks.ts';

const SHIFTED = MARK.raised | MARK.lowered;

/** TeX that waits for a script to set it. A lone `$` opens and closes as in Pandoc, so two prices are no formula. */
const TYPED_TEX =
  /\$\$([^$]{1,4000})\$\$|\\\[((?:[^\\]|\\[^[]){1,4000}?)\\\]|(\\begin\{([a-z]+\*?)\}.{1,4000}?\\end\{\4\})|\\\(((?:[^\\]|\\[^(]){1,1000}?)\\\)|(?<![\\$\w])\$(?![\s$])([^$]{1,1000})(?<![\s\\])\$(?![\w$])/g;
const MAX_TYPED_LENGTH = 20_000;

function withFormulas(span: Span, setsMaths: boolean): Span[] {
  const { type, text, marks, link } = span;
  if (type !== 'text' || text.length > MAX_TYPED_LENGTH) return [span];
  const spans: Span[] = [];
  let done = 0;
  for (const { 0: typed, 1: a, 2: b, 3: c, 5: d, 6: e, index } of text.matchAll(TYPED_TEX)) {
    const tex = (a ?? b ?? c ?? d ?? e ?? '').trim();
    if (!tex || !(setsMaths || /\\[a-z]{2}|[_^][{\w]/i.test(tex)) || (e && !setsMaths && !/[\\^{]/.test(e))) continue;
    if (index > done) spans.push(spanOf('text', text.slice(done, index), marks, link));
    spans.push(spanOf('formula', tex, marks, link, typed));
    done = index + typed.length;
  }
  return done === text.length ? spans : [...spans, spanOf('text', text.slice(done), marks, link)];
}

/** Unicode has raised figures, which need no markup. */
function settle(span: Span, before: Span | undefined): void {
  if (span.type !== 'text') return;
  const isRaised = (span.marks & MARK.raised) !== 0;
  const isReference = isRaised && span.link?.includes('#') && isReferenceMark(span.text);
  const plain = isReference
    ? before?.text.endsWith('[')
      ? span.text
      : `[${span.text}]`
    : unicodeShifted(span.text, isRaised);
  if (plain === undefined) return;
  span.text = plain;
  span.marks &= ~SHIFTED;
}

/** A zero-width space gives an empty box its height. */
const VISIBLE = /[^\s\u200b]/;

const isShown = ({ type, text }: Span) => type !== 'break' && (type !== 'text' || VISIBLE.test(text));

/** Without the spaces and breaks at either end. Chinese paragraphs are indented with wide spaces. */
export function trimmed(spans: Span[]): Span[] {
  const from = spans.findIndex(isShown);
  if (from < 0) return [];
  const to = spans.findLastIndex(isShown);
  const first = spans[from];
  const last = spans[to];
  if (first?.type === 'text') first.text = first.text.trimStart();
  if (last?.type === 'text') last.text = last.text.trimEnd();
  return from === 0 && to === spans.length - 1 ? spans : spans.slice(from, to + 1);
}

export class Line {
  #spans: Span[] = [];
  #endsInSpace = true;
  #mayHoldTex = false;
  #hasShifted = false;

  get isEmpty(): boolean {
    return this.#spans.length === 0;
  }

  get endsInBreak(): boolean {
    return this.#spans.at(-1)?.type === 'break';
  }

  /** `collapsed` has no two spaces in a row. */
  addText(collapsed: string, marks: number, link: string | undefined, type: 'text' | 'code' = 'text'): void {
    const text = this.#endsInSpace && collapsed.startsWith(' ') ? collapsed.slice(1) : collapsed;
    if (text === '') return;
    const last = this.#spans.at(-1);
    if (last?.type === type && last.marks === marks && last.link === link) last.text += text;
    else if (last) this.#spans.push(spanOf(type, text, marks, link));
    // Most lines have one span, and a push would make room for seventeen.
    else this.#spans = [spanOf(type, text, marks, link)];
    this.#endsInSpace = text.endsWith(' ');
    this.#mayHoldTex ||= type === 'text' && (text.includes('$') || text.includes('\\'));
    this.#hasShifted ||= (marks & SHIFTED) !== 0;
  }

  add(span: Span): void {
    if (span.type === 'break') this.#trimEnd();
    if (span.type !== 'break' || !this.isEmpty) this.#spans.push(span);
    this.#endsInSpace = span.type === 'break';
  }

  #trimEnd(): void {
    for (let last = this.#spans.at(-1); last; last = this.#spans.at(-1)) {
      if (last.type === 'text') last.text = last.text.trimEnd();
      if (last.type !== 'break' && (last.type !== 'text' || last.text !== '')) return;
      this.#spans.pop();
    }
  }

  /** Gives its spans, and starts anew. */
  take(setsMaths: boolean): Span[] {
    let spans = trimmed(this.#spans);
    if (this.#hasShifted)
      for (const [at, span] of spans.entries()) if (span.marks & SHIFTED) settle(span, spans[at - 1]);
    if (this.#mayHoldTex) spans = spans.flatMap((span) => withFormulas(span, setsMaths));
    this.#spans = [];
    this.#endsInSpace = true;
    this.#mayHoldTex = this.#hasShifted = false;
    return spans;
  }
}
