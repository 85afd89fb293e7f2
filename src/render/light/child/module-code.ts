// A module belongs to one context, so only its code can be kept from page to page: once it has been seen twice.
import type { SourceTextModule } from 'node:vm';
import type { Source } from './sources.ts';

/** Node has this method, though its types do not. */
type Cacheable = SourceTextModule & { createCachedData(): Buffer };

/** Such a module goes by another name in a stack trace, where `runningAmong` would not find it. */
const RENAMES_ITSELF = /\/\/[#@]\s+sourceURL=/;

/** Code carries the address at which it was compiled, so it serves no other. */
export const keptCode = ({ module }: Source, url: string): Buffer | undefined =>
  module?.url === url ? module.code : undefined;

export function keepCode(source: Source, url: string, compiled: SourceTextModule): void {
  if (source.module?.url !== url) source.module = { url };
  else if (!RENAMES_ITSELF.test(source.text)) {
    source.module.code = (compiled as Cacheable).createCachedData();
  }
}

/** Node 20 does not say which module an `import()` in kept code comes from. The first frame of the page's own does. */
export function runningAmong(urls: string[]): string | undefined {
  const frames = `${new Error().stack}`.split('\n').slice(1);
  const caller = frames.find((frame) => !/[ (]node:/.test(frame) && !frame.includes(__filename));
  return urls.find((url) => caller?.includes(`${url}:`));
}
