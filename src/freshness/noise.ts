// Words that differ from one visit to the next though nobody has edited the page: counters, clocks and tokens.
import { type Range, textAt } from './diff.ts';

/** How far on its line a label is looked for, and the longest edit that can be noise. */
const REACH = 120;
/** A label without a colon counts only in a line this short that is no sentence, such as a byline. */
const BYLINE = /^.{0,100}(?<![.!?。！？])$/;

const anyOf = (...sources: string[]) => new RegExp(sources.join('|'), 'gi');

const COUNT = String.raw`(?<![\d.,$€£¥])(?:\d+(?:\.\d+)?\s?[km万千]\b|\d+(?:\.\d+)?[万千]|\d+(?:[,. ]\d{3})*)(?![.,]?\d|\s?[元円€%])\+?`;
const SEEN = '浏览|瀏覽|阅读|閱讀|点击|點擊|访问|訪問|访客|訪客|人气|人氣|在线|在線|围观|閲覧|アクセス|조회수?';
const VISITS = `(?:(?<![a-z])(?:(?:page ?)?views?|visits?|visitors?|hits|reads|readers|clicks|counter|online|aufrufe|besucher|vues|visites|visitas|просмотр[а-я]*)(?![a-z])|${SEEN})`;
const LABEL = String.raw`${VISITS}(?: (?:count|counter|number|no\.?|today|now|so far|total|online))?[量数數次率人总]{0,3}`;

const WEEKDAY = String.raw`\b(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\b|(?:星期|周)[一二三四五六日天]`;
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const MONTH = String.raw`(?:${MONTHS.join('|')})[a-z]{0,6}\.?`;
const DAY = String.raw`\d{1,2}(?:st|nd|rd|th)?`;
const DATE = String.raw`\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/.]\d\d?[-/.]\d{4}|${DAY} ${MONTH},? \d{4}|${MONTH} ${DAY},? \d{4}`;
const TIME = String.raw`\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m\b)?(?: ?(?:Z|UTC|GMT))?(?:[+-]\d\d:?\d\d)?`;
const PART = `(?:${WEEKDAY}|${DATE}|${TIME})`;
const MOMENT = `${PART}(?:(?:[ ,T]{0,2}| at )${PART}){0,3}`;
const CLOCK_LABEL = String.raw`\b(?:generated|rendered|retrieved|cached|updated|refreshed|page served|last (?:checked|visit)|(?:server|current) (?:time|date)|time (?:now|is now)|it is now|today is)|当前时间|现在时间|现在是|今天是|服务器时间|(?:生成|更新)(?:于|时间)`;

const ANYWHERE = anyOf(
  String.raw`${LABEL}\s*[:：#(（]\s*${COUNT}`,
  String.raw`\b(?:viewed|visited|read|seen|accessed) (?:by )?${COUNT} (?:times?|people|readers?|visitors?)`,
  String.raw`\bvisitor (?:number|no\.?) ?${COUNT}|${COUNT}(?:st|nd|rd|th) visitor`,
  `${COUNT} (?:people|users?|members?|guests?|visitors?) (?:are |is )?(?:online|viewing)`,
  `(?<=^|[.!?] )(?:${COUNT} ${VISITS}(?: so far| today)?|${LABEL} ${COUNT})(?=[.!]|$)`,
  String.raw`第\s*${COUNT}\s*[位个個名]\s*(?:访客|訪客|访问者|訪問者|来访者)|(?:${SEEN})了?\s*${COUNT}\s*人?次|${COUNT}\s*(?:人次?|次)已?(?:${SEEN}|看过)`,
  String.raw`(?:${CLOCK_LABEL})[^\d]{0,8}?${MOMENT}`,
  String.raw`(?:\b(?:generated|rendered|loaded|processed|executed)|耗时|执行时间)\D{0,8}\d+(?:\.\d+)? ?(?:ms\b|s\b|(?:milli)?sec[a-z]*|毫?秒)(?:\D{1,8}\d+ queries)?`,
  String.raw`\b(?:\d+|an?|a few) ?(?:s|m|h|d|(?:sec|second|min|minute|hr|hour|day|week|month|year)s?) ago\b|\bjust now\b|刚刚|\d+ ?(?:秒|分钟|分鐘|小时|小時|天|周|个月)前`,
  String.raw`(?:©|\bcopyright) ?(?:\d{4} ?[-–] ?)?\d{4}`,
  String.raw`(?:\b(?:token|nonce|csrf|session|(?:session|request|trace|ray|correlation)[ _-]?id)|令牌)\s*[:=：#]\s*[\w.+/=-]{6,}`,
  String.raw`\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{16,}\b|\b0\.\d{12,}`,
);
const IN_A_BYLINE = anyOf(String.raw`${LABEL}\s*${COUNT}(?! ?[a-z])`, String.raw`${COUNT}\s*${VISITS}`);
const MOMENTS = anyOf(MOMENT, String.raw`\b\d{10}(?:\d{3})?\b`);

const HOUR_MS = 3_600_000;
/** Time zones lie a quarter of an hour apart, and from 12 hours behind to 14 ahead. */
const ZONES = { stepSeconds: 900, slackSeconds: 90, hours: [-12, 0, 14] };

/** Whether a date or a time is that of the visit, in some zone. A round time is more likely an opening hour. */
function isNow(moment: string, fetchedAt: number): boolean {
  if (/^\d+$/.test(moment)) return Math.abs(Number(moment.padEnd(13, '0')) - fetchedAt) < HOUR_MS;
  const [, minutes, seconds] = /\d:(\d\d)(?::(\d\d))?/.exec(moment) ?? [];
  if (minutes) {
    if (Number(minutes) % 5 === 0 && !Number(seconds)) return false;
    const apart = Math.abs(((60 * Number(minutes) + Number(seconds ?? 30)) % 900) - ((fetchedAt / 1000) % 900));
    return Math.min(apart, ZONES.stepSeconds - apart) <= ZONES.slackSeconds;
  }
  const named = MONTHS.findIndex((month) => moment.toLowerCase().includes(month)) + 1;
  const parts = `${[...(moment.match(/\d+/g) ?? []).map(Number), ...(named ? [named] : [])].sort()}`;
  return ZONES.hours
    .map((hours) => new Date(fetchedAt + hours * HOUR_MS))
    .some((day) => `${[day.getUTCFullYear(), day.getUTCMonth() + 1, day.getUTCDate()].sort()}` === parts);
}

/** Whether all of a range lies in counters, clocks and tokens. */
export function isVolatile(text: string, range: Range, fetchedAt: number): boolean {
  if (range.to - range.from > REACH) return false;
  const lead = /[^\n]*$/.exec(text.slice(Math.max(range.from - REACH, 0), range.from))?.[0] ?? '';
  const own = textAt(text, range);
  const line = lead + own + (/^[^\n]*/.exec(text.slice(range.to, range.to + REACH))?.[0] ?? '');
  const spans = [
    ...line.matchAll(ANYWHERE),
    ...(BYLINE.test(line) ? line.matchAll(IN_A_BYLINE) : []),
    ...[...line.matchAll(MOMENTS)].filter(([moment]) => isNow(moment, fetchedAt)),
  ];
  const isCovered = (at: number) => spans.some(({ 0: span, index }) => at >= index && at < index + span.length);
  return [...own.matchAll(/\S/g)].every(({ index }) => isCovered(lead.length + index));
}

const PRICE = /[$€£¥￥]\s?\d|\d\s?(?:[元円€]|usd|eur|gbp|rmb)|\d[.,]\d\d(?![\d.,])/i;

/** A figure or a code that only asking again can tell from an edit. */
export function mayBeVolatile(text: string, range: Range): boolean {
  return /^\S{1,64}$/.test(textAt(text, range)) && !PRICE.test(text.slice(Math.max(range.from - 2, 0), range.to + 4));
}
