import { openManager } from '../service/manager/index.ts';
import { openRemote } from '../service/remote/index.ts';
import { createApp } from './app.ts';
import { listen } from './listen.ts';
import { readSettings, type ServeOptions } from './settings.ts';

export type { ServeOptions };

export interface Server {
  origin: string;
  /** The store's place, with no password. */
  store: string;
  /** Stops the crawls that it runs, so that they can be resumed. */
  close(): Promise<void>;
}

interface Listeners {
  onError(error: unknown): void;
  onIndexing?(pages: number): void;
}

export async function startServer(options: ServeOptions, { onError, onIndexing }: Listeners): Promise<Server> {
  const settings = readSettings(options);
  const manager = await openManager(options.store, {
    ...options,
    mayCrawl: !settings.searchOnly,
    policy: settings,
    audience: settings.searchOnly ? 'public' : 'members',
    onIndexing,
    onError,
  });
  const remote = openRemote(manager, settings, onError);
  const close = () => remote.close().finally(manager.close);
  let isClosing = false;
  // A request that closing has cut off may meet the closed store before it hears of that.
  const onRequestError = (error: unknown) => void (isClosing || onError(error));
  try {
    const listener = await listen(createApp({ settings, manager, remote, onError: onRequestError }), settings);
    return {
      origin: listener.origin,
      store: manager.location,
      async close() {
        isClosing = true;
        listener.close();
        await close();
      },
    };
  } catch (error) {
    await close();
    throw error;
  }
}
