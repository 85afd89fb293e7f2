// Keeps what each page needs besides itself, for a mirror that looks like the site and an archive that replays.
import { onOff } from '../../config/options/values.ts';
import { defineFeature } from '../../pipeline/feature.ts';
import { archiveReport } from '../../store/sql/resources.ts';

export const archive = defineFeature({
  // biome-ignore format: one option reads best as two lines
  options: {
    archive: { group: 'Content', kind: onOff, default: false,
      help: 'also keep the style sheets, fonts, pictures, scripts and data that each page needs' },
  },

  openCrawl: async (job) => (job.settings.overall.archive ? (await import('./hooks.ts')).hooksOf(job) : undefined),

  report: async ({ db }) => ({ archive: await archiveReport(db) }),
});
