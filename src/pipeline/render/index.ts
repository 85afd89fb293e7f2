// Runs a page's scripts where that is called for, and gives what the page then holds.

import { robotsDirectives } from '../../fetch/robots/directives.ts';
import type { Content, RawLink } from '../content.ts';
import { staticContent } from '../content.ts';
import type { VisitContext } from '../context.ts';
import type { ParseResult } from '../parser/parse.ts';
import type { Scanned } from '../scan.ts';
import type { AutoParts } from './auto.ts';
import { EMPTY_TEXT_LENGTH, runIfWorthIt } from './auto.ts';
import type { ExpectedRuns } from './expected.ts';
import type { ScriptRun } from './scripts.ts';
import { runScripts } from './scripts.ts';

function renderedContent(served: ParseResult, rendered: ParseResult): Content {
  const inHtml = new Set(served.links.map((link) => link.url));
  const links = rendered.links.map(
    ({ url, text, signs, byAction }): RawLink => ({
      url,
      text,
      signs,
      via: inHtml.has(url) ? 'html' : byAction ? 'action' : 'script',
    }),
  );
  return Object.assign(staticContent(rendered, links), {
    metas: [...served.metas, ...rendered.metas],
    packed: {
      text: rendered.packedText,
      body: served.packedRaw,
      rendered: rendered.packedRaw,
      artefacts: rendered.packedArtefacts,
    },
  });
}

const asServed = async ({ parsed, extract }: Scanned) => staticContent(extract ? await extract() : parsed);

async function scriptedContent(
  page: Scanned,
  { renderer, parsed, warnings, navigations, exploration, reports, restricted, loaded }: ScriptRun,
): Promise<Content> {
  const served = page.parsed;
  // Scripts that failed and took most of the page with them have not shown what a browser would.
  const isWrecked =
    !parsed ||
    (warnings.length > 0 && served.textLength > EMPTY_TEXT_LENGTH && parsed.textLength < served.textLength / 2);
  const content = isWrecked ? await asServed(page) : renderedContent(served, parsed);
  const known = new Set(exploration && content.links.map(({ url }) => url));
  const isSignpost = (parsed ?? served).textLength < EMPTY_TEXT_LENGTH;
  Object.assign(content, {
    renderer,
    restricted,
    loaded,
    warnings: [...warnings, ...content.warnings],
    links: [
      ...content.links,
      ...navigations.map((url) => ({ url, text: '', via: 'script' as const })),
      ...(exploration?.links ?? [])
        .filter(({ url }) => !known.has(url))
        .map((link) => ({ ...link, signs: { isButton: true }, via: 'action' as const })),
    ],
    plainLinks: exploration?.plainLinks,
    routes: exploration?.routes,
    posts: exploration?.posts ?? [],
    refused: exploration?.refused,
    forwardsTo: content.forwardsTo ?? (isSignpost ? navigations[0] : undefined),
  });
  for (const report of reports) report.amend(content, isSignpost);
  return content;
}

/** Whatever its scripts showed would be thrown away. */
function isClosed({ url, parsed, response }: Scanned, { wants, isProbe }: VisitContext, parts: AutoParts): boolean {
  const { ignoreRobots, ignoreNoindex, userAgent } = parts.settings.at(url);
  if (ignoreRobots || isProbe) return false;
  const { noindex, nofollow } = robotsDirectives(parsed.metas, response.headers['x-robots-tag'], userAgent);
  return nofollow && ((noindex && !ignoreNoindex) || !wants('html', url));
}

export async function render(
  page: Scanned,
  context: VisitContext,
  parts: AutoParts & { expectedRuns: ExpectedRuns },
): Promise<Content> {
  const { url, parsed } = page;
  const { runnableLength: length, encoding } = parsed;
  if (
    length === undefined ||
    encoding === null ||
    isClosed(page, context, parts) ||
    parts.hooks.find('skipsScripts', url, parsed)
  )
    return asServed(page);
  const scripted = { ...page, length, encoding };
  const { render: mode } = parts.settings.at(url);
  const run =
    mode === 'auto'
      ? await runIfWorthIt(scripted, context, parts)
      : await runScripts(mode === 'browser' ? mode : 'light', scripted, context, parts);
  if (parsed.signature && (run || parsed.isScan))
    parts.expectedRuns.note(url, parsed.signature, run?.parsed !== undefined);
  return run ? scriptedContent(page, run) : asServed(page);
}
