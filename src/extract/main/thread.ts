// Forum threads and questions with their answers: many posts, none of which is the article.
import { findArticle, worth } from './article.ts';
import { anyWord } from './names.ts';
import { isNamedPost, runScore, signedRuns } from './posts.ts';
import { best, closest, counter, holds, outermost, type Region, sum } from './regions.ts';

const FORUM_NAMES = anyWord('forums? topic thread question answers? discussion bbp bbs qa');
const FORUM_WORDS = /forum|\b(bbs|showthreads?|viewtopic|discourse|discuz)\b|论坛|論壇|贴吧|フォーラム|форум/i;
/** Any text may have these for its subject. */
const COMMON_WORDS = /\b(community|discuss|threads?|topic|questions?)\b|社区|问答/i;

interface ForumSigns {
  isForum: boolean;
  /** Only then is a text with no reply a thread. */
  isSurelyForum: boolean;
}

export interface ThreadClues extends ForumSigns {
  headline: Region | undefined;
  /** What would be the article, if the page had one. */
  article: Region | undefined;
}

/** `about` is the page's title, URL and generator. The classes of `body` may be made of the title's words. */
export function forumSigns(about: string, landmarks: (Region | undefined)[]): ForumSigns {
  const named = landmarks.map((inner) => closest(inner, ({ names }) => FORUM_NAMES.test(names)));
  const isSurelyForum = FORUM_WORDS.test(about) || named.some((region) => region?.parent);
  return { isSurelyForum, isForum: isSurelyForum || COMMON_WORDS.test(about) || named.some(Boolean) };
}

const isRemark = (region: Region) => region.remarks > 0 && region.asides === 0;
const inOrder = (regions: Region[]) => outermost(regions.toSorted((a, b) => a.first - b.first));

/** The innermost regions that are named as a post's text. */
function namedPosts(regions: Region[]): Region[] {
  const namedIn = counter(regions, isNamedPost);
  return regions.filter(
    (region) => region.size > 0 && region.asides === 0 && namedIn(region) === 1 && isNamedPost(region),
  );
}

/** Tests whether a region neither holds nor lies in any of the posts. */
function apartFrom(posts: Region[]): (region: Region) => boolean {
  const touched = new Set<Region>();
  for (const post of posts)
    for (let at: Region | undefined = post; at && !touched.has(at); at = at.parent) touched.add(at);
  const members = new Set(posts);
  return (region) => !touched.has(region) && !closest(region, (outer) => members.has(outer));
}

/** A first post often has a shape of its own. It stands between the headline and the replies. */
function openingPost(regions: Region[], reply: Region, { headline, article }: ThreadClues): Region[] {
  const start = headline && headline.last < reply.first ? headline.last + 1 : undefined;
  const before = regions.slice(start ?? reply.first, reply.first).filter((region) => region.last < reply.first);
  const opening = start === undefined ? article : findArticle(before, headline);
  return opening && opening.last < reply.first && opening.asides === 0 ? [opening] : [];
}

/** A thread too short to repeat a shape: what is named as a post, or else its one text and the reply below that. */
function fewPosts(regions: Region[], named: Region[], clues: ThreadClues): Region[] {
  const { article, headline } = clues;
  if (named[0]) return inOrder([...named, ...(named.every(isRemark) ? openingPost(regions, named[0], clues) : [])]);
  if (!article) return [];
  const below = regions.slice(article.last + 1).filter(isRemark);
  const reply = findArticle(below, headline);
  if (reply) return inOrder([article, reply]);
  return clues.isSurelyForum ? [article] : [];
}

/** The texts of the posts, in order. An article with comments below it has none. */
export function findPosts(regions: Region[], clues: ThreadClues): Region[] {
  const { article, isForum } = clues;
  const runs = signedRuns(regions);
  const posts = best(runs, runScore) ?? [];
  const [first, last] = [posts[0], posts.at(-1)];
  const shared = (post: Region) =>
    !article ? 0 : holds(post, article) ? article.prose : holds(article, post) ? post.prose : 0;
  const areTheText =
    !article ||
    sum(posts, shared) > 0.5 * article.prose ||
    (last && last.last < article.first && runScore(posts) > worth(article));
  const named = isForum ? namedPosts(regions) : [];
  const isThread =
    (areTheText || (isForum && runScore(posts) > 0.1 * worth(article))) && runScore(posts) > 0.5 * runScore(named);
  if (!first || !last || !isThread) return isForum ? fewPosts(regions, named, clues) : [];

  const thread = closest(first, (outer) => holds(outer, last));
  const isApart = apartFrom(posts);
  const isComment = (region: Region) => thread && holds(thread, region) && isRemark(region) && isApart(region);
  const comments = best(
    runs.filter((run) => run.every(isComment)),
    runScore,
  );
  return inOrder([...openingPost(regions, first, clues), ...posts, ...(comments ?? [])]);
}
