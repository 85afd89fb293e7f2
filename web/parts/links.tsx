import type { ComponentChildren } from 'preact';
import type { Query } from '../lib/api.ts';
import { nameOf, readable } from '../lib/format.ts';
import { hrefOf } from '../lib/router.ts';

export const pageHref = (url: string, query?: Query): string => hrefOf('page', { url, ...query });

/** A link to the crawled site itself. Only a web URL is ever made one. */
export const Outside = ({
  url,
  children,
  ...rest
}: {
  url: string;
  class?: string;
  target?: string;
  children: ComponentChildren;
}) => (
  <a href={/^(https?|ftp):\/\//.test(url) ? url : undefined} rel="noreferrer" {...rest}>
    {children}
  </a>
);

/** A long URL loses its middle, as its end is what tells it from others. */
export function CanonicalUrl({ url }: { url: string }) {
  const text = readable(url);
  // A name such as `index.html` says nothing without its folder.
  const cut = Math.max(text.search(/\/[^/]*(\/(index\.\w+)?)?$/), text.length - 28, 0);
  return (
    <span class="url" title={url}>
      <span>{text.slice(0, cut)}</span>
      <span>{text.slice(cut)}</span>
    </span>
  );
}

/** A link to what the console knows of a URL. */
export const PageLink = ({ url, title = '' }: { url: string; title?: string }) => (
  <a class="page-link" href={pageHref(url)}>
    {title && <b>{nameOf({ url, title })}</b>}
    <CanonicalUrl url={url} />
  </a>
);
