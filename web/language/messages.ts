// The server's errors and notices in the console's words. Its own speak of the command line.
import type { Trouble } from '../lib/api.ts';
import { capitalised, readable } from '../lib/format.ts';
import { preferences } from '../lib/preferences.ts';
import { type Pair, say } from './index.ts';
import { whyOf } from './reasons.ts';

/** Each stands for many messages, so the server's own line says more. */
const KINDS = {
  usage: '输入有误。',
  unreachable: '无法访问起始页面。',
  login: '登录失败，或登录状态已过期。',
  'no-browser': '找不到或无法启动浏览器。',
  'write-failed': '无法写入导出文件。',
  'cannot-listen': '无法监听端口。',
  forbidden: '服务器拒绝了这个请求。',
  internal: '出错了，原因见服务器日志。',
  notice: '抓取时有一条提示。',
};

// biome-ignore format: a message reads best as its two languages, one above the other
const MESSAGES: Record<Exclude<Trouble['code'], keyof typeof KINDS>, Pair> = {
  'no-answer': ['The server does not answer. Is it still running?',
    '服务器没有响应。它还在运行吗？'],
  token: ["That is not the server's token.",
    '令牌不正确。'],
  'not-found': ['The store has no such thing.',
    '没有找到所请求的内容。'],
  'too-large': ['That is too long to send.',
    '内容太长，无法发送。'],
  busy: ['The server is busy. Try again in a moment.',
    '服务器正忙，请稍后再试。'],
  'store-busy': ['That cannot be done now, since this crawl has just ended or is at work, here or in another process.',
    '现在无法操作：这个抓取任务刚刚结束，或正在本服务器或其他进程中运行。'],
  'store-failed': ["The store cannot be read or written. The server's log says why.",
    '无法读写存储，原因见服务器日志。'],
  'no-rows': ['No row was read from these pages.',
    '没有从这些页面提取到任何行。'],

  'not-an-address': ['That is not a web address. Write it like https://example.org/docs/',
    '这不是有效的网址。请写成 https://example.org/docs/ 的形式。'],
  'not-a-count': ['Give a whole number from {least} to {most}.',
    '请填写 {least} 到 {most} 之间的整数。'],
  'not-a-selector': ['“{selector}” is not a CSS selector.',
    '“{selector}”不是有效的 CSS 选择器。'],
  'not-a-name': ['A name has 1 to 48 of the letters a to z, digits, - and _.',
    '名称由 1 到 48 个英文字母、数字、- 或 _ 组成。'],
  'no-such-crawl': ['There is no crawl named “{name}”.',
    '没有名为“{name}”的抓取任务。'],
  'name-taken': ['Another crawl has that name.',
    '已有同名的抓取任务。'],
  'no-seed': ['Give an address to start from.',
    '请填写起始地址。'],
  'seed-failed': ['{url} could not be fetched. {why}.',
    '无法抓取 {url}。{why}。'],
  'page-unreachable': ['{url} could not be read.',
    '无法读取 {url}。'],
  'private-seed': ['{host} is a private address, which this server does not crawl.',
    '{host} 是内网地址，本服务器不允许抓取。'],
  'unknown-host': ['The server cannot find {host}.',
    '服务器无法解析 {host}。'],
  'seed-with-password': ['An address with a password can be added only while the crawl is stopped.',
    '带密码的网址只能在抓取停止时添加。'],
  'secret-needed': ['This crawl had a password or another secret. A store keeps none, so enter it again.',
    '这个抓取任务用过密码或其他密钥。它们不会被保存，请重新输入。'],
  'secret-for-other-host': ["This crawl's password, header or cookies would be sent to {host} too. Start a new crawl for it.",
    '这个任务的密码、请求头或 Cookie 也会被发给 {host}。请为它新建一个抓取任务。'],
  'untrusted-options': ['These options were not given on this machine: {options}. Give them again if you trust them.',
    '这些选项不是在本机设置的：{options}。如果信任它们，请重新设置。'],
  'local-option': ['That names a file on the server, which only the command line may do.',
    '这个值指向服务器上的文件，只能在命令行中设置。'],
  'needs-topic': ['A least relevance needs a topic or an example.',
    '设置最低相关度时，需要同时给出主题或示例页面。'],
  'not-stored': ['That is not a stored page.',
    '这不是已保存的页面。'],
  'no-words': ['A mark is for the words of a query, and this one has only filters.',
    '标记针对的是查询中的字词，而这个查询只有筛选条件。'],
  'no-markup': ['This is no web page, or it is too large to show.',
    '这不是网页，或者它太大而无法显示。'],

  'needs-browser': ['Some pages may need a browser, and none could be started. They are stored as they came out without one.',
    '有些页面可能需要浏览器，但浏览器无法启动，因此按现有内容保存。'],
  unconfined: ['Scripts run without bubblewrap. For hostile sites, install it or use a container.',
    '脚本在没有 bubblewrap 隔离的环境中运行。抓取不可信的网站时，请安装它或使用容器。'],
  'excludes-stored': ['{glob} excludes {n} page that is stored already. Start again to drop it.|{glob} excludes {n} pages that are stored already. Start again to drop them.',
    '排除规则 {glob} 涵盖 {n} 个已保存的页面。重新开始抓取即可去掉它们。'],
  reread: ['{n} stored page was read again, under the new rules.|{n} stored pages were read again, under the new rules.',
    '已按新规则重新读取 {n} 个页面。'],
  'reread-failed': ['{url} failed under the new rules.',
    '无法按新规则读取 {url}。'],
  upgrading: ['The stored pages are read once more, since an earlier version stored them.',
    '这些页面由旧版本保存，正在重新读取一遍。'],
  'waiting-hours': ['Waiting for the hours {hours}.',
    '正在等待抓取时段 {hours}。'],
  'topic-stays': ['This topic crawl stays on {host}. With the scope “any” it would follow links to other sites.',
    '本次主题抓取只在 {host} 内进行。把范围设为“不限”即可跟随站外链接。'],
  kept: ['{url} could not be read, and is kept as it was.',
    '无法读取 {url}，已保持原样。'],
  'rate-limited': ['{host} answers {status}, so the crawl slows down.',
    '{host} 返回 {status}，已放慢抓取。'],
  'host-paused': ['Pausing {host} until it answers again.',
    '{host} 没有响应，暂停到它恢复为止。'],
  'host-back': ['Going on with {host}.',
    '{host} 已恢复，继续抓取。'],
  'host-left': ['{host} is left for the next run.',
    '{host} 留待下次运行时再抓取。'],
  'bucket-away': ['The bucket {bucket} is out of reach; waiting for it.',
    '无法连接存储桶 {bucket}，正在等待。'],
  'bucket-back': ['The bucket {bucket} is back.',
    '存储桶 {bucket} 已恢复。'],
  'webhook-failed': ['The webhook did not take the changes, and will get them after the next refresh.',
    'Webhook 没有接收这些变化，下次检查后会重新发送。'],
};

const OPEN_COUNT: Pair = ['Give a whole number of {least} or more.', '请填写不小于 {least} 的整数。'];

/** `original` is the server's own line, where the words say less than it does. */
export function wordsFor({ code, text, values = {} }: Trouble): { words: string; original?: string } {
  if (!(code in MESSAGES)) {
    const kind = KINDS[code as keyof typeof KINDS] ?? KINDS.internal;
    return preferences.language === 'zh' ? { words: kind, original: text } : { words: capitalised(text) };
  }
  const { url, reason, status, pages, most } = values;
  const pair = code === 'not-a-count' && most === null ? OPEN_COUNT : MESSAGES[code as keyof typeof MESSAGES];
  const why = whyOf({ reason: reason ? String(reason) : null, status: Number(status) });
  return { words: say(pair, { ...values, n: pages, url: url && readable(String(url)), why }) };
}
