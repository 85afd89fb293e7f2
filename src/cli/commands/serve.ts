import { once } from 'node:events';
import { messageOf } from '../../core/errors.ts';
import { type ServeOptions, startServer } from '../../http/index.ts';
import { indexingNotes } from '../indexing.ts';
import { interruptible } from '../interrupt.ts';
import { note, printJson } from '../terminal.ts';
import { limitHeapGrowth } from '../tuning.ts';

export async function serveCommand({ json, ...flags }: ServeOptions & { json?: boolean }): Promise<void> {
  // Search is public unless a token is asked for by name.
  const token = flags.token ?? ((!flags.searchOnly && process.env.NEPHILA_TOKEN?.trim()) || undefined);
  const server = await startServer(
    { ...flags, token },
    { onError: (error) => note(`A request failed: ${messageOf(error)}`), onIndexing: indexingNotes() },
  );
  if (!flags.searchOnly) limitHeapGrowth();
  await interruptible(async (signal) => {
    const what = flags.searchOnly ? 'The search page' : 'The console';
    if (json) printJson({ url: server.origin });
    else note(`${what} for ${server.store} is at ${server.origin}/${token ? ', behind its token' : ''} (Ctrl-C stops)`);
    if (flags.searchOnly && !token && !json) {
      note(`To put its box on another site: <script src="${server.origin}/embed.js" async></script>`);
    }
    await once(signal, 'abort');
    await server.close();
  });
}
