// Words that a query neither needs nor scores, unless it has no others. They are indexed, and count in a phrase.
const ENGLISH = `a about also am an and any anyone are as at be been being but by can could did do does for from had has
  have he her his how i if in into is it its me must my of on or our shall she should so some such than that the their
  them then there these they this those to was we were what when where whether which who whom whose why will with would
  you your`;

const CHINESE = `的 了 是 在 和 与 及 或 吗 呢 吧 啊 着 过 被 把 有 为 于 之 其 都 也 又 这 那 请问 谁 哪 几 何 啥 什么
  什么样 为什么 为何 怎么 怎样 怎么样 如何 哪个 哪些 哪里 哪儿 哪一 哪种 哪年 多少 是否`;

const STOP_WORDS = new Set(`${ENGLISH} ${CHINESE}`.split(/\s+/));

export const isStopWord = (word: string): boolean => STOP_WORDS.has(word);
