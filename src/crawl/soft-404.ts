// Some sites say "not found" with status 200. A page that reads so is compared with the answer to a made-up address.
import { randomUUID } from 'node:crypto';
import { familyOf } from '../frontier/traps.ts';
import { toAddress } from '../model/address.ts';
import type { Fingerprint } from '../model/fingerprint.ts';
import { RecentMap } from '../model/recent.ts';
import type { Visit } from '../model/visit.ts';
import type { Errand } from './download.ts';

const REMEMBERED_FAMILIES = 1000;
/** The share of a page's lines that the made-up address must show too. */
const ALIKE = 0.8;

function madeUpBeside(url: URL): URL {
  const nonsense = `no-such-page-${randomUUID().slice(0, 8)}`;
  const probe = new URL(url);
  const last = [...url.searchParams.keys()].at(-1);
  if (url.hash) probe.hash = url.hash.replace(/[^/!#]*$/, nonsense);
  else if (last)
    probe.searchParams.set(last, /^\d+$/.test(url.searchParams.get(last) ?? '') ? '987654321987' : nonsense);
  else probe.pathname = url.pathname.replace(/[^/]*?(\.\w+|\/)?$/, `${nonsense}$1`);
  return probe;
}

export class SoftErrors {
  readonly #probes = new RecentMap<string, Promise<Set<number> | undefined>>(REMEMBERED_FAMILIES);

  /** `visit` is how any address is fetched and read. */
  async confirm(
    url: URL,
    { lines }: Fingerprint,
    errand: Errand,
    visit: (errand: Errand) => Promise<Visit>,
  ): Promise<boolean> {
    async function probe() {
      const task = { ...errand.task, ...toAddress(madeUpBeside(url)), post: undefined, schemeGuessed: false };
      const { end } = await visit({
        task,
        signal: errand.signal,
        isProbe: true,
        wants: () => true,
        follows: async () => true,
      });
      return end.content?.fingerprint && new Set(end.content.fingerprint.lines);
    }
    const family = `${familyOf(url)} ${url.search !== ''} ${url.hash !== ''}`;
    const shown = await (this.#probes.get(family) ?? this.#probes.set(family, probe()));
    return shown !== undefined && lines.filter((line) => shown.has(line)).length >= ALIKE * lines.length;
  }
}
