// Older versions of Node hold a module's dependencies by handles that the collector cannot see through, and let go only
// for the root of a graph. The rest then keep their page alive for good: https://github.com/nodejs/node/issues/50113
import { SourceTextModule } from 'node:vm';

/** This method came after the cure. */
const HOLDS_LINKS = !('linkRequests' in SourceTextModule.prototype);

/** For modules that have been linked and not yet run. Instantiating one again does nothing but let go. */
export function releaseLinks(modules: SourceTextModule[]): void {
  if (!HOLDS_LINKS) return;
  for (const module of modules) {
    if (module.status !== 'linked') continue;
    const key = Object.getOwnPropertySymbols(module).find(({ description }) => description === 'kWrap');
    if (key) Reflect.get(module, key).instantiate();
  }
}
