// A snapshot as a list of its parts: all that a record could be made of.
import { Tokenizer } from 'htmlparser2';
import { COMPARED_ATTRIBUTE } from '../../core/rendering.ts';
import { AnchorFinder } from './anchors.ts';

export interface Part {
  /** The same for the same part of any page. */
  key: string;
  /** A `label` names the page itself, as its title does. A `state` hides or selects, and a `box` is any other element. */
  kind: 'text' | 'label' | 'value' | 'state' | 'box' | 'anchor';
  value: string;
}

const LABEL = /^(?:title|h1|script)$/;
const STATE = /^(?:hidden|open|disabled|checked|selected|lang|dir|aria-(?:hidden|selected|expanded|checked))$/;
const TELLING_STYLE = /display:\s*none|visibility:\s*hidden|line-through/g;
const TELLING_LINK = /canonical|alternate|next|prev/i;
/** Where the focus is depends on what was clicked before, and is no part of a record. */
const FOCUSED = /[-_]focus(?:ed)?$|^focused$/i;
const ESCAPES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', nbsp: '\u00a0' };

const unescaped = (text: string) => text.replace(/&(amp|lt|gt|quot|nbsp);/g, (_, name) => ESCAPES[name] as string);

function partsOfTag(tag: string, attributes: Map<string, string>): Part[] {
  // Code and styles pile up in an app, and are no part of a record.
  if (tag === 'script' || tag === 'style' || (tag === 'link' && !TELLING_LINK.test(attributes.get('rel') ?? '')))
    return [];
  if (tag === 'meta' || tag === 'link')
    return [{ key: `<${tag} ${[...attributes].sort().join(' ')}`, kind: 'label', value: '' }];
  const values: Part[] = [];
  const states: string[] = [];
  for (const [name, value] of attributes) {
    if (COMPARED_ATTRIBUTE.test(name))
      values.push({ key: `<${tag} ${name}=${value}`, kind: 'value', value: unescaped(value) });
    else if (STATE.test(name)) states.push(`${name}=${value}`);
    else if (name === 'style') states.push(...(value.match(TELLING_STYLE) ?? []));
  }
  // Apps note on these what a visitor has done, such as closing a sidebar.
  const classes = tag === 'html' || tag === 'body' ? '' : (attributes.get('class') ?? '');
  const names = classes
    .replace(/\d+/g, '')
    .split(' ')
    .filter((name) => !FOCUSED.test(name))
    .sort()
    .join(' ')
    .trim();
  const own: Part = {
    key: `<${tag} ${names} ${states.sort().join(' ')}`,
    kind: states.length > 0 ? 'state' : 'box',
    value: names,
  };
  return [own, ...values.sort((a, b) => (a.key < b.key ? -1 : 1))];
}

export const anchorsIn = (keys: Set<string>): Set<string> => new Set([...keys].filter((key) => key.startsWith('#')));

export function partsOf(html: string): Part[] {
  const parts: Part[] = [];
  let [tag, name, value] = ['', '', ''];
  let attributes = new Map<string, string>();
  const ignore = () => {};
  let tagStart = 0;
  /** Most of a page's tags come many times. */
  const byMarkup = new Map<string, Part[]>();
  const anchors = new AnchorFinder((id) => parts.push({ key: `#${id}`, kind: 'anchor', value: id }));
  function endTag(end: number): void {
    const markup = html.slice(tagStart, end);
    const own = byMarkup.get(markup) ?? partsOfTag(tag, attributes);
    byMarkup.set(markup, own);
    for (const part of own) parts.push(part);
    anchors.start(tag, attributes);
  }
  const tokenizer = new Tokenizer(
    { decodeEntities: false },
    {
      onopentagname(start, end) {
        [tag, tagStart] = [html.slice(start, end), start];
        attributes = new Map();
      },
      onattribname(start, end) {
        [name, value] = [html.slice(start, end), ''];
      },
      onattribdata(start, end) {
        value += html.slice(start, end);
      },
      onattribend: () => void attributes.set(name, value),
      onopentagend: endTag,
      onselfclosingtag: endTag,
      onclosetag(start, end) {
        anchors.end(html.slice(start, end));
        tag = '';
      },
      ontext(start, end) {
        const text = html.slice(start, end).trim();
        if (text === '' || (tag === 'script' && !attributes.get('type')?.includes('json'))) return;
        if (tag !== 'style' && tag !== 'script') anchors.words();
        if (tag !== 'style')
          parts.push({ key: `${tag}>${text}`, kind: LABEL.test(tag) ? 'label' : 'text', value: unescaped(text) });
        else if (text.includes('line-through')) parts.push({ key: `style>${text.length}`, kind: 'state', value: '' });
      },
      // An engine ends its snapshot with the styles that it has computed.
      oncomment(start, end) {
        if (html.startsWith('styles ', start)) parts.push({ key: html.slice(start, end), kind: 'box', value: '' });
      },
      onattribentity: ignore,
      ontextentity: ignore,
      oncdata: ignore,
      ondeclaration: ignore,
      onprocessinginstruction: ignore,
      onend: ignore,
    },
  );
  tokenizer.write(html);
  tokenizer.end();
  return parts;
}
