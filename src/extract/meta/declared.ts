// What a page's markup declares about it, gathered in one walk.
import { jsonInScript, scriptType } from '../embedded-json.ts';
import { TRAIT, walkTo } from '../traits.ts';
import { attribute, type Element, ownText, type Parent } from '../tree.ts';

const MAX_JSON_LD_LENGTH = 256_000;
const MAX_BYLINES = 4;
const MAX_NAMES = 500;
const BYLINE_CLASS = /(?:^|[\s_-])(?:author|byline)(?:[_-]?name)?(?:\s|$)/i;

export interface Declared {
  /** The contents of `meta` elements and microdata, by their names in lower case. */
  values: Map<string, string[]>;
  jsonLd: unknown[];
  language?: string;
  canonical?: string;
  /** Elements that show the author, the page's tags or a time. */
  bylines: Element[];
  tags: Element[];
  time?: Element;
}

const hasRel = (element: Element, rel: string) => attribute(element, 'rel')?.toLowerCase().split(/\s+/).includes(rel);

export function declaredIn(document: Parent, { wantsByline }: { wantsByline: boolean }): Declared {
  const found: Declared = { values: new Map(), jsonLd: [], bylines: [], tags: [] };
  let jsonLength = 0;
  const note = (name: string | undefined, value: string | undefined) => {
    const key = name?.trim().toLowerCase();
    if (!key || !value?.trim() || found.values.size >= MAX_NAMES) return;
    const values = found.values.get(key);
    if (values) values.push(value);
    else found.values.set(key, [value]);
  };
  walkTo(TRAIT.declaration, document, (element) => {
    const { tagName, attrs } = element;
    if (attrs.length === 0) return tagName !== 'aside';
    const property = attribute(element, 'itemprop');
    if (tagName === 'meta') {
      for (const name of ['name', 'property', 'itemprop', 'http-equiv'])
        note(attribute(element, name), attribute(element, 'content'));
    } else if (tagName === 'html') found.language = attribute(element, 'lang') || attribute(element, 'xml:lang');
    else if (tagName === 'link' && hasRel(element, 'canonical')) found.canonical ??= attribute(element, 'href');
    else if (tagName === 'script' && scriptType(element).startsWith('application/ld+json')) {
      jsonLength += ownText(element).length;
      if (jsonLength <= MAX_JSON_LD_LENGTH) for (const block of jsonInScript(element).flat()) found.jsonLd.push(block);
    } else if (property?.startsWith('date')) {
      note(property, attribute(element, 'datetime') ?? attribute(element, 'content') ?? ownText(element));
    } else if (tagName === 'time') found.time ??= element;
    else if (wantsByline && tagName === 'a' && hasRel(element, 'tag')) found.tags.push(element);
    else if (
      wantsByline &&
      found.bylines.length < MAX_BYLINES &&
      tagName !== 'link' &&
      tagName !== 'body' &&
      (property === 'author' || hasRel(element, 'author') || BYLINE_CLASS.test(attribute(element, 'class') ?? ''))
    ) {
      found.bylines.push(element);
    }
    // What stands beside the content, or under it, has other authors and times.
    return tagName !== 'aside' && tagName !== 'svg' && attribute(element, 'id') !== 'comments';
  });
  return found;
}
