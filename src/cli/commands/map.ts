import { NephilaError } from '../../core/errors.ts';
import { type MapOptions, mapSite } from '../../service/map/index.ts';
import { interruptible } from '../interrupt.ts';
import { note, print, printJson } from '../terminal.ts';

export async function mapCommand(url: string, { json, ...options }: MapOptions & { json?: boolean }): Promise<void> {
  const map = await interruptible((signal) => mapSite(url, { ...options, signal }));
  if (!map) return;
  if (map.failure) throw new NephilaError('unreachable', map.failure.message);
  if (json) printJson(map.entries);
  else for (const entry of map.entries) print(entry.url);
  if (map.isCutShort) note('There were more pages to read for links; raise --max-pages or --max-time for the rest.');
}
