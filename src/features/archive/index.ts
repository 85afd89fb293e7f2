// Keeps what each page needs besides itself, for a mirror that looks like the site and an archive that replays.
import { onOff } from '../../config/options/values.ts';
import { defineFeature } from '../../pipeline/feature.ts';
import { archiveReport, hasArchivedPages } from '../../store/sql/resources.ts';

export const archive = defineFeature({
  // biome-ignore format: one option reads best as two lines
  options: {
    archive: { group: 'Content', kind: onOff, default: false,
      help: 'also keep the style sheets, fonts, pictures, scripts and data that each page needs' },
  },

  async openCrawl(job) {
    if (job.settings.overall.archive) return (await import('./hooks.ts')).hooksOf(job);
    return (await hasArchivedPages(job.store.db)) ? (await import('./hooks.ts')).hooksWithoutArchiving(job) : undefined;
  },

  report: async ({ db }) => ({ archive: await archiveReport(db) }),
});
