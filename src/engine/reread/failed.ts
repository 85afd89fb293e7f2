// A stored page that cannot be read under new rules keeps its earlier reading.

import type { CrawlSettings } from '../../config/options/core.ts';
import type { PageRecord } from '../../core/record.ts';
import type { ContentRules } from '../../core/source.ts';
import type { PageText, Revision, Withdrawal } from '../../core/visit.ts';
import { notKept } from '../../frontier/rules.ts';
import { packText, unpackText } from '../../store/packing.ts';
import type { OpenCrawl } from '../job.ts';
import { isFailureNote, noteOfFailure } from './warnings.ts';

/** What a rule gave that has changed would stand among the new values in an export. */
function withoutStaleValues({ fields, rows, ...text }: PageText, before: ContentRules, now: ContentRules): PageText {
  const changed = Object.entries(before.field ?? {}).filter(([name, source]) => source !== now.field?.[name]);
  const stale = changed.map(([name]) => name.replace(/\[\]$/, ''));
  const valid = Object.entries(fields ?? {}).filter(([name]) => !stale.includes(name));
  const hasSameRows = before.rows === now.rows && stale.length === 0;
  return { ...text, fields: fields && Object.fromEntries(valid), rows: hasSameRows ? rows : undefined };
}

export async function revisionOfFailed(
  record: PageRecord,
  cause: string,
  before: CrawlSettings,
  { store, settings }: OpenCrawl,
): Promise<Revision | Withdrawal> {
  const { id, title, encoding, links } = record;
  const url = new URL(record.url);
  const skip = notKept(settings.at(url), url);
  if (skip) return { id, skip };
  const page = await store.db.get<{ text: Uint8Array | null }>('SELECT text FROM pages WHERE address_id = ?', id);
  // It was left out before, and so has no text to keep.
  if (!page?.text) return { id, skip: { reason: 'page-dropped', detail: `It failed under new rules: ${cause}` } };

  const text = packText(withoutStaleValues(unpackText(page.text), before.at(url), settings.at(url)));
  const warnings = [...record.warnings.filter((warning) => !isFailureNote(warning)), noteOfFailure(cause)];
  // A revision leaves the page's copy alone.
  const packed = { text, body: new Uint8Array() };
  const content = { title, encoding, renderer: record.renderer ?? 'none', warnings, links, packed };
  return { id, url: record.url, content, found: [] };
}
