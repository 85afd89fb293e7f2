import type { Answer } from '../model/exchange.ts';
import type { Warning } from '../model/outcome.ts';
import type { Link } from '../model/record.ts';
import type { PageContent } from '../model/visit.ts';
import type { Errand } from './download.ts';
import type { PlainLink, Reading } from './reader/read.ts';
import type { Stages } from './stages.ts';

/** With less text than this, a page that sends its visitor on is only a signpost. */
const SIGNPOST_TEXT_LENGTH = 200;

export type UnjudgedLink = Omit<Link, 'inScope'>;

export interface Content extends Omit<PageContent, 'links'>, Pick<Reading, 'media' | 'metas'> {
  links: UnjudgedLink[];
  /** Where the page sends its visitor at once, by a refresh or a script. */
  forwardsTo?: string;
}

export interface Served {
  url: URL;
  answer: Answer;
  contentType: string;
  isHtml: boolean;
}

function staticContent(served: Reading): Content {
  const { title, encoding, links, media, metas, refreshTo, packedText, packedCopy } = served;
  return {
    title,
    encoding,
    renderer: 'none',
    warnings: [],
    links: links.map((link) => ({ ...link, via: 'html' })),
    media,
    metas,
    forwardsTo: refreshTo,
    packed: { text: packedText, body: packedCopy },
  };
}

/** Scripts that failed and took most of the page with them have not shown what a browser would. */
const isWrecked = (served: Reading, rendered: Reading, warnings: Warning[]) =>
  warnings.length > 0 && served.textLength > SIGNPOST_TEXT_LENGTH && rendered.textLength < served.textLength / 2;

function renderedContent(served: Reading, rendered: Reading): Content {
  const inHtml = new Set(served.links.map((link) => link.url));
  const withSource = (link: PlainLink): UnjudgedLink => ({ ...link, via: inHtml.has(link.url) ? 'html' : 'script' });
  return {
    ...staticContent(rendered),
    links: rendered.links.map(withSource),
    metas: [...served.metas, ...rendered.metas],
    packed: { text: rendered.packedText, body: served.packedCopy, rendered: rendered.packedCopy },
  };
}

/** Reads a response, running its scripts first where it has any. */
export async function readContent(page: Served, { task, signal }: Errand, stages: Stages): Promise<Content> {
  const { url, answer, contentType, isHtml } = page;
  const { reader, gate } = stages;
  const { types, render, userAgent, locale, scriptTimeout, waitFor } = stages.settings.at(url);
  const { body, headers } = answer;
  const served = await reader.read({ kind: 'served', url: url.href, body, headers, contentType, isHtml, types });
  const { scriptedSource: html, encoding } = served;
  if (encoding === null) {
    const detail = `The file is kept, but no text is read out of ${contentType}.`;
    return { ...staticContent(served), warnings: [{ code: 'unread', detail }] };
  }
  if (html === undefined || render === 'never') return staticContent(served);

  const renderer = render === 'browser' ? stages.browser : stages.renderer;
  const rendering = await renderer.render({
    ...{ url: url.href, html, body, encoding, contentType, referrer: task.parent ?? '', userAgent, locale },
    ...{ scriptTimeoutMs: scriptTimeout, waitFor, signal },
    isolation: stages.access.isLoggedIn(url) ? url.origin : '',
    localStorage: stages.session.storage[url.origin],
    openNetwork: () => gate.openPageNetwork(url, signal),
  });
  signal.throwIfAborted();
  const { warnings, navigations } = rendering;
  const job = { kind: 'rendered', url: rendering.url, encoding, types, refreshHeader: headers.refresh } as const;
  const rendered = rendering.html === undefined ? undefined : await reader.read({ ...job, html: rendering.html });
  const content =
    rendered && !isWrecked(served, rendered, warnings) ? renderedContent(served, rendered) : staticContent(served);

  const isSignpost = (rendered ?? served).textLength < SIGNPOST_TEXT_LENGTH;
  return {
    ...content,
    renderer: render === 'browser' ? 'browser' : 'light',
    warnings,
    links: [...content.links, ...navigations.map((target) => ({ url: target, text: '', via: 'script' as const }))],
    forwardsTo: content.forwardsTo ?? (isSignpost ? navigations[0] : undefined),
  };
}
