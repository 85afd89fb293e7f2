// A secret cannot be taken out of a binary file's bytes, so of a file that prints one only the cleared text is stored.
import { KEPT_UNCLEARED } from '../../core/secrets/files.ts';
import { takenFrom } from '../../core/secrets/known.ts';
import type { FinalPage } from '../../pipeline/content.ts';
import { pack } from '../../store/packing.ts';
import type { CommitStep } from '../../store/sql/commit.ts';

const NO_BODY = pack('');
const WITHHELD = {
  code: 'limit',
  detail: "The file holds one of the crawl's secrets, so only its text is kept.",
} as const;

export function withholdIfSecret({ file, content }: FinalPage): void {
  const taken = file && takenFrom(file);
  if (!taken || !content.packed) return;
  if (taken === 'secret') content.packed.body = NO_BODY;
  content.warnings = [...content.warnings, taken === 'secret' ? WITHHELD : KEPT_UNCLEARED];
}

/** An empty copy would be exported as if it were the file. */
export const dropWithheldCopies: CommitStep = async (sql, batch) => ({
  async afterPages(visits) {
    const ids = visits.flatMap(({ end }) => (end.content?.packed?.body === NO_BODY && batch.find(end.key)?.id) || []);
    if (ids.length > 0) await sql.run('DELETE FROM copies WHERE address_id IN (?)', ids);
  },
});
