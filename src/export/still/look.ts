// What gives an archived page its look: the style sheets, pictures and fonts that were kept with it.
import { Parser } from 'htmlparser2';
import { decodeCss, mapCssUrls } from '../../core/css.ts';
import { isKept, type KeptResource, type Resource } from '../../core/resource.ts';
import { masked } from '../../core/secrets/masking.ts';

const MAX_HOPS = 20;
const MAX_SYMBOL_TAGS = 1000;

/** Stands in a style sheet for what was not kept. It loads nothing. */
export const NOTHING = 'data:,';

export interface Look {
  /** What a URL becomes, if its resource was kept. */
  locate(href: string, how: { isStyle?: boolean; isInCss?: boolean; isInVariable?: boolean }): string | undefined;
  /** The text of an SVG file. */
  svgAt(href: string): string | undefined;
  /** Reads what `locate` has lacked so far, and says whether it would now do better. */
  catchUp?(): Promise<boolean>;
}

export type Visible = KeptResource & { destination: 'style' | 'media' };

export const isVisible = (resource: Resource): resource is Visible =>
  isKept(resource) && (resource.destination === 'style' || resource.destination === 'media');

export const isSvg = ({ contentType }: KeptResource): boolean => contentType === 'image/svg+xml';

export const fragmentOf = (href: string): string => /#.*/s.exec(href)?.[0] ?? '';

/** Gives the resource at which a URL ends. Either of the two may have had its secrets masked. */
export function finderOf(resources: Visible[]): (href: string, isStyle?: boolean) => Visible | undefined {
  const nameOf = (href: string, isStyle: boolean) => `${isStyle} ${masked(href.replace(/#.*/s, ''))}`;
  const byName = new Map(resources.map((each) => [nameOf(each.url, each.destination === 'style'), each]));
  return (href, isStyle = false) => {
    let found = byName.get(nameOf(href, isStyle));
    for (let hops = 0; found && found.status >= 300 && hops < MAX_HOPS; hops++)
      found = byName.get(nameOf(URL.parse(found.headers.location ?? '', found.url)?.href ?? '', isStyle));
    return found && found.status < 300 ? found : undefined;
  };
}

export const dataUrl = (type: string, body: Uint8Array | string): string =>
  `data:${/^[\w.+-]+\/[\w.+-]+$/.test(type) ? type : ''};base64,${Buffer.from(body).toString('base64')}`;

/** No script will define the custom elements, and a page may hide those that are not defined. */
export const asIfDefined = (css: string): string => css.replace(/:defined\b/g, ':is(*)');

/** A kept style sheet, with URLs that reach no server. */
export function stillSheet({ url, headers }: KeptResource, body: Uint8Array, locate: Look['locate']): string {
  const css = mapCssUrls(decodeCss(body, headers['content-type']), (href, isStyle) => {
    return locate(URL.parse(href, url)?.href ?? '', { isStyle, isInCss: true }) ?? NOTHING;
  });
  return asIfDefined(css);
}

/** The markup of the element with this id, out of a file of icons. */
export function symbolIn(svg: string, id: string): string | undefined {
  let [start, end, depth] = [-1, -1, 0];
  const parser: Parser = new Parser(
    {
      onopentag(_, attributes) {
        if (start < 0 && attributes.id === id) start = parser.startIndex;
        if (start >= 0) depth++;
      },
      onclosetag() {
        if (start < 0 || end >= 0 || --depth > 0) return;
        end = parser.endIndex + 1;
        parser.pause();
      },
    },
    { xmlMode: true },
  );
  parser.write(svg);
  const symbol = end < 0 ? undefined : svg.slice(start, end);
  return symbol && symbol.split('<', MAX_SYMBOL_TAGS + 1).length <= MAX_SYMBOL_TAGS ? symbol : undefined;
}
