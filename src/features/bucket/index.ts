// Keeps bodies in an S3 bucket, and only their digests in the store. Without a bucket, large ones are kept in pieces.
import { isChosen } from '../../config/options/spec.ts';
import type { ValueKind } from '../../config/options/values.ts';
import { usageError } from '../../core/errors.ts';
import type { Visit } from '../../core/visit.ts';
import { defineFeature } from '../../pipeline/feature.ts';
import type { Bodies } from '../../store/bodies/index.ts';

/** Its message never repeats what was typed, which may hold a key. */
const bucketUrl: ValueKind<string, string> = {
  placeholder: 'URL',
  read(input) {
    const typed = String(input).trim();
    if (typed === 'none') return typed;
    const url = typed.replace(/^s3:/i, 's3:').replace(/\/+$/, '');
    if (/^s3:\/\/[\w.-]{3,255}(\/(?!\.\.?(\/|$))[^/?#@\\\p{C}]+)*$/u.test(url) && url.length <= 500) return url;
    throw usageError('expected s3://BUCKET/PREFIX; the server and the keys go in the AWS_* variables');
  },
};

/** A body in a page's own row can only be read whole. */
const LARGE_BYTES = 8_000_000;

async function putCopies(visits: Visit[], bodies: Bodies, leastBytes: number): Promise<void> {
  const pages = visits.flatMap(({ end: { content } }) =>
    content?.packed && content.packed.body.length >= leastBytes ? { content, ...content.packed } : [],
  );
  const parts = pages.flatMap(({ body, rendered, artefacts }) => [body, rendered ?? [], artefacts ?? []].flat());
  if (parts.length === 0) return;
  const digests = await bodies.put(parts);
  const next = () => digests.shift() as string;
  for (const { content, rendered, artefacts } of pages)
    content.digests = { body: next(), rendered: rendered && next(), artefacts: artefacts && next() };
}

export const bucket = defineFeature({
  // biome-ignore format: one option reads best as two lines
  options: {
    bodies: { group: 'Content', kind: bucketUrl, local: true,
      help: 'keep bodies in this bucket, as s3://BUCKET/PREFIX; the AWS_* variables say how to reach it' },
  },

  openCrawl({ store: { bodies }, settings, control, notify }) {
    // Earlier runs may have put bodies into a bucket that this one only reads.
    bodies.setPatience({ signal: control.abandoning, notify });
    const url = settings.overall.bodies;
    if (isChosen(url)) bodies.useBucket(url);
    return { beforeCommit: (visits) => putCopies(visits, bodies, isChosen(url) ? 0 : LARGE_BYTES) };
  },
});
