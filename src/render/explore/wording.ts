// What an action or a request is for, as far as its words tell, in English and Chinese.
import { isLogout } from '../../model/logout.ts';
import type { Action } from './protocol.ts';

const CHANGES =
  /\b(?:(?:log|sign) ?(?:out|off)|del|delete|remove|destroy|erase|trash|discard|buy|purchase|check ?out|pay|donate|(?:up|down|un)?vote|digg|(?:un)?subscribe|(?:dis|un)like|unfollow|add ?to ?(?:cart|basket|bag)|cart add|dianzan|toupiao|shanchu)\b/;
/** Ordinary words, which mean a change only as a whole command. */
const COMMANDS =
  'like|follow|favou?rite|fav|star|bookmark|rate|report|flag|submit|send|save|confirm|publish|approve|reject|accept|ban|reset|cancel|join|register|sign up|apply now|order now|book now|place order|mark as|upload';
const COMMAND_LABEL = new RegExp(`^(?:${COMMANDS})\\b(?: \\S+){0,2}$`);
const COMMAND_NAME = /\b(?:like|follow|favou?rite|approve|publish)\b/;
const CHINESE =
  /退出|[注註][销銷]|登出|[删刪]除|移除|清[空除]|[购購][买買]|[抢搶][购購]|下[单單]|支付|付款|[结結]算|[购購]物[车車]|投票|投[他她它一]|[点點][赞讚]|打[赏賞]|^(?:[赞讚顶頂踩]|(?:取消|已|加|\+ ?)?(?:收藏|[关關]注|[订訂][阅閱])|[举舉][报報]|提交|[发發][送表布佈]|保存|[确確][认認定]|[签簽]到|[报報]名)[\d\s(（)）]*$/;
const SYMBOLS = /[♥❤👍👎🗑🛒]/u;

/** Lower case, with names such as `doDelete` and `btn-vote_up` taken apart. */
const wordsOf = (text: string) =>
  text
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z]+/g, ' ')
    .trim();

export function mayChangeSite({ label, hint }: Pick<Action, 'label' | 'hint'>): boolean {
  const names = wordsOf(hint.replace(/\.remove\w*\s*\(/g, ' '));
  const words = wordsOf(label);
  return (
    [words, names].some((text) => CHANGES.test(text)) ||
    COMMAND_LABEL.test(words) ||
    COMMAND_NAME.test(names) ||
    CHINESE.test(label) ||
    CHINESE.test(hint) ||
    SYMBOLS.test(label)
  );
}

const VERB_PARAMETER =
  /(?:^|[?&"\s])(?:_?(?:act(?:ion)?|do|op(?:eration)?(?:Name)?|cmd|command|method|mode?|task|func?|type|a|m|__EVENTTARGET))"?\s*[=:]\s*"?([^&",}]{1,100})/gi;
const WRITES = /\b(?:add|create|insert|update|edit|set|put|patch|save|submit|send|post comment)\b/;

/** `body` is the text of a POST. */
export function requestMayChangeSite(url: URL, body = ''): boolean {
  const isFile = /\.(?:html?|md|json|txt|xml|m?js|css)$/.test(url.pathname);
  // `/post/7/delete` and `/delete/7` name a deed; `/blog/how-to-buy-a-bike` does not.
  const steps = isFile
    ? []
    : url.pathname
        .split('/')
        .map(wordsOf)
        .filter((step) => step.split(' ').length <= 3);
  const verbs = [...`${url.search} ${body}`.matchAll(VERB_PARAMETER)].map((match) => wordsOf(match[1] ?? ''));
  return (
    isLogout(url) ||
    [...steps, steps.join(' '), ...verbs].some((words) => CHANGES.test(words) || COMMAND_NAME.test(words)) ||
    verbs.some((verb) => WRITES.test(verb))
  );
}

/** `more` and `next` go on giving, so they are tried again and again. */
export type Role = 'expander' | 'more' | 'next' | 'scroll' | 'number' | 'other' | 'guess';

const MORE = /\b(?:more|older|earlier|show all|view all)\b|更多|加[载載]|全部|展[开開]/;
const NEXT = /^(?:next\b.{0,12}|[>›»→▶]|下一?[页頁]\W*|[后後]一?[页頁]|次へ)$/;

export function roleOf({ kind, label, hint, expands, isGuess }: Action): Role {
  const text = label.toLowerCase();
  if (kind === 'scroll') return 'scroll';
  if (kind === 'click' && label.length < 40) {
    if (NEXT.test(text) || (!/\p{L}|\d/u.test(text) && /\bnext\b/.test(wordsOf(hint)))) return 'next';
    if (MORE.test(text) || /\bload ?more\b/.test(wordsOf(hint))) return 'more';
  }
  if (/^(?:page |第)?[[(]?\d{1,5}[\])]?[页頁]?$|^(?:\.{3}|…)$/.test(text)) return 'number';
  return expands ? 'expander' : isGuess ? 'guess' : 'other';
}

export const isPager = (role: Role): boolean => role === 'more' || role === 'next' || role === 'number';
