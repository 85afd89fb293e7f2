import type { Choices } from '../../config/options/core.ts';
import { isChosen } from '../../config/options/spec.ts';
import { usageError } from '../../core/errors.ts';
import { readChoices } from '../../engine/options.ts';
import { openTrust } from '../../engine/trust/index.ts';
import { carryBodies, namingBodies } from '../../store/bodies/transfer.ts';
import { withStore } from '../../store/open.ts';
import type { Store } from '../../store/store.ts';

export interface Copied {
  from: string;
  to: string;
  stored: number;
  pending: number;
}

export interface CopyOptions {
  signal?: AbortSignal;
  /** Where the copy is to keep its bodies: a bucket, or `none` for the store itself. By default, as the crawl does. */
  bodies?: string;
}

async function fill(target: Store, source: Store, bucket: string | undefined, signal?: AbortSignal): Promise<void> {
  if (bucket) target.bodies.useBucket(bucket);
  try {
    await carryBodies(source, target, bucket !== undefined, signal);
    await target.load(async function* () {
      for await (const rows of source.dump()) {
        signal?.throwIfAborted();
        yield bucket ? namingBodies(rows) : rows;
      }
    });
  } catch (error) {
    // The first failure is the one to tell of.
    await target.collect(Date.now()).catch(() => {});
    throw error;
  }
}

/** Carries a crawl, finished or not, into an empty store. The search index is made again there by the first search. */
export const copyStore = (from: string, to: string, { signal, bodies }: CopyOptions = {}): Promise<Copied> =>
  withStore(from, {}, async (source) => {
    const given = { choices: readChoices(bodies === undefined ? {} : { bodies }), seeds: [] };
    if (!source.isReadOnly) await source.hold();
    const state = await source.readState();
    const remembered = readChoices(state.options ?? {});
    const options: Choices<{ bodies: string }> = { ...remembered, ...given.choices };
    const bucket = isChosen(options.bodies) ? options.bodies : undefined;
    if (bucket) (await openTrust(source, state.options, remembered, given)).checkOptions((name) => name === 'bodies');

    return withStore(to, { create: true }, async (target) => {
      const [root] = await target.frontier.roots();
      if (root) throw usageError(`${target.location} holds a crawl of ${root.url}; copy into a new or empty store`);
      await target.hold();
      await fill(target, source, bucket, signal);
      if (bodies !== undefined) {
        await (await openTrust(target, state.options, remembered, given)).sign(options);
        await target.writeState({ ...state, options });
      }
      // The copy gets indexes of its own in OpenSearch.
      await target.db.run(`DELETE FROM state WHERE name = 'indexId'`);
      const { stored, pending } = await target.repository.counts();
      return { from: source.location, to: target.location, stored, pending };
    });
  });
