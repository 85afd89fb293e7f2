// A stored page to what the index keeps of it.
import { createHash } from 'node:crypto';
import { versionOf } from '../../core/boilerplate.ts';
import type { IndexedPage, Provenance, SourcePage } from '../../core/search-index.ts';
import { withoutZeroWidth } from '../analysis/fold.ts';
import { stemmedLanguage } from '../analysis/stem.ts';
import { entryOf, nameInUrl } from './entry.ts';
import { FIELDS, type Field } from './impacts.ts';
import type { TextReader } from './reader.ts';
import { nameOf, type SearchedSection, searchedIn } from './searched.ts';
import { termVectorOf } from './term-vector.ts';

/** The tokens of compounds take many times the room of their text, so a long one is read in pieces. */
const PIECE_CHARACTERS = 20_000;

export function provenanceOf(page: SourcePage): Provenance {
  const { id, boilerplate, text, packedLinks, markdown: _, fullText: __, ...rest } = page;
  const hash = createHash('sha1').update(text).update(JSON.stringify(rest));
  const digest = hash
    .update(packedLinks ?? '')
    .digest('base64')
    .slice(0, 12);
  return { id, origin: new URL(rest.url).origin, boilerplate: versionOf(boilerplate.whole), digest };
}

/** Each piece ends between two words, where there are any. */
function* piecesOf(text: string): Generator<[from: number, piece: string]> {
  for (let from = 0, to = 0; from < text.length; from = to) {
    to = from + PIECE_CHARACTERS;
    to += Math.max(text.slice(to, to + 1000).search(/[\s，。]/), 0);
    yield [from, text.slice(from, to)];
  }
}

/** What a term or a row defines: its first words, up to a signature or a second cell. */
const definedBy = ({ level, title }: SearchedSection) =>
  level === 0 ? (/^[^(\t=:：（]{1,60}/.exec(title)?.[0] ?? '') : '';

export function analysePage(page: SourcePage, links: Uint32Array, reader: TextReader): IndexedPage {
  const { id, emphasis, meta } = page;
  const { writer } = reader;
  const { text, sections } = searchedIn(page);

  writer.listWords(page.restricted);
  reader.begin(stemmedLanguage(meta?.language));
  const title = withoutZeroWidth(page.ownTitle);
  const titleEnd = reader.read(title);
  let textEnd = titleEnd;
  for (const [from, piece] of piecesOf(text)) textEnd = reader.read(piece, from);
  const entry = entryOf(page, textEnd, titleEnd);
  // A heading's anchor mostly repeats it with dashes, and is then no name.
  const names = sections.map((section) =>
    section.level > 0 && !/[._:]/.test(section.anchor ?? '') ? '' : nameOf(section),
  );
  const nameEnds = names.map((name) => reader.read(name));
  const details = termVectorOf(reader, sections, { titleEnd, textEnd, nameEnds });
  writer.endField('text');

  const fields: Partial<Record<Field, string[]>> = {
    ...emphasis,
    title: [title],
    definitions: [...sections.map(definedBy), ...names].filter(Boolean),
    keywords: [meta?.keywords ?? [], meta?.description ?? []].flat(),
    address: [nameInUrl(page.url)],
  };
  for (const field of FIELDS) {
    if (!fields[field]?.length) continue;
    reader.read(withoutZeroWidth(fields[field].join('\n')));
    writer.endField(field);
  }
  return { id, entry, title, postings: writer.endPage(), links, ...details };
}
