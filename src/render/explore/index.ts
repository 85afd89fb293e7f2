// Finds what appears only after a visitor acts.

import { decodeHtml, toNavigation } from '../../encoding/index.ts';
import type { Submission } from '../../model/exchange.ts';
import type { Exploration, FormPlan, LivePage, Renderer, Rendering, RenderJob } from '../../model/rendering.ts';
import { Findings } from './findings.ts';
import { createGuard, type Guard } from './guard.ts';
import type { Choice } from './plan.ts';
import { tryForm } from './search-form.ts';
import { look, type Tour, takeActions } from './tour.ts';
import { Widgets } from './widgets.ts';
import { isPager } from './wording.ts';

export interface Wishes {
  /** 0 leaves all but `form` alone. */
  maxActions: number;
  form?: FormPlan;
}

export type Explore = (
  renderer: Renderer,
  job: RenderJob,
  wishes: Wishes,
) => Promise<Rendering & { exploration: Exploration }>;

/** Renders a document and lets `visit` tour it. If the engine has to run the page again, so does `visit`. */
function renderWith(
  renderer: Renderer,
  job: RenderJob,
  visit: (page: LivePage, guard: Guard) => Promise<void>,
  isGuardedFromStart = false,
) {
  let guard: Guard;
  return renderer.render({
    ...job,
    openNetwork() {
      guard = createGuard(job.openNetwork(), job.url);
      if (isGuardedFromStart) guard.licence = {};
      return guard.network;
    },
    visitor: (page) => visit(page, guard),
  });
}

/** The document that a pager's form brings, as a job of its own. */
async function postBack(job: RenderJob, form: Submission, findings: Findings): Promise<RenderJob | undefined> {
  const { url, post } = toNavigation(form, job.encoding) ?? {};
  if (!url || !post) return undefined;
  const network = job.openNetwork();
  const how = { destination: 'document', mode: 'same-origin', credentials: 'include', redirect: 'follow' } as const;
  const answer = await network.fetch({
    url: url.href,
    method: 'POST',
    headers: { 'content-type': post.type },
    body: post.body,
    ...how,
  });
  findings.warnings.push(...network.close());
  if (answer?.status !== 200) return undefined;
  const { text: html, encoding } = decodeHtml(answer.body, {
    contentType: answer.headers['content-type'],
    url: job.url,
  });
  return { ...job, html, encoding, body: answer.body, waitFor: undefined };
}

/** Where there is a link to the next page, the numbered ones would only bring each page a second time. */
const worthPosting = (postBacks: Tour['postBacks']) =>
  postBacks.some(({ choice }) => choice.role === 'next')
    ? postBacks.filter(({ choice }) => choice.role === 'next').slice(0, 1)
    : postBacks;

/** Makes a function that renders a page and explores it. It remembers what a site's pages have in common. */
export function createExplorer(): Explore {
  const widgets = new Widgets();

  return async (renderer, job, { maxActions, form }) => {
    let findings = new Findings();
    let waiting: Tour['postBacks'] = [];
    let left = maxActions;
    let isCutShort = false;

    async function tourOf(
      page: LivePage,
      guard: Guard,
      wants: (choice: Choice) => boolean,
      isLoad: boolean,
    ): Promise<void> {
      const view = await look({ page, job }, !isLoad || form !== undefined);
      const tour: Tour = { job, page, guard, findings, widgets, view, home: view.url, postBacks: [] };
      const isNew = view.content === undefined || findings.observe(view.content, true).added.length > 0;
      if (!isLoad && !isNew) return;
      if (!isLoad) findings.keep(await page.snapshot());
      if (isLoad && form) await tryForm(tour, form, maxActions);
      if (maxActions === 0) return;
      const result = await takeActions(tour, left, wants);
      const posts = worthPosting(tour.postBacks);
      // A click that only readies a post-back is paid for when that is sent.
      left -= result.taken - tour.postBacks.length;
      isCutShort ||= result.isCutShort;
      waiting.push(...posts);
    }

    const rendering = await renderWith(renderer, job, (page, guard) => {
      [findings, waiting, left] = [new Findings(), [], maxActions];
      return tourOf(page, guard, () => true, true);
    });

    const numbers = new Set<string>();
    const nameOf = ({ role, label, hint }: Choice) =>
      role === 'number' ? (/\d/.test(label) ? label : hint) : undefined;
    const isUntried = (choice: Choice) => isPager(choice.role) && !numbers.has(nameOf(choice) ?? '');
    for (const { choice, form: sent } of waiting) {
      if (!isUntried(choice)) continue;
      isCutShort ||= left <= 0 || findings.isFull;
      if (left-- <= 0 || findings.isFull) break;
      if (choice.role === 'number') numbers.add(nameOf(choice) ?? '');
      const next = await postBack(job, sent, findings);
      if (next) await renderWith(renderer, next, (page, guard) => tourOf(page, guard, isUntried, false), true);
    }

    const detail = findings.isFull
      ? 'Exploration stopped when the states of the page grew too large.'
      : `Exploration stopped after ${maxActions} actions; --max-actions allows more.`;
    const warnings = [
      ...rendering.warnings,
      ...findings.warnings,
      ...(isCutShort ? [{ code: 'explore-limit', detail } as const] : []),
    ];
    return { ...rendering, warnings, exploration: findings.result() };
  };
}
