// What the explorer and the merge both know of a page's states.

/** As in `Showing 11 to 20 of 95`. It changes with each page of a list, and is no content. */
export const PAGE_STATUS =
  /\d\s*(?:to|[-–])\s*[\d,]+ of \d|\bpage:? \d|第\s*\d+\s*[页頁]|^\D{0,3}\d+ ?(?:\/|of) ?\d+\D{0,3}$/i;

/** A state in which a dialog is open says, in a comment at its start, which control opened it. */
export interface Opener {
  label: string;
  /** Words of the row or card that the control stands in, if it stands in one. */
  record: string;
}

export const withOpener = (html: string, { label, record }: Opener): string =>
  `<!--opener ${new URLSearchParams({ label, record })}-->${html}`;

export function openerOf(html: string): Opener | undefined {
  const query = /^<!--opener (\S*?)-->/.exec(html)?.[1];
  const values = new URLSearchParams(query);
  return query ? { label: values.get('label') ?? '', record: values.get('record') ?? '' } : undefined;
}

/** The loaded page has the styles, which in many apps are most of the markup. */
export const withoutStyles = (html: string): string => html.replace(/<style\b[^>]*>[^<]*<\/style>/g, '');
