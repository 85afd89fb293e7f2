// The lines of a code block, and its language, from what highlighters make of it.
import { isBlock, printable, type Unshown } from '../display.ts';
import { TRAIT, walkTo } from '../traits.ts';
import {
  appearanceOf,
  attribute,
  classOf,
  type Element,
  find,
  isElement,
  type Parent,
  parentOf,
  textIn,
  textOf,
  walk,
  wordSet,
} from '../tree.ts';

const GUTTER =
  /(?:^|[\s_-])(?:line-?nos?|line-?num(?:ber)?s?|lnt?|gutter|ln-numbers|blob-num|nums)(?:$|[\s_-])|linenumber/i;
const CONTROL =
  /(?:^|[\s_-])(?:copy|copybtn|clipboard|toolbar|sr-only|lang(?:uage)?-(?:label|name|tag)|code-(?:header|lang|label))(?:$|[\s_-])/i;
const LINE = /(?:^|\s)(?:(?:code|token|cm|ec|view|hljs-ln)[-_]?)?line(?:\s|$)/i;
const UNSELECTABLE = /user-select:\s*none/;
const hasOnlyNumbers = (element: Element) => /^[\s\d.:|]*$/.test(textIn(element));

const isNamedLine = (element: Element) =>
  element.attrs.length > 0 && element.tagName !== 'td' && LINE.test(classOf(element));

function isFurniture(element: Element): boolean {
  if (element.tagName === 'button' || element.tagName === 'svg') return true;
  if (element.attrs.length === 0) return false;
  const names = classOf(element);
  if (CONTROL.test(names))
    return (
      element.tagName !== 'code' &&
      /^\S{0,12}(?: \S{1,12}){0,2}$/.test(textIn(element).trim()) &&
      !find(element, isCodeTag)
    );
  const mayBeGutter =
    GUTTER.test(names) ||
    attribute(element, 'aria-hidden') === 'true' ||
    attribute(element, 'data-linenos') !== undefined ||
    /\bselect-none\b/.test(names) ||
    UNSELECTABLE.test(attribute(element, 'style') ?? '');
  // A line may carry the name of its number, and then it is a block or ends with its line feed.
  return (
    mayBeGutter &&
    element.tagName !== 'code' &&
    !isNamedLine(element) &&
    hasOnlyNumbers(element) &&
    (/\d/.test(textIn(element)) || !textIn(element).includes('\n'))
  );
}

/** A highlighter's `span` that only colours its text, as nearly all do. */
export function isToken(element: Element): boolean {
  element.tag.isCodeToken ??=
    element.tagName === 'span' &&
    element.attrs.every(({ name }) => name === 'class') &&
    ![GUTTER, CONTROL, LINE, /select-none/].some((pattern) => pattern.test(classOf(element)));
  return element.tag.isCodeToken && !element.appearance;
}

const isCodeTag = ({ tagName }: Element) => tagName === 'code';

/** Some `pre` elements hold a whole widget, with a title bar over the code. */
function codeElementIn(pre: Element): Element {
  if (!pre.childNodes.some((node) => node.nodeName === 'div')) return pre;
  const codes: Element[] = [];
  walk(pre, (element) => !(isCodeTag(element) && codes.push(element)));
  return codes.length === 1 && textIn(pre).length - textIn(codes[0] as Element).length < 100
    ? (codes[0] as Element)
    : pre;
}

/** Exactly as it is shown, without the blank lines at either end. */
export function codeOf(pre: Element, isUnshown: Unshown): string {
  let code = '';
  /** A line has ended by its element, so a line feed that follows is the same break. */
  let isBroken = false;
  let isAtStart = true;
  const add = (text: string) => {
    const rest = isBroken ? text.replace(/^[ \t]*\n/, '') : text;
    if (text !== '') isBroken = false;
    if (rest === '') return;
    code += rest;
    isAtStart = rest.endsWith('\n');
  };
  const read = ({ childNodes, nodeName }: Parent) => {
    const holdsText = nodeName !== 'table' && nodeName !== 'tbody' && nodeName !== 'tr';
    for (const node of childNodes) {
      if (!isElement(node)) {
        if (holdsText) add(textOf(node) ?? '');
      } else if (node.tagName === 'br') add('\n');
      else if (isUnshown(node) || node.tagName === 'aside') continue;
      else if (isToken(node)) read(node);
      else if (!isFurniture(node)) {
        const isLine = isBlock(node) || node.appearance?.isLine || isNamedLine(node);
        if (isLine && !isAtStart && isBlock(node)) add('\n');
        const { length } = code;
        if (isLine) isBroken = false;
        read(node);
        // An empty line may hold a line feed besides its break, to give it height.
        if (isLine && code.length === length + 2 && textIn(node) === '\n') code = code.slice(0, -1);
        if (!isLine || (isAtStart && code.length > length)) continue;
        isBroken = false;
        add('\n');
        isBroken = true;
      }
    }
  };
  read(codeElementIn(pre));
  return printable(code)
    .replace(/\r\n?/g, '\n')
    .replaceAll('\xa0', ' ')
    .trimEnd()
    .replace(/^\s*\n/, '');
}

/** The tooltip that an `aside` opens is the author's remark. Any other only explains a control. */
export function markTooltip(element: Element): void {
  if (element.tag.role === 'tooltip' && element.parentNode?.nodeName === 'aside')
    appearanceOf(element).isAnnotation = true;
}

/** An `aside` in a block explains a line of it. It is read after the code, with the tooltip that it opens. */
export function markAnnotations(pre: Element): void {
  const annotations: Element[] = [];
  walkTo(TRAIT.script, pre, (element) => !(element.tagName === 'aside' && annotations.push(element)));
  if (annotations.length === 0) return;
  appearanceOf(pre).annotations = annotations;
  for (const aside of annotations) {
    appearanceOf(aside).isAnnotation = true;
    walk(aside, markTooltip);
  }
}

const isRow = ({ tagName }: Element) => tagName === 'tr';

const isCounting = (text: string) => /^\s*\d[\d\s]*$/.test(text);

/** For a table that sets code beside its line numbers: hides the numbers, and says whether the rest needs a `pre`. */
export function markCodeTable(table: Element): boolean {
  const top = find(table, isRow);
  // A row of one heading names the code's file.
  const [head, other] = top?.childNodes.filter(isElement) ?? [];
  const title = head?.tagName === 'th' && !other ? top : undefined;
  const row = title ? find(table, (inner) => isRow(inner) && inner !== title) : top;
  const [gutter, code, third] = row?.childNodes.filter(isElement) ?? [];
  if (!row || !gutter || !code || third || gutter.tagName !== 'td') return false;
  const hasPre = find(code, ({ tagName }) => tagName === 'pre') !== undefined;
  const isNamed = GUTTER.test(classOf(gutter)) || attribute(gutter, 'data-line-number') !== undefined;
  const isAlone = row.parentNode?.childNodes.filter((node) => isElement(node) && node !== title).length === 1;
  const isGutter = isNamed
    ? (hasPre || /code/i.test(classOf(code))) && hasOnlyNumbers(gutter)
    : hasPre && isAlone && isCounting(textIn(gutter));
  if (!isGutter || (title && !(hasPre && isAlone))) return false;
  if (title) appearanceOf(table).isLayout = true;
  markBesideCode(table);
  for (const each of row.parentNode?.childNodes ?? []) {
    const first = isElement(each) ? each.childNodes.find(isElement) : undefined;
    if (first && hasOnlyNumbers(first)) first.isHidden = true;
  }
  return !hasPre || !isAlone;
}

/** The head of a hunk tells that the boxes beside it are the lines of a diff, whose spaces a style sheet keeps. */
export function markDiff(line: Element): void {
  const [first] = line.childNodes;
  const box = first && /^@@ -\d+(?:,\d+)? \+\d+(?:,\d+)? @@/.test(textOf(first) ?? '') ? parentOf(line) : undefined;
  if (!box || box.appearance?.isCode !== undefined || (box.tagName !== 'td' && box.tagName !== 'div')) return;
  const lines = box.childNodes.filter(isElement);
  const changes = lines.filter((each) => each.tagName === 'div' && /^[-+ @]/.test(textIn(each)));
  appearanceOf(box).isCode = changes.length > Math.max(1, 0.5 * lines.length);
}

const BESIDE_CODE =
  /(?:^|[\s_-])(?:lang|language|line-numbers|gutter|linenos|copy|clipboard|toolbar)(?:$|[\s_-])|copybutton/i;

/** The language that a title bar names, if it says no more than that and "Copy". */
function languageInBar(bar: Element): string | undefined {
  const words = /^\s*([\w+#]*?)\s*(?:copy(?: code)?|复制(?:代码)?)?\s*$/i.exec(textIn(bar).slice(0, 100));
  const name = words?.[1]?.toLowerCase();
  return name === '' || LANGUAGES.has(name ?? '') ? name : undefined;
}

function isBesideCode(element: Element): boolean {
  if (element.tagName === 'pre' || find(element, ({ tagName }) => tagName === 'pre' || tagName === 'img')) return false;
  if (element.tagName !== 'button' && !BESIDE_CODE.test(classOf(element)))
    return /head|bar|tools/.test(classOf(element)) && languageInBar(element) !== undefined;
  const text = textIn(element).trim();
  return isCounting(text) || text.length <= 20;
}

/** Hides the numbers, the Copy button and the name of the language that stand beside a block, in its own wrapper. */
export function markBesideCode(pre: Element): void {
  for (
    let [inner, outer, up] = [pre, parentOf(pre), 0];
    outer && up < 2;
    [inner, outer, up] = [outer, parentOf(outer), up + 1]
  ) {
    if (outer.childNodes.length > 12 || !/code|highlight|language-|hljs|snippet/i.test(classOf(outer))) return;
    for (const node of outer.childNodes) {
      if (node !== inner && isElement(node) && isBesideCode(node)) node.isHidden = true;
    }
  }
}

const PREFIXED =
  /(?:^|[\s-])(?:lang(?:uage)?-|highlight-(?:source-|text-)?(?!lang)|brush:\s*|src-|sourceCode\s+(?!numberSource)|numberSource\s+)([a-z][\w+#-]*)/i;
/** Where a highlighter gives only a bare class, it counts if it is one of these. */
const LANGUAGES =
  wordSet(`bash c clojure cmake console cpp cs csharp css dart diff dockerfile elixir erlang go graphql groovy
  haskell html ini java javascript js json jsx julia kotlin latex lisp lua makefile markdown matlab nginx objectivec ocaml perl
  php powershell py python r ruby rust scala scheme scss sh shell sql swift toml ts tsx typescript xml yaml yml zsh`);
const NO_LANGUAGE =
  /^(?:none|default|plain(?:text)?|text|txt|nohighlight|undefined|fallback|auto|wrap(?:per)?|container|block|lines?)$/;

function languageNamedBy(element: Element, mayBeBare: boolean): string | undefined {
  const names = classOf(element);
  const declared =
    attribute(element, 'data-language') ??
    attribute(element, 'data-lang') ??
    attribute(element, 'data-code-language') ??
    attribute(element, 'language');
  const bare = [
    ...(mayBeBare || /highlight|code/i.test(names) ? names.toLowerCase().split(/\s+/) : []),
    mayBeBare ? (attribute(element, 'lang') ?? '') : '',
  ];
  return (
    /^[\w+#-]{1,30}$/.exec(declared ?? '')?.[0] ?? PREFIXED.exec(names)?.[1] ?? bare.find((name) => LANGUAGES.has(name))
  );
}

export function languageOf(pre: Element): string {
  const code = find(pre, isCodeTag);
  let language = (code && languageNamedBy(code, true)) ?? languageNamedBy(pre, true);
  for (let [outer, up] = [parentOf(pre), 0]; outer && !language && up < 4; outer = parentOf(outer)) {
    if (/^(?:body|main|article|section)$/.test(outer.tagName) || outer.childNodes.length > 12) break;
    language = languageNamedBy(outer, false);
    if (!/^t(?:d|r|body|able)$/.test(outer.tagName)) up++;
  }
  const bar =
    language || (pre.parentNode?.childNodes.length ?? 0) > 12 ? undefined : pre.parentNode?.childNodes.find(isElement);
  if (bar?.isHidden) language = languageInBar(bar);
  const name = language?.toLowerCase().slice(0, 30) ?? '';
  return NO_LANGUAGE.test(name) ? '' : name;
}
