import { once } from 'node:events';
import { openStore } from '../../crawl/open-store.ts';
import { jsonLine } from '../../export/jsonl.ts';
import { wholeNumber } from '../../search/results/request.ts';
import { createApp } from '../../server/app.ts';
import { listen } from '../../server/listen.ts';
import { indexingNotes } from '../indexing.ts';
import { interruptible } from '../interrupt.ts';
import { note } from '../terminal.ts';

export async function serveCommand(flags: { store: string; port: string; words?: string; json?: boolean }) {
  const port = wholeNumber('--port', flags.port, 65_535);
  const store = await openStore(flags.store, { words: flags.words, onIndexing: indexingNotes() });
  try {
    // An empty search reads the file of words and brings the index up to date, so the first real one is quick.
    await store.search('');
    const app = createApp(store, (error) => note(`A request failed: ${error.message}`));
    const { origin, close } = await listen(app, port);
    await interruptible((signal) => {
      if (flags.json) process.stdout.write(jsonLine({ url: origin }));
      else note(`Searching ${flags.store} at ${origin}/api/search?q=WORDS; Ctrl-C stops.`);
      return once(signal, 'abort');
    });
    close();
  } finally {
    await store.close();
  }
}
