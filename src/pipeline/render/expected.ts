// The page types whose scripts were run last time. Their next pages are only scanned ahead of that, and extracted after it.
import { LRUCache } from 'lru-cache';
import { cached } from '../../base/cache.ts';
import type { Signature } from '../../core/rendering.ts';

const MAX_HOSTS = 1000;
const MAX_TYPES_OF_A_HOST = 20;

export class ExpectedRuns {
  readonly #byHost = new LRUCache<string, Signature[]>({ max: MAX_HOSTS });

  at({ host }: URL): Signature[] | undefined {
    return this.#byHost.get(host);
  }

  note({ host }: URL, signature: Signature, wasRun: boolean): void {
    const known = cached(this.#byHost, host, () => []);
    const at = known.findIndex(({ scripts, markup }) => scripts === signature.scripts && markup === signature.markup);
    if (at >= 0) known.splice(at, 1);
    if (wasRun && known.push(signature) > MAX_TYPES_OF_A_HOST) known.shift();
  }
}
