// Tells the texts of posts by their repeating shape and by the writer's name beside each.

import { isBlock } from '../display.ts';
import { attribute } from '../tree.ts';
import { DOUBT, isPart } from './article.ts';
import { anyWord } from './names.ts';
import { closest, counter, groupBy, holds, outermost, type Region, shapeOf, sum } from './regions.ts';
import { isInColumn } from './signs.ts';

const WRITER_NAMES = anyWord('author[a-z]* authi user[a-z]* avatar[a-z]* poster member profile postprofile nick[a-z]*');
const AUTHOR_URL = /\b(users?|members?|memberlist|profiles?|people|u|space)\b/i;
const POST_NAMES = anyWord(
  '(?:post|message|topic|thread|question|answer|reply|comment).?(?:body|content|text|message)',
);

/** In elements. */
const MAX_FIELD = 3;

export const isWriter = ({ names, element }: Region): boolean =>
  (names !== '' && WRITER_NAMES.test(names)) ||
  (element.tagName === 'a' && AUTHOR_URL.test(attribute(element, 'href') ?? ''));

export const isNamedPost = ({ names }: Region): boolean => names !== '' && POST_NAMES.test(names);

/** It is a field of a record, under the head of its column. A post that is laid out in a table has more markup. */
function isField(region: Region): boolean {
  const cell = closest(region, ({ element, first, last }) => element.tagName === 'td' || last - first > MAX_FIELD);
  if (cell?.element.tagName !== 'td' || cell.last - cell.first > MAX_FIELD) return false;
  return isInColumn(cell);
}

const couldBePost = (region: Region) =>
  region.size > 0 &&
  !isPart(region) &&
  (region.clutter ?? 'remarks') === 'remarks' &&
  (isBlock(region.element) || region.element.tagName === 'td' || region.names !== '');

const placeOf = (region: Region) =>
  region.names === '' && region.parent ? `${shapeOf(region.parent)} ${shapeOf(region)}` : shapeOf(region);

/** Short posts are no prose, so what is named as a post counts for a little by its length alone. */
export const runScore = (run: Region[]): number =>
  sum(run, (post) => {
    const rest = post.size - post.prose;
    const value = isNamedPost(post)
      ? 1.1 * post.prose + 0.1 * rest - 0.4 * Math.min(rest, post.linked)
      : post.prose - 0.3 * rest;
    return value * DOUBT ** post.asides;
  });

/** Runs of texts of one shape, most of them with a writer's name outside the text but nearer than the next text. */
export function signedRuns(regions: Region[]): Region[][] {
  const writersIn = counter(regions, isWriter);
  if (!regions[0] || writersIn(regions[0]) === 0) return [];
  const isSigned = (text: Region, at: number, run: Region[]) => {
    const neighbours = [run[at - 1], run[at + 1]];
    const post = closest(text, ({ parent }) => !parent || neighbours.some((other) => other && holds(parent, other)));
    return post && writersIn(post) > writersIn(text);
  };
  return groupBy(regions.filter(couldBePost), placeOf)
    .map(outermost)
    .filter((run) => run.length > 1 && runScore(run) > 0 && run.filter(isSigned).length >= 0.7 * run.length)
    .filter((run) => !run.every(isField));
}
