// `--form`: the one form that is filled in and sent, because the user named it.

import { toNavigation } from '../../base/encoding/index.ts';
import type { Submission } from '../../core/fetch.ts';
import type { FormPlan } from '../../core/rendering.ts';
import { checkOffer } from './checks.ts';
import { MAX_FORM_TRIES } from './limits.ts';
import { Plan } from './plan.ts';
import { movesOn } from './roles.ts';
import { takeActions } from './run.ts';
import { ask, type ExplorationRun, step } from './step.ts';

function combinations(lists: string[][]): string[][] {
  return lists.reduce<string[][]>(
    (rows, values) => rows.flatMap((row) => values.map((value) => [...row, value])).slice(0, MAX_FORM_TRIES + 1),
    [[]],
  );
}

function noteResultPage(
  { findings, job }: ExplorationRun,
  form: Submission,
  query: [string, string][],
  text: string,
): void {
  const { url, post } = toNavigation(form, job.encoding) ?? {};
  if (!url) return;
  // The results of a POST all have one URL, so the values go into it as a route.
  if (post)
    findings.posts.push({ url: Object.assign(url, { hash: `#!${new URLSearchParams(query)}` }).href, text, post });
  else findings.links.set(url.href, text);
}

/** Results that arrive in place have their pagers turned, within `budget` for each try. */
export async function tryForm(run: ExplorationRun, { selector, fields }: FormPlan, budget: number): Promise<void> {
  const { findings, page } = run;
  const form = { selector, names: fields.map(([name]) => name) };
  const offered = checkOffer(await ask(page, { do: 'offer', form }));
  if (!offered) {
    findings.warnings.push({
      code: 'form',
      detail: `The page has no form ${selector ? `${selector} ` : ''}with the fields ${form.names.join(', ')}.`,
    });
    return;
  }
  const rows = combinations(
    fields.map(([, values], index) =>
      values.flatMap((value) => (value === '*' && offered[index]?.length ? offered[index] : value)),
    ),
  );
  if (rows.length > MAX_FORM_TRIES)
    findings.warnings.push({
      code: 'limit',
      detail: `Only ${MAX_FORM_TRIES} combinations of the form's values were tried.`,
    });
  for (const values of rows.slice(0, MAX_FORM_TRIES)) {
    if (findings.isFull) return;
    const { sent, led, added } = await step(run, { do: 'send', form, values }, { trigger: 'form', numbersCount: true });
    const text = values.join(' ');
    for (const url of led) findings.links.set(url, text);
    const last = sent.at(-1);
    if (last)
      noteResultPage(
        run,
        last,
        form.names.map((name, index) => [name, values[index] ?? '']),
        text,
      );
    if (added.length > 0) await takeActions(run, new Plan(budget), ({ role }) => movesOn(role));
  }
}
