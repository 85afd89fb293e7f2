import type { Format } from '../config/export-request.ts';
import type { ExportJob } from './job.ts';

const linesFor = ({ history }: ExportJob) =>
  history ? import('./formats/history.ts') : import('./formats/records.ts');

/** Each format loads on first use. */
export const WRITERS: Record<Format, (job: ExportJob) => Promise<void>> = {
  jsonl: async (job) => (await linesFor(job)).writeJsonLines(job),
  csv: async (job) => (await linesFor(job)).writeCsv(job),
  markdown: async (job) => (await import('./formats/markdown.ts')).writeMarkdown(job),
  chunks: async (job) => (await import('./formats/chunks.ts')).writeChunks(job),
  llms: async (job) => (await import('./formats/llms.ts')).writeLlms(job),
  files: async (job) => (await import('./formats/mirror.ts')).writeMirror(job),
  warc: async (job) => (await import('./formats/warc.ts')).writeWarc(job),
  wacz: async (job) => (await import('./formats/wacz.ts')).writeWacz(job),
  graph: async (job) => (await import('./formats/graph.ts')).writeGraph(job),
  sitemap: async (job) => (await import('./formats/sitemap.ts')).writeSitemap(job),
  sites: async (job) => (await import('./formats/sites.ts')).writeSites(job),
};
