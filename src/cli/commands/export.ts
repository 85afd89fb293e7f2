import { once } from 'node:events';
import { openStore } from '../../crawl/open-store.ts';
import { writeExport } from '../../export/destination.ts';
import { jsonLine, jsonLines } from '../../export/jsonl.ts';
import { counted, note } from '../terminal.ts';

interface Flags {
  store: string;
  out?: string;
  all?: boolean;
  json?: boolean;
}

export async function exportCommand({ store: location, out, all, json }: Flags): Promise<void> {
  const store = await openStore(location);
  let records = 0;
  async function* counting() {
    for await (const record of store.pages({ all })) {
      records++;
      yield record;
    }
  }
  try {
    const chunks = jsonLines(counting());
    if (out === undefined || out === '-') {
      for await (const chunk of chunks) if (!process.stdout.write(chunk)) await once(process.stdout, 'drain');
      return;
    }
    await writeExport(chunks, out);
    if (json) process.stdout.write(jsonLine({ out, records }));
    else note(`Wrote ${counted(records, 'record')} to ${out}.`);
  } finally {
    await store.close();
  }
}
