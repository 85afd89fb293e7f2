// https://drafts.csswg.org/selectors/#grammar
import { customStates } from '../../dom/custom/reactions.ts';
import { inheritedAttribute } from '../../dom/tree/attributes.ts';
import { attributeKey } from '../../dom/tree/lookup.ts';
import { hostOf, peek } from '../../dom/tree/nodes.ts';
import { rootOf } from '../../dom/tree/walk.ts';
import { unescapeCss } from '../syntax/identifiers.ts';
import { findOutside, splitOnCommas, withoutComments } from '../syntax/scan.ts';
import { attributeTest } from './attribute.ts';
import { hasTest, isAnchor } from './has.ts';
import { type Compound, matchesAny, type Selector, type Test } from './match.ts';
import { parseFormula, positionTest } from './position.ts';
import { isPseudoElement, never, pseudoClass } from './pseudo.ts';

/** A selector that nests or chains further than this is invalid, since matching recurses. */
const MAX_NESTING = 32;
const MAX_COMPOUNDS = 256;

const SPACE = '[ \\t\\n\\f\\r]*';
const ESCAPE = '\\\\(?:[\\da-fA-F]{1,6}[ \\t\\n\\f\\r]?|[^\\n\\f\\r\\da-fA-F]|$)';
const NAME = `(?:--|-?(?:[a-zA-Z_\\x80-\\uffff]|${ESCAPE}))(?:[\\w\\x80-\\uffff-]|${ESCAPE})*`;
const STRING = `"(?:[^"\\\\\\n]|\\\\[^])*(?:"|$)|'(?:[^'\\\\\\n]|\\\\[^])*(?:'|$)`;
const TYPE = new RegExp(`(\\*?\\|)?(\\*|${NAME})`, 'y');
const IDENTIFIER = new RegExp(NAME, 'y');
const ATTRIBUTE = new RegExp(
  `${SPACE}(\\*?\\|)?(${NAME})${SPACE}(?:([~|^$*]?=)${SPACE}(?:(${STRING})|(${NAME})(?![\\w-]))${SPACE}([iI]?)${SPACE})?(?:\\]|$)`,
  'y',
);
const COMBINATOR = new RegExp(`${SPACE}([>+~]?)${SPACE}`, 'y');

const ID = 1 << 20;
const CLASS = 1 << 10;

interface Reader {
  text: string;
  at: number;
  depth: number;
  specificity: number;
  pseudoElement: string | null;
}

function read(reader: Reader, pattern: RegExp): RegExpExecArray | null {
  pattern.lastIndex = reader.at;
  const match = pattern.exec(reader.text);
  if (match) reader.at = pattern.lastIndex;
  return match;
}

const readName = (reader: Reader) => unescapeCss(read(reader, IDENTIFIER)?.[0] ?? '');

const emptyCompound = (left: Compound | null, combinator: string): Compound => ({
  tag: null,
  lowerTag: null,
  id: null,
  classes: [],
  tests: [],
  attribute: null,
  attributeKey: null,
  searched: null,
  choices: null,
  isHost: false,
  combinator,
  left,
});

function functionalTest(reader: Reader, compound: Compound, name: string, argument: string): Test | undefined {
  const inner = (text: string, mode?: Mode) => {
    const selectors = parseList(text, reader.depth + 1, mode);
    let most = 0;
    for (const { specificity } of selectors ?? []) most = Math.max(most, specificity);
    if (name !== 'where') reader.specificity += most;
    return selectors;
  };
  if (/^(?:is|where|not|has|-webkit-any)$/.test(name)) {
    reader.specificity -= CLASS;
    const selectors = inner(argument, name === 'has' ? 'relative' : name === 'not' ? undefined : 'forgiving');
    if (!selectors) return undefined;
    if (name === 'has') return hasTest(selectors);
    if (name !== 'not') compound.choices = [...(compound.choices ?? []), selectors];
    return (element, scope) => matchesAny(element, selectors, scope) !== (name === 'not');
  }
  if (/^nth-(?:last-)?(?:child|of-type)$/.test(name)) {
    const split = name.endsWith('child') ? argument.search(/\sof\b/) : -1;
    const formula = parseFormula((split < 0 ? argument : argument.slice(0, split)).trim().toLowerCase());
    const among = split < 0 ? null : inner(argument.slice(split + 3));
    return formula && (split < 0 || among) ? positionTest(name, formula.step, formula.start, among) : undefined;
  }
  if (name === 'host' || name === 'host-context') {
    const selectors = inner(argument);
    return selectors
      ? (element, scope) => isScopeHost(element, scope) && matchesAny(element, selectors, null)
      : undefined;
  }
  const word = argument.toLowerCase();
  if (!/^[\w-]+$/.test(word)) return undefined;
  if (name === 'lang') return (element) => `${inheritedAttribute(element, 'lang')}-`.startsWith(`${word}-`);
  if (name === 'dir') return (element) => (inheritedAttribute(element, 'dir') === 'rtl' ? 'rtl' : 'ltr') === word;
  return name === 'state' ? (element) => !!peek(element, customStates)?.has(argument) : undefined;
}

const isScopeHost: Test = (element, scope) => scope !== null && hostOf(rootOf(scope)) === element;

function readPseudo(reader: Reader, compound: Compound): boolean {
  const doubled = reader.text[reader.at] === ':';
  if (doubled) reader.at++;
  const name = readName(reader).toLowerCase();
  let argument: string | undefined;
  if (reader.text[reader.at] === '(') {
    const end = findOutside(reader.text, reader.at + 1, ')');
    argument = reader.text.slice(reader.at + 1, end).trim();
    reader.at = end + 1;
  }
  if (doubled || /^(?:before|after|first-line|first-letter)$/.test(name)) {
    reader.pseudoElement = name;
    reader.specificity++;
    return reader.depth === 0 && isPseudoElement(name);
  }
  reader.specificity += CLASS;
  if (name.startsWith('host')) compound.isHost = true;
  const test =
    argument !== undefined
      ? functionalTest(reader, compound, name, argument)
      : name === 'host'
        ? isScopeHost
        : pseudoClass(name);
  if (test) compound.tests.push(test);
  return test !== undefined;
}

function readAttribute(reader: Reader, compound: Compound): boolean {
  const match = read(reader, ATTRIBUTE);
  if (!match) return false;
  const quoted = match[4];
  const value = quoted
    ? quoted.slice(1, quoted.length > 1 && quoted.endsWith(quoted[0] as string) ? -1 : undefined)
    : (match[5] ?? '');
  compound.tests.push(
    attributeTest(
      unescapeCss(match[2] as string),
      match[1] === '*|',
      match[3] ?? '',
      unescapeCss(value),
      match[6]?.toLowerCase() ?? '',
    ),
  );
  const name = unescapeCss(match[2] as string).toLowerCase();
  if (match[1] !== '*|' && name !== 'style') {
    compound.attribute = name;
    if (match[3] === '=') compound.attributeKey = attributeKey(name, unescapeCss(value));
  }
  reader.specificity += CLASS;
  return true;
}

function readCompound(reader: Reader, compound: Compound): boolean {
  const start = reader.at;
  const type = read(reader, TYPE);
  if (type?.[1] === '|') compound.tests.push((element) => element.namespace === null);
  if (type && type[2] !== '*') {
    compound.tag = unescapeCss(type[2] as string);
    compound.lowerTag = compound.tag.toLowerCase();
    reader.specificity++;
  }
  for (;;) {
    const mark = reader.text[reader.at++];
    if (mark === '.' || mark === '#') {
      const name = readName(reader);
      if (name === '' || reader.pseudoElement !== null) return false;
      if (mark === '.') compound.classes.push(name);
      else if (compound.id !== null && compound.id !== name) compound.tests.push(never);
      else compound.id = name;
      reader.specificity += mark === '.' ? CLASS : ID;
    } else if (mark === '[' || mark === ':') {
      if (!(mark === '[' ? readAttribute : readPseudo)(reader, compound)) return false;
    } else if (mark === '&') compound.tests.push(pseudoClass('scope') as Test);
    else return --reader.at > start;
  }
}

function parseComplex(text: string, depth: number, relative: boolean): Selector | null {
  const reader: Reader = { text, at: 0, depth, specificity: 0, pseudoElement: null };
  let subject: Compound | null = null;
  if (relative) {
    subject = emptyCompound(null, '');
    subject.tests.push(isAnchor);
  }
  for (let count = 0; count < MAX_COMPOUNDS && reader.pseudoElement === null; count++) {
    const joint = subject && read(reader, COMBINATOR);
    if (count > 0 && joint?.[0] === '') return null;
    subject = emptyCompound(subject, joint?.[1] || ' ');
    if (!readCompound(reader, subject)) return null;
    if (reader.at >= text.length || /^[ \t\n\f\r]+$/.test(text.slice(reader.at))) {
      return { subject, specificity: reader.specificity, pseudoElement: reader.pseudoElement };
    }
  }
  return null;
}

type Mode = 'relative' | 'forgiving';

function parseList(text: string, depth: number, mode?: Mode): Selector[] | null {
  if (depth > MAX_NESTING) return null;
  const selectors: Selector[] = [];
  // Only the start is trimmed: a space at the end may be an escaped one.
  for (const part of text.includes(',') ? splitOnCommas(text, false) : [text]) {
    const selector = parseComplex(part.replace(/^[ \t\n\f\r]+/, ''), depth, mode === 'relative');
    if (selector) selectors.push(selector);
    else if (mode !== 'forgiving') return null;
  }
  return selectors;
}

/** Null if the list is invalid. */
export const parseSelectors = (text: string): Selector[] | null => parseList(withoutComments(text), 0);
