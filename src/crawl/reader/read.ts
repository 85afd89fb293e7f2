// The work of a reader thread: bytes or markup in, links and compressed text out.
import { decodeHtml, decodeText } from '../../encoding/index.ts';
import { extractFile } from '../../extract/file.ts';
import type { FoundLink } from '../../extract/links.ts';
import { type Extracted, extractPage, type PageSource } from '../../extract/page.ts';
import type { HeaderMap } from '../../model/exchange.ts';
import type { ResourceType } from '../../model/resource-type.ts';
import { pack, packJson } from '../../store/packing.ts';

export interface ServedJob {
  kind: 'served';
  url: string;
  body: Uint8Array;
  headers: HeaderMap;
  contentType: string;
  isHtml: boolean;
  types: ResourceType[];
}

export interface RenderedJob extends Omit<PageSource, 'scripted'> {
  kind: 'rendered';
}

export type ReadJob = ServedJob | RenderedJob;

export interface PlainLink {
  url: string;
  text: string;
}

export interface Reading {
  title: string;
  /** Null where the body is not text. */
  encoding: string | null;
  textLength: number;
  links: PlainLink[];
  media: PlainLink[];
  metas: Extracted['metas'];
  refreshTo?: string;
  /** The decoded markup, for a page that has scripts to run. */
  scriptedSource?: string;
  packedText: Uint8Array;
  /** The job's own body or markup. */
  packedCopy: Uint8Array;
}

const TEXTUAL_TYPE = /^text\/(?!rtf)|[/+](json|xml|javascript|yaml)$/;

const plain = (links: FoundLink[]) => links.map(({ url, text }) => ({ url: url.href, text }));

function toReading(extracted: Extracted, encoding: string | null, copy: Uint8Array | string): Reading {
  const { title, text, markdown, fullText, links, media, metas, refreshTo } = extracted;
  return {
    title,
    encoding,
    textLength: fullText.length,
    links: plain(links),
    media: plain(media),
    metas,
    refreshTo: refreshTo?.href,
    packedText: packJson({ text, markdown, fullText }),
    packedCopy: pack(copy),
  };
}

export function read(job: ReadJob): Reading {
  if (job.kind === 'rendered') return toReading(extractPage({ ...job, scripted: true }), job.encoding, job.html);

  const { url, body, headers, contentType, types } = job;
  const hints = { contentType: headers['content-type'], url };
  if (job.isHtml) {
    const { text: html, encoding } = decodeHtml(body, hints);
    const page = extractPage({ html, url, encoding, scripted: false, types, refreshHeader: headers.refresh });
    return { ...toReading(page, encoding, body), scriptedSource: page.hasScripts ? html : undefined };
  }
  const decoded = TEXTUAL_TYPE.test(contentType) ? decodeText(body, hints) : undefined;
  return toReading(extractFile(url, contentType, decoded?.text), decoded?.encoding ?? null, body);
}
