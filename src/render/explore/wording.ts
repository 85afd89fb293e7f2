// Whether a control reads as one that changes a site, and so is not even clicked. What a click sends still meets the fetcher.
import { Force, forceOf, namesSettings, readPhrase, splitWords } from '../../core/safety/words.ts';
import type { Action } from './protocol.ts';
import { isPager, type Role, speaksOfPages, wordsOf } from './roles.ts';

const DEEDS =
  /\b(?:(?:log|sign) ?(?:out|off)|del|delete|remove|destroy|erase|discard|unsubscribe|unlike|unfollow|add ?to ?(?:cart|basket|bag)|cart add|shanchu)\b/;
/** Deeds that are also what a list may be about, as in `/purchase/list`. */
const TOPICS =
  /\b(?:trash|buy|purchase|check ?out|pay|donate|(?:up|down|un)?vote|digg|subscribe|dislike|dianzan|toupiao)\b/;
/** Ordinary words, which mean a change only as a whole command. */
const COMMAND_LABEL =
  /^(?:like|follow|favou?rite|fav|bookmark|submit|send|save|confirm|publish|approve|reject|accept|reset|cancel|join|register|sign up|apply now|order now|book now|place order|mark (?:all|as|read)|upload)\b(?: \S+){0,2}$|^(?:star|rate|report|flag|ban)(?:$| (?:th\w\w|it|us|as|an?|abuse|spam|post|comment|user)\b)/;
/** The console in an API's manual would really call that API. */
const CALLS_API =
  /^(?:execute|try(?: it(?: out)?)?|(?:test|run|send api) request\b.*|[执執]行|[试試]一[试試]|[发發][送起][请請]求)$/i;
/** How that manual names an operation: `post /orders`, or a summary with the method as a badge. */
const OPERATION = {
  path: /^(?:get|post|put|patch|delete) \//i,
  badge: /^(?:GET|POST|PUT|PATCH) \p{Lu}\p{Ll}|\p{Ll} (?:GET|POST|PUT|PATCH)$/u,
};
const COMMAND_NAME = /\b(?:like|follow|favou?rite|approve|publish)\b/;
const RATING_NAME = /\b(?:rate|rating|stars?|score|poll|qty|quantity)\b/;
const CHINESE =
  /退出|[注註][销銷]|登出|[删刪]除|移除|清[空除]|[购購][买買]|[抢搶][购購]|下[单單]|支付|付款|[结結]算|[购購]物[车車]|投票|投[他她它一]|[点點][赞讚]|打[赏賞]|[为為部]已[读讀]|^(?:[赞讚顶頂踩]|(?:取消|已|加|\+ ?)?(?:收藏|[关關]注|[订訂][阅閱])|[举舉][报報]|提交|[发發][送表布佈]|保存|[确確][认認定]|[签簽]到|[报報]名)[\d\s(（)）]*$/;
/** In a dialog, these agree to whatever it asks. */
const ASSENT =
  /^(?:ok(?:ay)?|yes|sure|proceed|continue|agree|i agree|ja|oui|s[ií]|是|是的|好|好的|同意|继续|繼續)[.!]?$/i;
const SYMBOLS = /[♥❤👍👎🗑🛒]/u;

const namesDeed = (words: string) => DEEDS.test(words) || TOPICS.test(words);

const QUESTION = /^(?:how|what|why|when|where|which|who|can i|do i)\b.*\?$|(?:如何|怎[么麼样樣]|什[么麼]).*[?？]$/i;
const APPEAL =
  /\b(?:click|tap|yes|now|here|this|these|my|your)\b|[点點][击擊此]|立即|[马馬]上|[确確][认認定]|[此这這该該我你您]/i;

/** A question or a headline may speak of a deed without doing it. What it sets off still has to pass the guard. */
function isProse(label: string): boolean {
  if (QUESTION.test(label)) return true;
  const words = wordsOf(label).split(' ');
  const isLong = words.length >= 7 || (label.match(/\p{Script=Han}/gu)?.length ?? 0) >= 12;
  const ends = [words.slice(0, 2).join(' '), words.slice(-2).join(' ')];
  return (
    isLong && !APPEAL.test(label) && !ends.some(namesDeed) && !CHINESE.test(`${label.slice(0, 3)} ${label.slice(-3)}`)
  );
}

/** A member's controls do far more than a visitor's, so any verb is too much, and so is whatever belongs to an editor. */
function isRiskyForMember({ label, hint, group, widget }: Action): boolean {
  const names = `${hint.replace(/\.(?:remove|toggle|clear|reset)\w*\s*\(/g, ' ')} ${group}`;
  return (
    widget === 'radio' ||
    widget === 'checkbox' ||
    readPhrase(label).force >= Force.verb ||
    (splitWords(label).length <= 3 && namesSettings(label)) ||
    /\b(?:switch|menuitemcheckbox|checkbox|contenteditable)\b/.test(hint) ||
    splitWords(names).some((word) => /^(?:edit|editor|settings?|prefs?|preferences?)$/.test(word)) ||
    (!/\p{L}/u.test(label) && splitWords(hint).some((word) => word !== 'toggle' && forceOf(word) === Force.command))
  );
}

export const namesOperation = (label: string): boolean => OPERATION.path.test(label) || OPERATION.badge.test(label);

/** An operation's heading only unfolds it, and its entry in a menu only shows it. */
const showsOperation = ({ label, area }: Action, role: Role) =>
  (role === 'expander' && OPERATION.path.test(label)) ||
  (area === 'menu' && namesOperation(label) && !DEEDS.test(wordsOf(label)));

export function mayChangeSite(action: Action, role: Role, isMember = false): boolean {
  const { label, hint: fullHint, group } = action;
  // A tab is only a view, whatever its label.
  if (action.widget === 'tab') return /confirm\s*\(|data-\S*confirm|data-method/i.test(fullHint);
  if (action.area === 'dialog' && ASSENT.test(label)) return true;
  if (action.area !== 'menu' && role !== 'expander' && CALLS_API.test(label)) return true;
  if (!isMember && showsOperation(action, role)) return /confirm|data-method/i.test(fullHint);
  const order = readPhrase(label);
  const onlyShows = isPager(role) || /\btab\b/.test(fullHint) || (role === 'expander' && /^toggle\b/i.test(label));
  if (/confirm/i.test(fullHint) || (!onlyShows && order.force === Force.command && order.isBare)) return true;
  if (isMember && !onlyShows && isRiskyForMember(action)) return true;
  const said = isProse(label) ? '' : label;
  // A title attribute often repeats the label.
  const hint = said === label ? fullHint : fullHint.replaceAll(label, ' ');
  const names = wordsOf(hint.replace(/\.remove\w*\s*\(/g, ' '));
  const turnsPages = isPager(role) && speaksOfPages(hint);
  return (
    namesDeed(wordsOf(said)) ||
    COMMAND_LABEL.test(wordsOf(said.replace(/\b(?:19|20)\d\d\b/, 'year'))) ||
    DEEDS.test(names) ||
    (!turnsPages && (TOPICS.test(names) || COMMAND_NAME.test(names))) ||
    (!turnsPages && role === 'number' && RATING_NAME.test(wordsOf(`${hint} ${group}`))) ||
    CHINESE.test(said) ||
    CHINESE.test(hint) ||
    SYMBOLS.test(label)
  );
}
