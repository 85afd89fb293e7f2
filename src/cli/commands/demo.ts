import { runDemo } from '../../demo/run.ts';
import { jsonLine } from '../../export/jsonl.ts';
import { commandLine, nextSteps } from '../hints.ts';
import { interruptible } from '../interrupt.ts';
import { note, print, table } from '../terminal.ts';

export async function demoCommand({ store, json }: { store: string; json?: boolean }): Promise<void> {
  note('Crawling a small blog on loopback, whose lists and posts arrive by XHR and fetch…');
  const result = await interruptible((signal) => runDemo(store, signal));
  if (!result) return;
  if (json) {
    process.stdout.write(jsonLine(result));
    return;
  }
  const { plain, nephila, missed } = result;
  const rows = (['pages', 'links', 'words'] as const).map((figure) => [figure, plain[figure], nephila[figure]]);
  const lines = [
    ...['', ...table([['', 'plain crawl', 'nephila'], ...rows])],
    ...['', 'The plain crawl never reached:', ...missed.map((title) => `  ${title}`)],
    ...['', `The pages are in ${store}.`, ...nextSteps(store)],
    `Or crawl a site of your own: ${commandLine('crawl https://example.org/docs/')}`,
    ...['', 'Now search what it found, in either language:'],
    ...['golden silk', '网络蜘蛛'].map((query) => `  ${commandLine(`search ${query}`, store)}`),
  ];
  for (const line of lines) print(line);
}
