// Commands load their modules only when they run, which keeps `--help` quick.

import { Command, Option } from 'commander';
import { VERSION } from '../base/package.ts';
import { FORMATS } from '../config/export-request.ts';
import { readSince } from '../config/options/since.ts';
import { isGuarded } from '../config/options/spec.ts';
import { CHANGE_KINDS } from '../core/change.ts';
import { within } from '../core/errors.ts';
import { PAGE_KINDS } from '../core/record.ts';
import { DEFAULT_MAX_PAGES } from '../service/compare/results.ts';
import { OPTIONS } from '../service/options.ts';
import { addOptionFlags, DEFAULT_STORE } from './flags.ts';
import { note } from './terminal.ts';

const storeOption = (fallback = DEFAULT_STORE) =>
  new Option('--store <STORE>', 'a folder, or a postgres:// address').default(fallback, fallback);

/** With no default here, so that a config file's store counts. */
const configurableStore = () =>
  new Option('--store <STORE>', `a folder, or a postgres:// address (default: ${DEFAULT_STORE})`);

const nameOption = (help = "which of the store's crawls (default: default, or the only one)") =>
  new Option('--name <NAME>', help);

const spanOption = () => nameOption('only this crawl (default: all)');

/** For a command that works on one crawl, `store` becomes that crawl's own location. */
async function located<Flags extends { store: string; name?: string }>(flags: Flags, create = false) {
  const { locate } = await import('../service/crawls/locate.ts');
  const { name: _, ...rest } = flags;
  return { ...(rest as Flags), store: await locate(flags, { create }) };
}

const portOption = () => new Option('--port <N>', 'the port; 0 takes a free one').default('7700', '7700');

const sinceOption = (what: string) =>
  new Option(
    '--since <TIME>',
    `${what} a time such as 2030-01-31 or 2030-01-31T08:00Z, or an age such as 7d`,
  ).argParser((typed) => within('--since', () => readSince(typed)));

const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

const pageKindOption = () =>
  new Option('--page-kind <KINDS>', `only pages of these kinds, with commas: ${PAGE_KINDS.join(', ')}`).argParser(
    repeated,
  );

const matchOption = () =>
  new Option('--match <GLOB>', 'only pages whose address fits; may be repeated').argParser(repeated);

const wordsOption = () => new Option('--words <FILE>', 'a file of your own words and synonyms');

async function withParserThread<Module>(load: () => Promise<Module>): Promise<Module> {
  (await import('../service/preload.ts')).prepareForOneJob();
  return load();
}

export function createProgram(): Command {
  const program = new Command('nephila')
    .description('A web crawler that sees what a browser sees, with no browser.')
    .version(VERSION)
    .exitOverride()
    .configureOutput({
      outputError: (text) => note(text.replace(/^(error: )?/, 'nephila: ').trim()),
    })
    .addHelpText('after', '\nTry "nephila demo", or "nephila crawl https://example.org/docs/".');
  const command = (name: string, description: string) => program.command(name).description(description);

  const crawl = command('crawl', 'Crawl into a store. The same command again resumes.')
    .argument('[URL...]', 'start addresses; the scheme is optional')
    .addOption(configurableStore())
    .addOption(nameOption())
    .option('--seeds <FILE>', 'a file of start addresses, one on each line, or - for standard input')
    .option('--add', 'take start addresses that the store does not have yet')
    .option('--fresh', 'erase the crawl first; with no address, its start addresses and options stay')
    .option('--yes', 'with --fresh, do not ask first')
    .option('--detach', 'in a PostgreSQL store: set the crawl up, and leave it to workers')
    .option('--json', 'print the summary as JSON')
    .action(async (urls, flags) =>
      (await withParserThread(() => import('./commands/crawl.ts'))).crawlCommand(urls, flags),
    );
  addOptionFlags(crawl);

  const get = command('get', 'Print pages, with no store.')
    .argument('[URL...]', 'the addresses; the scheme is optional')
    .option('--seeds <FILE>', 'a file of addresses, one on each line, or - for standard input')
    .addOption(
      new Option('--format <FORMAT>', 'what to print')
        .choices(['markdown', 'text', 'html', 'links'])
        .default('markdown', 'markdown'),
    )
    .option('--json', "print each page's record, on a line")
    .option('--verbose', "show the page's requests, script errors and missing APIs")
    .action(async (urls, flags) => (await withParserThread(() => import('./commands/get.ts'))).getCommand(urls, flags));
  addOptionFlags(get, (spec) => spec.page === true);

  const map = command('map', "List a site's addresses from its sitemaps and links, with no store.")
    .argument('<URL>', 'the start address; at most 1,000 pages are read for links, unless --max-pages is given')
    .option('--search <WORDS>', 'only addresses with any of these words in them or in their titles, the best first')
    .option('--limit <N>', 'how many to list (default: all)')
    .option('--json', 'print JSON, with titles')
    .action(async (url, flags) => (await withParserThread(() => import('./commands/map.ts'))).mapCommand(url, flags));
  const { scope, domains, networks, include, exclude, types, depth, maxPages, maxTime, sitemaps } = OPTIONS;
  const forMaps = [scope, domains, networks, include, exclude, types, depth, maxPages, maxTime, sitemaps];
  addOptionFlags(map, (spec) => (spec.page === true && spec.group !== 'Content') || forMaps.includes(spec));

  const compare = command(
    'compare',
    'Crawl with scripts off, in the light engine and in a browser, and show what each found and cost.',
  )
    .argument('<URL>', `the start address; each crawl stops at ${DEFAULT_MAX_PAGES} pages unless --max-pages is given`)
    .option('--html <FILE>', 'also write a report with charts')
    .option('--json', 'print the comparison as JSON')
    .action(async (url, flags) => (await import('./commands/compare.ts')).compareCommand(url, flags));
  addOptionFlags(
    compare,
    (spec) => !/^(Start|Freshness)$/.test(spec.group) && spec !== OPTIONS.render && spec !== OPTIONS.deferIndex,
  );

  command('search', "Search a store's pages.")
    .argument(
      '[QUERY...]',
      'words, "phrases", OR, -word, prefix*, title:, site: and more; after -- if a word starts with -',
    )
    .addOption(storeOption())
    .addOption(spanOption())
    .option('--limit <N>', 'how many hits to show (default: 10)')
    .option('--offset <N>', 'how many hits to pass over')
    .addOption(new Option('--sort <ORDER>', 'the best first, or the newest').choices(['relevance', 'date']))
    .option('--like <URL>', 'find pages like this stored one')
    .option('--complete', "list completions of the query's last word")
    .addOption(wordsOption())
    .option('--explain', "show each score's parts")
    .option('--json', 'print JSON')
    .action(async (words, flags) => (await import('./commands/search.ts')).searchCommand(words, flags));

  command('add', 'Give a store more start addresses, also while it is being crawled.')
    .argument('<URL...>', 'the addresses; the scheme is optional')
    .addOption(storeOption())
    .addOption(nameOption())
    .option('--json', 'print JSON')
    .action(async (urls, flags) => (await import('./commands/add.ts')).addCommand(urls, await located(flags, true)));

  command('mark', 'Call a stored page useful or not, so that searches rank better and a topic crawl learns.')
    .argument('<URL>', "the page's address")
    .option('--useful', 'raise it, and pages like it')
    .option('--not-useful', 'lower it, and pages like it')
    .option('--clear', 'take the mark back')
    .option('--query <QUERY>', 'the query that it answered well or badly')
    .option('--like <URL>', 'the page in whose list of similar pages it stood')
    .addOption(storeOption())
    .addOption(spanOption())
    .option('--json', 'print JSON')
    .action(async (url, flags) => (await import('./commands/mark.ts')).markCommand(url, flags));

  const refresh = command(
    'refresh',
    "Revisit the pages that are due, and follow what is new. It takes the crawl's options.",
  )
    .addOption(configurableStore())
    .addOption(nameOption())
    .option('--all', 'every page, due or not')
    .option('--watch', 'keep going, and visit each page as it falls due')
    .option('--json', 'print the counts as JSON, a line for each round')
    .action(async (flags) => (await import('./commands/refresh.ts')).refreshCommand(flags));
  addOptionFlags(refresh, (spec) => spec.group !== 'Start' && spec !== OPTIONS.refresh);

  command('changes', 'List the pages that refreshing has found added, changed, moved or gone, the newest first.')
    .argument('[URL]', 'only the changes of this page')
    .addOption(storeOption())
    .addOption(nameOption())
    .addOption(sinceOption('only changes since'))
    .addOption(new Option('--kind <KIND>', 'only changes of this kind').choices(CHANGE_KINDS))
    .addOption(pageKindOption())
    .addOption(matchOption())
    .option('--limit <N>', 'how many to show (default: all, or 100 in a feed)')
    .option('--offset <N>', 'how many to pass over')
    .addOption(new Option('--format <FORMAT>', 'what to write (default: text)').choices(['text', 'json', 'atom']))
    .option('--out <FILE>', 'a file instead of standard output')
    .option('--exit-code', 'exit with 3 if it lists any')
    .option('--json', 'print JSON')
    .action(async (url, flags) => (await import('./commands/changes.ts')).changesCommand(url, await located(flags)));

  command('serve', "Open the web console, the HTTP API, Firecrawl's API and MCP.")
    .addOption(storeOption())
    .addOption(spanOption())
    .addOption(portOption())
    .option('--search-only', 'offer only search, read-only and fit to publish')
    .option('--show-restricted', "with --search-only, list members' pages by title and link")
    .option('--host <ADDRESS>', 'where to listen (default: 127.0.0.1); beyond loopback, the console needs a token')
    .option('--allow-host <NAME...>', 'names by which other machines or a proxy reach the server')
    .option('--allow-origin <SITE...>', 'with --search-only, more sites whose search box shows results, or *')
    .option('--token <TOKEN>', 'what visitors and programs must give (default: from NEPHILA_TOKEN)')
    .option('--allow-private', "let the API's crawls use proxies and webhooks, and reach private addresses")
    .option(
      '--keep-jobs <DURATION>',
      "how long a job of Firecrawl's API is kept after its end, or forever (default: 24h)",
    )
    .addOption(wordsOption())
    .option('--json', "print the server's address as JSON")
    .action(async (flags) => (await import('./commands/serve.ts')).serveCommand(flags));

  command('mcp', 'Speak the Model Context Protocol on standard input and output, for an agent.')
    .addOption(storeOption())
    .addOption(spanOption())
    .option('--allow-private', 'let the agent reach private addresses, such as localhost')
    .addOption(wordsOption())
    .action(async (flags) => (await import('./commands/mcp.ts')).mcpCommand(flags));

  command('export', "Write a store's pages.")
    .addOption(storeOption())
    .addOption(nameOption())
    .addOption(
      new Option('--format <FORMAT>', 'what to write (default: what the name of --out says, or jsonl)').choices(
        FORMATS,
      ),
    )
    .option(
      '--out <PATH>',
      'a file instead of standard output (a .gz name compresses); a folder for markdown, files and llms',
    )
    .option('--all', 'every address, not only stored pages')
    .option('--rows', 'a line for each row that a crawl with --rows read (jsonl and csv)')
    .option('--join <FIELD>', 'with --rows, add the fields of the stored page that this field links to')
    .addOption(sinceOption('only pages that came or changed since'))
    .addOption(pageKindOption())
    .addOption(matchOption())
    .option('--chunk-size <N>', 'the most characters in a chunk (default: 2000)')
    .option('--history', 'a line for each version of each page (jsonl and csv)')
    .option('--json', 'with --out, print a summary as JSON')
    .action(async (flags) => (await import('./commands/export.ts')).exportCommand(await located(flags)));

  const reprocess = command(
    'reprocess',
    "Extract a store's pages again, with new rules or plug-ins. Nothing is fetched.",
  )
    .addOption(configurableStore())
    .addOption(nameOption())
    .option('--json', 'print the summary as JSON')
    .action(async (flags) => (await import('./commands/reprocess.ts')).reprocessCommand(flags));
  addOptionFlags(
    reprocess,
    (spec) =>
      (spec.group === 'Content' && spec.page) ||
      spec === OPTIONS.follow ||
      spec === OPTIONS.keep ||
      spec === OPTIONS.types,
  );

  command('list', "List a store's crawls.")
    .addOption(storeOption())
    .addOption(spanOption())
    .option('--json', 'print JSON')
    .action(async (flags) => (await import('./commands/list.ts')).listCommand(flags));

  command('remove', 'Erase pages and keep them out, or erase a whole crawl.')
    .argument('[GLOB...]', 'patterns of the pages to erase, such as "**/old/**"')
    .option('--all', 'the whole crawl')
    .addOption(storeOption())
    .addOption(nameOption())
    .option('--yes', 'do not ask first')
    .option('--json', 'print JSON')
    .action(async (globs, flags) => (await import('./commands/remove.ts')).removeCommand(globs, flags));

  command('copy', 'Carry a crawl, finished or not, to another store.')
    .addOption(storeOption())
    .addOption(nameOption())
    .requiredOption('--to <STORE>', 'a new folder, or a postgres:// address')
    .option('--to-name <NAME>', "the crawl's name there (default: the same)")
    .option(
      '--bodies <URL>',
      "keep the copy's bodies under this s3:// URL, or with none in its store (default: as now)",
    )
    .option('--json', 'print JSON')
    .action(async (flags) => (await import('./commands/copy.ts')).copyCommand(await located(flags)));

  const worker = command(
    'worker',
    "Join the crawl in a PostgreSQL store. It takes the crawl's options, except those given here.",
  )
    .requiredOption('--store <STORE>', 'a postgres:// address')
    .addOption(nameOption())
    .option('--domains <SUFFIX...>', 'take only hosts under these suffixes')
    .option('--networks <CIDR...>', 'take only hosts in these IP ranges')
    .option('--stay', 'when the crawl ends, wait for more')
    .option('--json', 'print the summary as JSON')
    .action(async (flags) => (await import('./commands/worker.ts')).workerCommand(flags));
  addOptionFlags(worker, (spec) => spec === OPTIONS.concurrency || (isGuarded(spec) && spec !== OPTIONS.webhook));

  command('status', "Show a store's counts and broken links, or one address's story.")
    .argument('[URL]', 'an address to explain')
    .option('--exit-code', 'exit with 3 if a link is broken')
    .addOption(storeOption())
    .addOption(nameOption())
    .option('--json', 'print JSON')
    .action(async (url, flags) => (await import('./commands/status.ts')).statusCommand(url, await located(flags)));

  command('demo', 'Crawl a bundled script-driven blog, and show what a plain crawler misses.')
    .addOption(storeOption('./nephila-demo'))
    .option('--serve', 'then open the web console on what it found')
    .addOption(portOption().implies({ serve: true }))
    .option('--json', 'print the comparison as JSON')
    .action(async (flags) => (await import('./commands/demo.ts')).demoCommand(flags));

  return program;
}
