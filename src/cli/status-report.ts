// What `status` prints of a whole store.
import { describeLocation } from '../core/store-location.ts';
import type { Status } from '../service/store/status.ts';
import { focusLines } from './focus.ts';
import { commandLine } from './hints.ts';
import { countList, cutAsTraps } from './summary.ts';
import { counted, number, section, table } from './terminal.ts';

const DEPTHS_SHOWN = 20;
const BROKEN_LINKS_SHOWN = 10;
const SLOW_PAGES_SHOWN = 5;

function stateOf({ crawler, finishedAt, isReprocessing, store }: Status): string {
  if (crawler) return `being crawled by ${crawler}`;
  if (isReprocessing) return `new rules have not reached every page; to finish it: ${commandLine('reprocess', store)}`;
  return finishedAt ? `finished at ${finishedAt}` : `not finished; to go on: ${commandLine('crawl', store)}`;
}

const listed = (counts: Partial<Record<string, number>>) =>
  Object.keys(counts).length > 0 ? [`  ${countList(counts)}`] : [];
const andMore = (count: number, what: string) => (count > 0 ? [`  and ${counted(count, `more ${what}`)}`] : []);

const trapLine = ({ reasons: { trap }, pagesCutAsTraps }: Status) =>
  trap ? [`  ${counted(trap, 'link')} ${cutAsTraps(pagesCutAsTraps)}`] : [];

function workerTable({ workers }: Status): string[] {
  const rows = workers.map(({ name, stored, rate, domains, networks }) => {
    const partition = [...domains.map((suffix) => `.${suffix}`), ...networks];
    return [partition.length > 0 ? `${name}, for ${partition.join(' ')}` : name, stored, rate.toFixed(1)];
  });
  return rows.length > 0 ? table([['worker', 'stored', 'pages a second'], ...rows]) : [];
}

export function statusLines(status: Status): string[] {
  const { outcomes, layers, hosts, brokenLinks } = status;
  const depthRows = layers.slice(0, DEPTHS_SHOWN).map(({ depth, stored, pending }) => [String(depth), stored, pending]);
  const hostRows = hosts.map(({ host, stored, pending, failed }) => [host, stored, pending, failed]);
  const broken = brokenLinks.slice(0, BROKEN_LINKS_SHOWN);
  return [
    `${describeLocation(status.store)}: ${stateOf(status)}`,
    `Start: ${status.starts.join(' ')}`,
    ...section('Workers', workerTable(status)),
    ...section('Outcomes', table(Object.entries(outcomes).filter(([, count]) => count > 0))),
    ...section('Reasons for not storing', [...listed(status.reasons), ...trapLine(status)]),
    ...section(
      'Topic',
      focusLines(status.focus, Infinity).map((line) => `  ${line}`),
    ),
    ...section('Layers', [
      ...table([['layer', 'stored', 'pending'], ...depthRows]),
      ...andMore(layers.length - DEPTHS_SHOWN, 'layer'),
    ]),
    ...section('Hosts', table([['host', 'stored', 'pending', 'failed'], ...hostRows])),
    ...section('Renderers', listed(status.renderers)),
    ...section(
      'What --render auto chose',
      status.templates.map(
        ({ example, pages, renderer, why }) => `  ${renderer} for ${counted(pages, 'page')} like ${example}: ${why}`,
      ),
    ),
    ...section(
      'Slowest answers',
      status.slowPages.slice(0, SLOW_PAGES_SHOWN).map(({ url, ms }) => `  ${number(ms)} ms ${url}`),
    ),
    ...section('Pages with warnings', listed(status.warnings)),
    ...section('Broken links', [
      ...broken.flatMap(({ url, detail, foundOn, foundOnCount }) => [
        `  ${url}: ${detail}`,
        ...foundOn.map((page) => `    linked from ${page}`),
        ...andMore(foundOnCount - foundOn.length, 'page').map((line) => `  ${line}`),
      ]),
      ...andMore(status.brokenLinkCount - broken.length, 'broken link'),
    ]),
  ];
}
