// Whether a page has the shape of a wall: a form, a challenge or a notice, and little else.
import { keyOfLine } from '../../core/lines.ts';
import type { Wall } from '../../core/wall.ts';
import { plainText } from '../text.ts';
import { attribute, type Element } from '../tree.ts';
import type { View } from '../view.ts';
import { closest, isInSideBox, type Offers, type Shape, shapeOf } from './shape.ts';
import { AGREES, ANY_LABEL, ANY_STATEMENT, headlinesOf, normalised, WORDING, type WordedKind } from './wording.ts';

/** In characters: a caption, a sentence or two, a few paragraphs, and the longest page that needs no telling headline. */
const TEXT = { caption: 60, brief: 300, short: 1000, unheaded: 3000 };
/** A wall links to its terms or a help desk. A page with more links has its site's navigation. */
const MAX_LINKS = 8;
/** A form links to a forgotten password, a registration and some help. */
const MAX_LINKS_OF_A_FORM = 3;
/** A name, and a code or a domain. More fields beside a password make a registration. */
const MAX_LOGIN_FIELDS = 2;

interface WallCandidate {
  title: string;
  text: string;
  fullText: string;
  links: unknown[];
}

interface WallEvidence extends Shape {
  view: View;
  text: string;
  /** The parts of the title, and those with the first heading. */
  titles: string[];
  headlines: string[];
}

type Certainty = 'sure' | 'likely' | 'faint' | undefined;

/** Within its site's menus, a notice may as well be a post, a manual's page or a policy. A logo's link is no menu. */
const hasSiteMenu = ({ menuLinks }: WallEvidence) => menuLinks > 1;

const isList = ({ links, linkText }: Offers) => links > MAX_LINKS_OF_A_FORM && linkText > TEXT.caption;
const isContent = (offers: Offers) => isList(offers) || offers.media > 0;

const isHeadlineOf = (kind: WordedKind) => (headline: string) =>
  WORDING[kind].label.test(headline) || states(kind, headline);

/** What may stand before a statement: an apology, or the site's name. */
const LEAD_IN = /^(?!why|how|what|when|if)(?:\S+ ){0,3}$/;

/** The headline makes the statement, and does not quote it. */
function states(kind: WordedKind, headline: string): boolean {
  const said = WORDING[kind].statement.exec(headline);
  return said !== null && (LEAD_IN.test(headline.slice(0, said.index)) || 2 * said[0].length >= headline.length);
}

/** The share of the text that lies in lines on the wall's subject. */
function shareOn(kind: WordedKind, { lines }: WallEvidence): number {
  const { statement, subject } = WORDING[kind];
  const lengthOf = (some: string[]) => some.reduce((sum, line) => sum + line.length, 0);
  return lengthOf(lines.filter((line) => subject.test(line) || statement.test(line))) / (lengthOf(lines) || 1);
}

/** The page has a heading that is not the wall's. */
const hasOwnHeading = (kind: WordedKind, { heading }: WallEvidence) =>
  heading !== '' && !headlinesOf(heading).some(isHeadlineOf(kind));

/** A server states its error and says little more. A manual goes on to explain it. */
function explainsError({ lines }: WallEvidence): boolean {
  const rest = lines.filter((line) => !WORDING.error.statement.test(line) && !WORDING.error.label.test(line));
  return rest.join('').length > 2 * TEXT.caption;
}

function asNotice(kind: WordedKind, page: WallEvidence): Certainty {
  const { text, headlines } = page;
  const isHeaded = headlines.some(isHeadlineOf(kind));
  // A long text is not searched for a statement that could not count.
  if (!isHeaded && kind !== 'paywall' && text.length > TEXT.short) return undefined;
  const isStated = headlines.some((headline) => states(kind, headline));
  if (!isStated && !WORDING[kind].statement.test(text)) return undefined;
  const isBrief = text.length <= TEXT.brief;
  const share = shareOn(kind, page);
  const isAlone = page.links <= MAX_LINKS && !page.hasArticle && page.fields <= 1;
  const fillsIt = isHeaded ? isBrief || share >= 0.5 : isBrief && share >= 0.8 && !hasOwnHeading(kind, page);
  const mayBeArticle = hasSiteMenu(page) || (kind === 'error' && explainsError(page));
  if (fillsIt && isAlone && !mayBeArticle) return 'sure';
  // A default page explains the server at length, with links to its manual.
  if (fillsIt && kind === 'placeholder' && isHeaded && !(mayBeArticle && hasOwnHeading(kind, page))) return 'sure';
  if (page.fields > 1) return undefined;
  // A paywall leaves the opening of its article standing.
  const isLikely = kind === 'paywall' || isStated || fillsIt || (text.length <= TEXT.short && share >= 0.7);
  return isLikely ? 'likely' : undefined;
}

function asChallenge(page: WallEvidence): Certainty {
  const { text, fields, passwords, hasCaptcha, hasChallengeCode } = page;
  if (hasChallengeCode && page.ownLinks <= 2 * MAX_LINKS) return 'sure';
  if (passwords.length > 0) return undefined;
  const isBare = hasCaptcha && fields === 0 && page.ownLinks <= MAX_LINKS && text.length <= TEXT.brief;
  if (isBare && page.headlines.some(isHeadlineOf('challenge'))) return 'sure';
  return asNotice('challenge', page) ?? (isBare ? 'likely' : undefined);
}

const formOf = (control: Element) => closest(control, ({ tagName }) => tagName === 'form');
const isPosted = (control: Element) => /^post$/i.test(attribute(formOf(control) ?? control, 'method') ?? '');

function asLogin(page: WallEvidence): Certainty {
  const [password, ...more] = page.passwords;
  if (!password) {
    // Such as the first step of a login, or a button that leads to one.
    const isHeaded = page.headlines.some(isHeadlineOf('login'));
    const isBare = page.text.length <= TEXT.brief && page.ownLinks <= MAX_LINKS;
    if (!isBare) return undefined;
    return asNotice('login', page) ?? (isHeaded && page.fields === 1 && page.buttons.length > 0 ? 'likely' : undefined);
  }
  if (more.length > 0 || page.fields > MAX_LOGIN_FIELDS || isInSideBox(password)) return undefined;
  const form = formOf(password);
  const isWhole = !form || plainText(form, page.view.isUnshown).length > TEXT.short;
  const beside = isWhole ? page.text : page.textBeside(form);
  // The heading of a login box is not the page's.
  const { heading } = page.view.landmarks;
  const own = heading ? page.headlines : page.titles;
  if (own.some(isHeadlineOf('login')) && beside.length <= TEXT.short)
    return page.ownLinks <= 2 * MAX_LINKS ? 'sure' : 'likely';
  if (beside.length > TEXT.short) return undefined;
  const offers = page.offersBeside(form ?? password);
  if (page.ownLinks > MAX_LINKS || isList(offers)) return 'faint';
  if (beside.length <= TEXT.brief && WORDING.login.statement.test(page.text) && shareOn('login', page) >= 0.5)
    return 'sure';
  const rest = beside.replace(normalised(page.heading), '').trim();
  if (rest.length > TEXT.brief) return 'faint';
  return rest === '' && page.media === 0 && offers.links <= MAX_LINKS_OF_A_FORM ? 'sure' : 'likely';
}

function asConsent(page: WallEvidence): Certainty {
  const { statement } = WORDING.consent;
  const button = page.buttons.find(({ label }) => AGREES.test(label))?.element;
  const isHeaded = page.headlines.some(isHeadlineOf('consent'));
  if (!statement.test(page.text)) return undefined;
  const share = shareOn('consent', page);
  // Consent may be given by a link.
  if (!button) return isHeaded && share >= 0.5 ? 'likely' : undefined;

  // A banner is a box of its own, on a page that says something else.
  const box = closest(button, (element) => statement.test(normalised(plainText(element, page.view.isUnshown))));
  const beside = box && box.tagName !== 'body' ? page.textBeside(box) : '';
  if (beside.length > TEXT.caption && !statement.test(beside)) return undefined;
  if (!isHeaded && beside !== '' && !statement.test(beside) && hasOwnHeading('consent', page)) return undefined;
  // Links and pictures are content too, and then the only heading may be the banner's.
  const isTitled = page.titles.some(isHeadlineOf('consent'));
  const offers = page.offersBeside(box && box.tagName !== 'body' ? box : (formOf(button) ?? button));
  if (!isTitled && offers.links > MAX_LINKS) return undefined;
  if (!isTitled && isContent(offers)) return share >= 0.5 ? 'faint' : undefined;
  if (isHeaded && !hasOwnHeading('consent', page) && share >= 0.5) return hasSiteMenu(page) ? 'likely' : 'sure';
  if (share < 0.8 || page.hasArticle || page.ownLinks > MAX_LINKS) return undefined;
  const isBare = beside === '' && page.media === 0 && page.links <= MAX_LINKS && !hasSiteMenu(page);
  return isBare && isPosted(button) ? 'sure' : 'likely';
}

/** In any language: nothing to read on to, and a form that only asks for a choice. */
function asChoice(page: WallEvidence): Certainty {
  const { links, fields, passwords, buttons, hasArticle, text, textBeside } = page;
  const [first, second] = buttons.map(({ element }) => element);
  if (!first || !second || links > MAX_LINKS || fields + passwords.length > 0 || hasArticle) return undefined;
  if (!isPosted(first) || buttons.some(({ element }) => formOf(element) !== formOf(first))) return undefined;
  // The text that explains the choice is all that the page has.
  const box = closest(first, (element) => element.tagName === 'body' || textBeside(element) !== text);
  if (!box || box.tagName === 'body') return box && 'likely';
  if (textBeside(box) !== '') return undefined;
  return isContent(page.offersBeside(box)) ? 'faint' : 'likely';
}

const TESTS: [WordedKind, (page: WallEvidence) => Certainty][] = [
  ['challenge', asChallenge],
  ['login', asLogin],
  ['consent', asConsent],
  ...(['maintenance', 'error', 'placeholder', 'paywall'] as const).map(
    (kind): [WordedKind, (page: WallEvidence) => Certainty] => [kind, (page) => asNotice(kind, page)],
  ),
  ['consent', asChoice],
];

/** Settles most pages without another walk through them. */
function mayBeWall(
  { landmarks: { heading }, isUnshown, markup }: View,
  page: WallCandidate,
  titles: string[],
): boolean {
  const { text, links } = page;
  const isBare = text.length <= TEXT.unheaded && links.length <= 2 * MAX_LINKS;
  if (isBare && (text.length <= TEXT.brief || /<form|_challenge|_cf_chl/i.test(markup()))) return true;
  const headlines = [...titles, ...headlinesOf(heading ? plainText(heading, isUnshown) : '')];
  if (headlines.some((headline) => ANY_LABEL.test(headline))) return true;
  if (text.length > TEXT.unheaded) return ANY_STATEMENT.test(headlines.join('\n'));
  // A notice opens the text, and a paywall ends it.
  const ends = text.length > 2 * TEXT.brief ? `${text.slice(0, TEXT.brief)}\n${text.slice(-TEXT.brief)}` : text;
  if (ANY_STATEMENT.test(normalised(`${headlines.join('\n')}\n${ends}`))) return true;
  return text.length <= TEXT.short && markup().includes('password');
}

/** Exploration has brought text that the page did not show when it had loaded. */
const hasGotPast = ({ root, isUnshown }: View, { fullText }: WallCandidate) =>
  fullText.length > plainText(root, isUnshown).length + TEXT.caption;

/** `page` is what was read out of `view`, and out of any states that exploration reached from it. */
export function wallIn(view: View, page: WallCandidate): Wall | undefined {
  const titles = headlinesOf(page.title);
  if (!mayBeWall(view, page, titles)) return undefined;
  const shape = shapeOf(view);
  const text = shape.lines.join('\n');
  const headlines = [...titles, ...headlinesOf(shape.heading)];
  const evidence = { ...shape, view, text, headlines, titles };
  let likely: Wall | undefined;
  let faint: Wall | undefined;
  for (const [kind, test] of TESTS) {
    const certainty = test(evidence);
    const wall = certainty && { kind, isSure: certainty === 'sure', headline: shape.heading || page.title };
    if (wall?.isSure && hasGotPast(view, page)) return undefined;
    // No URL is a challenge's own.
    if (wall?.isSure) return shape.hasChallengeCode ? { kind, isSure: true } : wall;
    if (wall && certainty === 'faint') faint ??= { ...wall, isFaint: true };
    else likely ??= wall;
  }
  if (!likely) return faint;
  return shape.media === 0 ? { ...likely, textKey: keyOfLine(`${page.title}\n${page.fullText}`) } : likely;
}
