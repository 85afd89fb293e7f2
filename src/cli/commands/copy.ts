import { describeLocation, splitLocation } from '../../core/store-location.ts';
import { locate } from '../../service/crawls/locate.ts';
import { copyStore } from '../../service/store/copy.ts';
import { commandLine } from '../hints.ts';
import { interruptible } from '../interrupt.ts';
import { counted, note, number, printJson } from '../terminal.ts';

export async function copyCommand(flags: {
  store: string;
  to: string;
  toName?: string;
  bodies?: string;
  json?: boolean;
}): Promise<void> {
  const name = flags.toName ?? splitLocation(flags.store).name;
  const to = await locate({ store: flags.to, name }, { create: true });
  const copied = await interruptible((signal) => copyStore(flags.store, to, { signal, bodies: flags.bodies }));
  if (!copied) return note('Stopped. Nothing was copied.');
  if (flags.json) return printJson(copied);
  note(
    `${describeLocation(copied.to)} now holds ${counted(copied.stored, 'page')}; ${number(copied.pending)} pending.`,
  );
  if (copied.pending > 0) note(`To go on: ${commandLine('crawl', copied.to)}`);
}
