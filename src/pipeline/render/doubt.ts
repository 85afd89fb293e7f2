// Signs that the light engine may have missed something, though nothing failed.
import { unpackText } from '../../store/packing.ts';
import type { FetchedData } from '../parser/data.ts';
import type { ScriptRun } from './scripts.ts';

/** A string of JSON that reads as words for a visitor: it has a space between two words, or is Chinese or the like. */
const PHRASE = /"((?=[^"\\]*(?:\p{L}{2} \p{L}{2}|[\u3040-\u9fff\uac00-\ud7af]{4}))[^"\\<>{}]{4,})"(?!\s*:)/gu;
const MIN_PHRASES = 3;
const MAX_BYTES_READ = 50_000;
const MAX_COMPARED_LENGTH = 20;
/** These hold words for any page, and this one need have none of them. */
const GENERAL = /i18n|locale|lang|translat|messages|manifest|search|config|settings|meta/i;
/** Its data waits for a query. */
const SEARCH_PAGE = /\/search(?:\.\w+|\/(?:index\.\w+)?)?$/i;

/** Whether the page fetched words from its own site, and shows none of them. */
function hasUnshownData(page: URL, data: FetchedData[], text: () => string): boolean {
  if (SEARCH_PAGE.test(page.pathname) && page.search === '') return false;
  return data.some(({ url, contentType = '', body }) => {
    const source = URL.parse(url);
    if (source?.host !== page.host || !/json/.test(contentType) || GENERAL.test(source.pathname)) return false;
    const phrases = [...Buffer.from(body.subarray(0, MAX_BYTES_READ)).toString().matchAll(PHRASE)];
    return (
      phrases.length >= MIN_PHRASES &&
      !phrases.some(([, phrase = '']) => text().includes(phrase.slice(0, MAX_COMPARED_LENGTH).trim()))
    );
  });
}

export function doubtOf({ parsed, hasFolded, exploration, loadedData }: ScriptRun, page: URL): string | undefined {
  if (!parsed) return undefined;
  if (hasFolded) return 'its scripts hide things by sizes that the light engine only estimates';
  if (exploration?.lost) return 'the light engine could not get back to some of its controls';
  let text: string | undefined;
  const textOf = () => (text ??= unpackText(parsed.packedText).fullText);
  return hasUnshownData(page, loadedData, textOf) ? 'it shows nothing of some data that it fetches' : undefined;
}
