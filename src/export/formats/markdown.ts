// A folder of Markdown files with front matter, linked to each other.

import { jsonLine } from '../../base/json-line.ts';
import type { PageRecord } from '../../core/record.ts';
import { extensionOf } from '../folder/extension.ts';
import { type Relink, writePages } from '../folder/pages.ts';
import type { ExportJob } from '../job.ts';
import { isMedia } from '../kinds.ts';
import { titleOf } from '../titles.ts';

/** An escaped character, a run of backticks, or a link's destination. */
const TOKEN = /\\.|`+|\]\(([^\s()<>]+)(?=\)| +["'])/gs;

const isBlank = (value: unknown) =>
  value === undefined || value === null || (typeof value === 'object' && Object.keys(value).length === 0);

/** JSON is YAML too, and leaves a parser no room to take a title for a number, a date or a comment. */
export function frontMatter(record: PageRecord): string {
  const { url, kind, fetchedAt, meta, fields, restricted } = record;
  const { description, keywords, tags = keywords, author, published, modified, language } = meta;
  const about = { description, keywords, tags, author, published, modified, language };
  const values = {
    title: titleOf(record),
    url,
    kind,
    fetchedAt,
    ...about,
    fields,
    restricted: restricted || undefined,
  };
  const lines = Object.entries(values).map(([name, value]) => (isBlank(value) ? '' : `${name}: ${jsonLine(value)}`));
  return `---\n${lines.join('')}---\n`;
}

/** Rewrites the destinations of links and images, and leaves code as it is. */
export function relinked(markdown: string, base: string, relink: Relink): string {
  const token = new RegExp(TOKEN);
  const unclosed = new Set<string>();
  let result = '';
  let done = 0;
  for (let match = token.exec(markdown); match; match = token.exec(markdown)) {
    const [whole, destination] = match;
    if (whole.startsWith('`') && !unclosed.has(whole)) {
      const closing = new RegExp(`(?<!\`)\`{${whole.length}}(?!\`)`, 'g');
      closing.lastIndex = token.lastIndex;
      if (closing.test(markdown)) token.lastIndex = closing.lastIndex;
      else unclosed.add(whole);
    }
    // A Markdown document has its links as its author wrote them, which may be relative.
    const url = destination && !destination.startsWith('#') ? URL.parse(destination, base)?.href : undefined;
    if (!url) continue;
    const unescaped = url.replaceAll('%28', '(').replaceAll('%29', ')');
    const local = relink(url) ?? (unescaped === url ? undefined : relink(unescaped));
    result += `${markdown.slice(done, match.index)}](${(local ?? url).replaceAll('(', '%28').replaceAll(')', '%29')}`;
    done = token.lastIndex;
  }
  return result + markdown.slice(done);
}

export const writeMarkdown = (job: ExportJob): Promise<void> =>
  writePages(
    {
      // Pictures, sound and film lie beside the pages that show them.
      extensionOf: async (record) => (isMedia(record) ? extensionOf(record, job) : '.md'),
      async contentOf(record, relink) {
        if (isMedia(record)) return (await job.source.copyOf(record))?.body;
        return `${frontMatter(record)}\n${relinked(record.markdown, record.url, relink)}\n`;
      },
    },
    job,
  );
