// The author and dates that a page shows to its reader, for when its markup declares none.
import { mayHoldDate, readDate } from './dates.ts';

const PUBLISHED =
  /(?:发布|發布|發佈|发表|發表|成文|创建|建立)(?:时间|時間|日期|于|於)|\b(?:published|posted)(?: on| at)?|(?:^|\s)(?:时间|時間|日期|date)(?=[:：])/gi;
const MODIFIED =
  /(?:更新|修改|修订|修訂|编辑|編輯)(?:时间|時間|日期|于|於)|最[后後](?:更新|修改)|\b(?:updated|modified|edited)(?: on| at)?/gi;
const AUTHOR = /(?:^|[\s|（(])(?:作者\s*[:：]|文\s*[/／])[ \t]*([^\s|,，;；:：()（）]{2,20})(?![^\s|,，;；()（）])/;
const BY = /^[Bb]y ((?:\p{Lu}[\p{L}.'’-]+ ){1,2}\p{Lu}[\p{L}'’-]+)(?:$|,| \|| on )/mu;
/** A line this short that holds a date is a dateline, not a sentence about some day. */
const MAX_DATELINE_LENGTH = 80;
/** How far from the start of the main text a byline is looked for. */
const NEAR = 400;

function labelledDate(text: string, label: RegExp): string | undefined {
  if (!mayHoldDate(text)) return undefined;
  for (const { index, 0: words } of text.matchAll(label)) {
    const rest = text.slice(index + words.length, index + words.length + 50).replace(/^[\s:：]+/, '');
    const date = /^(?:[\d〇二一]|[a-z]+[.,]? (?:\d|[a-z]+\.? \d))/i.test(rest) ? readDate(rest) : undefined;
    if (date) return date;
  }
  return undefined;
}

/** `start` is where the page's one running text begins; a page without one has no dateline. */
export function shownFacts(fullText: string, start: number | undefined) {
  const near = start === undefined ? '' : fullText.slice(Math.max(0, start - NEAR), start + NEAR);
  const isDateline = (line: string) =>
    line.length < MAX_DATELINE_LENGTH && line.search(MODIFIED) < 0 && !/[。.!?]$/.test(line);
  const datelines = () =>
    near
      .split('\n')
      .slice(start && start > NEAR ? 1 : 0)
      .filter(isDateline);
  return {
    published: () =>
      mayHoldDate(near) ? (labelledDate(near, PUBLISHED) ?? datelines().map(readDate).find(Boolean)) : undefined,
    modified: () => labelledDate(near, MODIFIED) ?? labelledDate(fullText.slice(-2 * NEAR), MODIFIED),
    author: () => AUTHOR.exec(near)?.[1] ?? BY.exec(near)?.[1],
  };
}
