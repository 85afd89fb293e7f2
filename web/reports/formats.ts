// What the console offers of each export format. A format that is missing here does not compile.
import type { ExportRequest } from '../../src/http/types.ts';
import type { Phrase } from '../language/index.ts';

export type Format = ExportRequest['format'];
export type Variant = 'all' | 'rows' | 'history';
export type Filter = 'match' | 'pageKind' | 'since';

export const FILTERS: Filter[] = ['match', 'pageKind', 'since'];

export const VARIANTS: Record<Variant, Phrase> = {
  all: 'With unstored addresses',
  rows: 'Extracted rows',
  history: 'Every version',
};

interface Offer {
  title: Phrase;
  about: Phrase;
  variants?: Variant[];
  /** All of them, unless it says otherwise. */
  filters?: Filter[];
  /** A parameter of its own, which the user may fill in. */
  setting?: { name: keyof ExportRequest; label: Phrase; example: string; variant?: Variant };
}

const TABLE = {
  variants: ['all', 'rows', 'history'],
  setting: {
    name: 'join',
    label: 'Join rows to the pages that this field links to',
    example: 'link',
    variant: 'rows',
  },
} satisfies Partial<Offer>;

export const FORMATS: Record<Format, Offer> = {
  csv: { title: 'Spreadsheet (CSV)', about: 'A line for each page, ready for Excel.', ...TABLE },
  jsonl: { title: 'JSON Lines', about: 'Every field of every page, for programs.', ...TABLE },
  chunks: {
    title: 'Chunks',
    about: "Pages' sections in short pieces, for retrieval by language models.",
    setting: { name: 'chunkSize', label: 'Most characters in a chunk', example: '2000' },
  },
  llms: {
    title: 'llms.txt',
    about: 'A list of the public pages and their full text, for language models, in a zip.',
    filters: ['match', 'pageKind'],
  },
  markdown: { title: 'Markdown', about: 'The main text of each page as a file, in a zip.' },
  files: { title: 'Offline mirror', about: 'The site without its scripts, to browse from a disk, in a zip.' },
  warc: {
    title: 'Web archive (WARC)',
    about: 'Responses as they were served, for archives and replay.',
    variants: ['all'],
  },
  wacz: {
    title: 'Replayable archive (WACZ)',
    about: 'The site with its scripts, to open in ReplayWeb.page. Crawl with the archive option first.',
  },
  sitemap: { title: 'Sitemap', about: 'The public pages, as sitemap.xml.' },
  graph: {
    title: 'Link graph (GraphML)',
    about: 'Pages and their links, for Gephi and the like.',
    variants: ['all'],
    filters: [],
  },
  sites: {
    title: 'Catalogue of sites',
    about: 'A line for each site that was crawled.',
    variants: ['all'],
    filters: [],
  },
};
