// `--render auto` for one page: asks what its page type needs, and tells what running its scripts brought.

import { hash } from 'node:crypto';
import { jsonPathsOf } from '../../core/source.ts';
import { canonicalize } from '../../core/url.ts';
import type { Choice, Chooser, Gain } from '../../render/choice.ts';
import type { VisitContext } from '../context.ts';
import { doubtOf } from './doubt.ts';
import type { ScriptParts } from './scripts.ts';
import { runScripts, type ScriptedPage, type ScriptRun } from './scripts.ts';

/** With less text than this, a page has shown next to nothing. */
export const EMPTY_TEXT_LENGTH = 200;
/** How much more text a browser must find to be worth its cost. */
const WORTHWHILE_TEXT = { share: 1.05, characters: 10 };

export interface AutoParts extends ScriptParts {
  chooser: Chooser;
}

const keysOf = (links: { url: string }[]) => new Set(links.map(({ url }) => canonicalize(new URL(url)).key));

function targetsOf({ parsed, navigations, exploration }: ScriptRun): Set<string> {
  return keysOf([...(parsed?.links ?? []), ...navigations.map((url) => ({ url })), ...(exploration?.links ?? [])]);
}

function gainOf(run: ScriptRun, page: ScriptedPage): Gain | undefined {
  const { parsed, hadData, dataUrls, hadEmptyList, exploration } = run;
  const hadEmptyWidget = exploration?.hadEmptyWidget === true;
  if (!parsed?.addition) return undefined;
  const served = keysOf([...page.parsed.links, { url: page.url.href }]);
  const links = [...targetsOf(run), ...(exploration?.routes ?? [])].filter((key) => !served.has(key)).length;
  const byAction = (exploration?.states.length ?? 0) + (exploration?.links.length ?? 0) > 0;
  const dataKey = dataUrls && hash('sha1', dataUrls.toSorted().join('\n'), 'base64url');
  return run.wasUnlucky && links === 0
    ? undefined
    : { ...parsed.addition, links, hadData, dataKey, hadEmptyList, hadEmptyWidget, byAction };
}

/** Why the light engine's result looks broken, if it does. */
function faultOf({ parsed, warnings, missingApis, wasUnlucky }: ScriptRun): string | undefined {
  const has = (code: string) => warnings.some((warning) => warning.code === code);
  if (has('sandbox-failed')) return 'the light engine could not run it';
  if (has('wait-for')) return 'the light engine never showed what --wait-for names';
  if (!parsed || wasUnlucky) return undefined;
  const isEmpty = parsed.textLength < EMPTY_TEXT_LENGTH;
  const gainedLittle = (parsed.addition?.growth ?? 0) < EMPTY_TEXT_LENGTH;
  if (missingApis.length > 0 && gainedLittle && (isEmpty || has('script-error')))
    return `the light engine lacks ${missingApis.join(', ')}`;
  return has('script-error') && isEmpty ? 'its scripts fail in the light engine' : undefined;
}

function findsMore(run: ScriptRun, than: ScriptRun): boolean {
  const known = targetsOf(than);
  const enough = (than.parsed?.textLength ?? 0) * WORTHWHILE_TEXT.share + WORTHWHILE_TEXT.characters;
  return (
    run.parsed !== undefined &&
    (run.parsed.textLength > enough ||
      [...targetsOf(run)].filter((key) => !known.has(key)).length > Math.max(known.size - targetsOf(run).size, 0))
  );
}

async function runAsChosen(
  choice: Choice,
  page: ScriptedPage,
  context: VisitContext,
  parts: AutoParts,
): Promise<ScriptRun> {
  const inBrowser = () => parts.renderers.ifBrowser(() => runScripts('browser', page, context, parts));
  const direct = choice.renderer === 'browser' ? await inBrowser() : undefined;
  if (direct && choice.compareLight) {
    const light = await runScripts('light', page, context, parts);
    choice.compareLight(!direct.wasUnlucky && faultOf(light) === undefined && !findsMore(direct, light));
  }
  if (direct) return direct;
  const light = await runScripts('light', page, context, parts, choice.onAction);
  const fault = faultOf(light);
  const doubt = fault === undefined && !light.wasUnlucky && choice.mayDoubt() ? doubtOf(light, page.url) : undefined;
  const reason = fault ?? doubt;
  if (reason === undefined) return light;
  let best = light;
  await choice.tryBrowser(doubt !== undefined, async () => {
    context.trace?.(`Trying a browser, since ${reason}.`);
    const browser = await inBrowser();
    if (browser && findsMore(browser, light)) best = browser;
    return best === light ? undefined : `${reason}, and a browser finds more`;
  });
  return best;
}

/** Gives nothing where the page's scripts are not worth running. */
export async function runIfWorthIt(
  page: ScriptedPage,
  context: VisitContext,
  parts: AutoParts,
): Promise<ScriptRun | undefined> {
  const { url, parsed, form } = page;
  const { signature = { scripts: '', markup: '' } } = parsed;
  const isShell = parsed.textLength < EMPTY_TEXT_LENGTH || url.hash !== '';
  const choice = await parts.chooser.choose({
    url,
    signature,
    isShell,
    length: page.length,
  });
  const settings = parts.settings.at(url);
  const fieldsNeedThem = Boolean(parsed.unmatched?.length) || jsonPathsOf(settings).length > 0;
  const isWanted =
    choice.renderer !== 'none' ||
    form !== undefined ||
    settings.waitFor !== undefined ||
    fieldsNeedThem ||
    parts.hooks.find('archives') ||
    context.cached?.isScripted;
  let run: ScriptRun | undefined;
  try {
    if (isWanted) run = await runAsChosen(choice, page, context, parts);
    return run;
  } finally {
    choice.learn(run && choice.isProbe ? gainOf(run, page) : undefined);
  }
}
