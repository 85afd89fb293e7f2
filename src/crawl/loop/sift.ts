// Just before they are written, pages are judged against all that came before: as copies, and as signs of a trap.
import { isCopy } from '../../model/fingerprint.ts';
import type { Verdict, Visit } from '../../model/visit.ts';
import type { Archive, Lookalike } from '../../store/store.ts';
import type { Stages } from '../stages/stages.ts';
import { learnTemplate } from '../visit/template.ts';

async function originalOf(
  { task, end: { address, content } }: Visit,
  batch: Lookalike[],
  archive: Archive,
): Promise<Lookalike | undefined> {
  const print = content?.fingerprint;
  // Pages whose scripts failed are alike in what they lack, and may not be in what they have.
  if (!print || (print.keys.length === 1 && content.warnings.some(({ code }) => code !== 'unread'))) return undefined;
  const canonical = content.canonical;
  const candidates = [...(await archive.lookalikes(print.keys, canonical)), ...batch].filter(
    ({ key }) => key !== address.key && key !== task.key,
  );
  const declared = candidates.find(({ key }) => key === canonical);
  return declared && isCopy(print, declared, { declared: true })
    ? declared
    : candidates.find((candidate) => isCopy(print, candidate));
}

function asCopy(end: Verdict, { url }: Lookalike): Verdict {
  const content = end.content && { ...end.content, packed: undefined, fingerprint: undefined };
  return {
    ...end,
    outcome: 'duplicate',
    reason: 'duplicate',
    detail: `It is a copy of ${url}`,
    duplicateOf: url,
    content,
  };
}

/** Changes the visits in place. Batches must come one at a time. */
export async function sift(visits: Visit[], archive: Archive, { settings, traps, notebook }: Stages): Promise<void> {
  const batch: Lookalike[] = [];
  for (const visit of visits) {
    const { end, task } = visit;
    const print = end.content?.fingerprint;
    // A page that is stored stays so: as a list moves on, each of its pages is for a while a copy of the next.
    if (!print || visit.recheck?.finding === 'same' || visit.recheck?.differences) continue;
    const url = new URL(end.address.url);
    const original = end.outcome === 'stored' ? await originalOf(visit, batch, archive) : undefined;
    if (original && !settings.at(url).keepDuplicates) {
      // The copy came first, and named this page as the one to keep.
      if (original.canonical === end.address.key && end.content?.canonical !== original.key)
        end.displaces = original.key;
      else visit.end = asCopy(end, original);
    }
    const { words, kind, keys, sketch } = print;
    const { address, content } = end;
    if (visit.end.outcome === 'stored')
      batch.push({ url: address.url, key: address.key, words, kind, keys, canonical: content?.canonical, sketch });
    if (!original && end.outcome === 'stored') await learnTemplate(url, end.content?.lineKeys, notebook);
    const isEmpty = end.reason === 'soft-404' || (original !== undefined && !end.displaces);
    if (!task.revisit) visit.isBarren = !(await traps.learn(url, task, isEmpty ? 'copy' : print));
  }
}
