// Names from code: `os.path.join`, `copy_tree`, `std::move`, `--dry-run`, `__init__` and `6.4.12`.
import { codesOf } from '../../base/codes.ts';
import type { Token } from './tokens.ts';

export interface Name {
  /** Its words folded, with its own punctuation. */
  spelling: string;
  /** Where it stands in the text. */
  start: number;
  end: number;
}

const MAX_NAME = 100;
const JOINER = /^(?:[.-]|_{1,2}|\._{1,2}|::|->)$/;
const [SPACE, DASH, UNDERSCORE] = [0x20, 0x2d, 0x5f];

function joinerOf(text: string, codes: Uint16Array, last: Token, next: Token | undefined): string | undefined {
  if (!next || codes[next.start - 1] === SPACE || next.start - last.end > 3 || next.form.script !== 'spaced')
    return undefined;
  const between = text.slice(last.end, next.start);
  return JOINER.test(between) ? between : undefined;
}

export function namesIn(text: string, tokens: Token[]): Name[] {
  const names: Name[] = [];
  const codes = codesOf(text);
  for (let at = 0; at < tokens.length; at++) {
    const first = tokens[at] as Token;
    const before = first.start > 0 ? codes[first.start - 1] : SPACE;
    if ((before === SPACE && codes[first.end] === SPACE) || first.form.script !== 'spaced') continue;
    let last = first;
    let spelling = first.form.word;
    while (at + 1 < tokens.length) {
      const joiner = joinerOf(text, codes, last, tokens[at + 1]);
      if (!joiner) break;
      last = tokens[++at] as Token;
      spelling += joiner + last.form.word;
    }
    if (last === first && before !== DASH && before !== UNDERSCORE) continue;
    const lead = /(?<![\w-])(?:--|__?)$/.exec(text.slice(Math.max(first.start - 3, 0), first.start))?.[0] ?? '';
    const tail = text.startsWith('__', last.end) ? '__' : '';
    if ((last !== first || lead) && spelling.length <= MAX_NAME)
      names.push({ spelling: lead + spelling + tail, start: first.start - lead.length, end: last.end + tail.length });
  }
  return names;
}

/** What a term begins with, which keeps it apart from the same letters as a plain one. */
export const MARKS = { name: '=', part: '^', chineseWord: '_' };

export const nameTerm = (spelling: string): string => MARKS.name + spelling;

/** A word of a camelCase name is filed apart, so that `JavaScript` does not pass for `Java`. */
export const partTerm = ({ form }: Token): string => MARKS.part + form.term;
