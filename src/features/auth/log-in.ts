// Logs in as a `--login` file says, or throws a message that names the cause.

import type { Navigation } from '../../base/encoding/submission.ts';
import { compileUrlGlobs } from '../../base/glob.ts';
import { loginFailed, openBrowsing } from './browse.ts';
import { asksForPassword, hasField, textIn } from './forms.ts';
import type { LoginPlan } from './login-file.ts';
import type { AuthJob } from './session.ts';
import { type Attempt, type Step, takeStep } from './step.ts';

const MAX_PAGES = 12;
/** A page with more text than this is somewhere to stay, whatever its pop-ups and timers say. */
const MAX_SIGNPOST_TEXT = 1000;

interface Landing extends Step {
  status: number;
}

/** Says what speaks against success, if anything does. */
function doubt({ url, markup, status }: Landing, { success, loggedOut }: LoginPlan, { fetcher, session }: AuthJob) {
  const { text, url: pattern, cookie, localStorage: key } = success;
  const shows = (words: string) => textIn(markup.tree).includes(words.replace(/\s+/g, ' '));
  if (text && !shows(text)) return `the page that follows does not say "${text}"`;
  if (pattern && !compileUrlGlobs([pattern])(url)) return `it ends at an address that does not match ${pattern}`;
  if (cookie && !fetcher.cookies.list().some(({ name, value }) => name === cookie && value))
    return `no cookie "${cookie}" was set`;
  if (
    key &&
    !Object.values(session.storage)
      .flat()
      .some(([name]) => name === key)
  )
    return `local storage has no "${key}"`;
  if (text || pattern || key) return undefined;
  if (loggedOut && shows(loggedOut)) return `the page that follows says "${loggedOut}"`;
  // A script that has set the cookie may leave its form standing.
  if (cookie && !session.hasLoggedIn) return undefined;
  if (status >= 400) return `${url.host} answered with status ${status}`;
  return !cookie && asksForPassword(markup) ? 'the site asks for the password again' : undefined;
}

async function follow(first: URL, attempt: Attempt, job: AuthJob): Promise<Landing> {
  const { plan, browsing } = attempt;
  let landing: Landing | undefined;
  for (let to: Navigation = { url: first }, pages = 0; pages < MAX_PAGES; pages++) {
    const page = await browsing.go(to, landing?.url);
    const step = await takeStep(page, attempt, job);
    attempt.wanted = attempt.wanted.filter((key) => !step.filled.includes(key));
    landing = { ...step, warnings: [...(landing?.warnings ?? []), ...step.warnings], status: page.response.status };
    // A page that says "welcome" and then moves on has said enough.
    const hasSaidSo = attempt.wanted.length === 0 && plan.success.text && !step.next?.post && step.filled.length === 0;
    const isIdle = attempt.wanted.length === 0 && step.filled.length === 0 && !step.next?.isForm;
    const stays =
      isIdle && (step.next?.url.href === page.url.href || textIn(step.markup.tree).length > MAX_SIGNPOST_TEXT);
    if (!step.next || stays || (hasSaidSo && !doubt(landing, plan, job))) return landing;
    to = step.next;
  }
  throw loginFailed(`it goes through more than ${MAX_PAGES} pages`);
}

export async function logIn(plan: LoginPlan, job: AuthJob, signal: AbortSignal): Promise<void> {
  const { session, settings } = job;
  // A token that has expired would make the page skip its form.
  session.storage = { ...session.given.storage };
  const names = plan.fields.map(([name]) => name);
  const attempt = { plan, wanted: names, browsing: openBrowsing(plan, job, signal), signal };
  const landing = await follow(new URL(plan.url), attempt, job);
  const { wanted } = attempt;

  // With cookies that are still good, a site shows no form.
  const mayBeIn = session.hasLoggedIn || (settings.overall.cookies ?? 'none') !== 'none';
  // A script that has sent the form may leave it standing, and reload the page.
  const mayReload = landing.filled.length > 0 && doubt(landing, plan, job) !== undefined;
  const proof = plan.check ?? (mayReload ? landing.url : undefined);
  const judged = proof ? await follow(new URL(proof), { ...attempt, wanted: [] }, job) : landing;
  const isBackAtTheForm = !plan.check && mayReload && hasField(judged.markup, names);
  const against = doubt(isBackAtTheForm ? landing : judged, plan, job);
  // A field that was never asked for is a sign of failure, unless the file has a test of its own.
  const hasTest = plan.check !== undefined || Object.keys(plan.success).length > 0;
  const isUnfinished = wanted.length > (hasTest ? names.length - 1 : 0);
  if (against || (isUnfinished && !mayBeIn)) {
    const missing = wanted.length > 0 && `no form at ${landing.url.host} has a field "${wanted.join('" or "')}"`;
    const status = landing.status >= 400 && `${landing.url.host} answered with status ${landing.status}`;
    const blocked = landing.warnings.find(({ code }) => code === 'request-blocked' || code === 'request-failed');
    const causes = new Set([status, missing || against, blocked && `a script's request failed: ${blocked.detail}`]);
    throw loginFailed([...causes].filter(Boolean).join('; '));
  }
  session.hasLoggedIn = true;
  session.save();
}
