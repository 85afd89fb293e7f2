import type { Renderer } from '../../core/rendering.ts';
import type { Explore } from '../../render/explore/index.ts';
import type { WarmPage, WarmPages } from '../../render/warm/index.ts';

export interface Renderers {
  light: Pick<Renderer, 'render'>;
  browser: Pick<Renderer, 'render'>;
  explore: Explore;
  /** Renders a page in its app, if that is running and can be trusted. */
  warm(...page: Parameters<WarmPages['open']>): Promise<WarmPage>;
  /** Runs work that needs a browser. Without one it gives nothing, and the user is told once. */
  ifBrowser<Result>(work: () => Promise<Result>): Promise<Result | undefined>;
  /** Ends the apps that are kept running. */
  close(): Promise<void>;
}
