// The record's codes in words: English, then Chinese.
import type {
  ChangeKind,
  LiveProgress,
  Outcome,
  PageKind,
  Reason,
  RendererName,
  WarningCode,
} from '../../src/http/types.ts';
import { type Pair, say } from './index.ts';

type Words<Code extends string> = Record<Code, Pair>;

const OUTCOMES: Words<Outcome> = {
  stored: ['Stored', '已保存'],
  pending: ['Pending', '待抓取'],
  failed: ['Failed', '失败'],
  redirect: ['Redirect', '重定向'],
  duplicate: ['Duplicate', '重复'],
  noindex: ['No index', '禁止索引'],
  blocked: ['Blocked', '被阻止'],
  skipped: ['Skipped', '已跳过'],
  gone: ['Gone', '已消失'],
};

const RENDERERS: Words<RendererName> = {
  none: ['No scripts', '不运行脚本'],
  light: ['Light engine', '轻量引擎'],
  browser: ['Browser', '浏览器'],
};

const STATES: Words<LiveProgress['state']> = {
  empty: ['No crawl yet', '尚未抓取'],
  running: ['Running', '抓取中'],
  stopping: ['Stopping', '正在停止'],
  paused: ['Paused', '已暂停'],
  stopped: ['Stopped', '已停止'],
  finished: ['Finished', '已完成'],
};

const CHANGES: Words<ChangeKind> = {
  changed: ['Changed', '已修改'],
  added: ['Added', '新增'],
  moved: ['Moved', '迁移'],
  gone: ['Gone', '已消失'],
};

const KINDS: Words<PageKind> = {
  article: ['Articles', '文章'],
  manual: ['Manuals', '手册'],
  thread: ['Threads', '讨论帖'],
  list: ['Lists', '列表页'],
  document: ['Documents', '文档'],
};

const REASONS: Words<Reason> = {
  robots: ['Forbidden by robots.txt', 'robots.txt 禁止'],
  'robots-unreachable': ['robots.txt could not be read', '无法读取 robots.txt'],
  'private-address': ['A private address', '内网地址'],
  'untrusted-host': ['An untrusted host', '不受信任的主机'],
  dns: ['No such host', '域名无法解析'],
  connection: ['No connection', '连接失败'],
  tls: ['A TLS failure', 'TLS 错误'],
  proxy: ['The proxy failed', '代理出错'],
  login: ['Needs a login', '需要登录'],
  wall: ['A bot check, consent form or notice', '被验证、同意或维护页面拦住'],
  timeout: ['Timed out', '超时'],
  'bad-response': ['A malformed answer', '响应格式错误'],
  'too-large': ['Too large', '内容过大'],
  'http-status': ['An HTTP error', 'HTTP 错误'],
  'soft-404': ['Says it does not exist', '页面自称不存在'],
  'redirect-loop': ['A redirect loop', '循环重定向'],
  'bad-redirect': ['A bad redirect', '无效的重定向'],
  damaged: ['Damaged', '文件损坏'],
  encrypted: ['Encrypted', '文件已加密'],
  plugin: ['A plug-in failed', '插件出错'],
  unreadable: ['Unreadable', '无法读取'],
  crashed: ['Brought down its workers', '导致工作节点崩溃'],
  'off-topic': ['Off topic', '偏离主题'],
  tunnel: ['Too far from the topic', '离主题太远'],
  scope: ['Out of scope', '超出范围'],
  excluded: ['Excluded', '已排除'],
  'not-included': ['Not included', '不在包含规则内'],
  type: ['An unwanted type', '类型不符'],
  depth: ['Too deep', '层级过深'],
  nofollow: ['Marked nofollow', '标有 nofollow'],
  'not-followed': ['Outside the followed region', '不在跟随区域内'],
  'not-kept': ['Read only for its links', '仅读取其链接'],
  removed: ['Removed', '已移除'],
  'link-dropped': ['Link dropped by a plug-in', '链接被插件丢弃'],
  'page-dropped': ['Page dropped by a plug-in', '页面被插件丢弃'],
  action: ['Might change the site', '可能会更改网站'],
  logout: ['Would log out', '会退出登录'],
  'host-limit': ["Over the host's limit", '超出主机页数上限'],
  trap: ['A trap', '爬虫陷阱'],
  'url-pattern': ['Others like it had nothing to store', '同类网址均无可保存的内容'],
  redirected: ['Redirected', '已重定向'],
  noindex: ['Asks not to be indexed', '要求不被索引'],
  duplicate: ['A copy of another page', '与其他页面重复'],
};

const WARNINGS: Words<WarningCode> = {
  'request-blocked': ['A request was blocked', '请求被阻止'],
  'request-failed': ['A request failed', '请求失败'],
  wall: ['Its data met a bot check or a notice', '数据请求被验证或维护页面拦住'],
  'script-error': ['A script threw an error', '脚本出错'],
  'script-timeout': ['Scripts ran out of time', '脚本超时'],
  'script-memory': ['Scripts ran out of memory', '脚本内存不足'],
  'sandbox-failed': ['The sandbox failed', '沙箱出错'],
  'browser-failed': ['The browser failed', '浏览器出错'],
  'wait-for': ['The awaited element never came', '等待的元素未出现'],
  'explore-limit': ['Not explored to the end', '未探索完'],
  form: ['The form is missing', '找不到表单'],
  field: ['A field found nothing', '字段无匹配'],
  limit: ['A limit was reached', '达到上限'],
  scanned: ['Scanned pages', '含扫描页'],
  garbled: ['Garbled text', '文字乱码'],
  damaged: ['Partly damaged', '部分损坏'],
  unread: ['Not read', '未能读取'],
};

/** A code with no words yet is shown as it is. */
const wording =
  (table: Partial<Words<string>>) =>
  (code: string): string =>
    table[code] ? say(table[code]) : code;

export const outcomeName = wording(OUTCOMES);
export const rendererName = wording(RENDERERS);
export const stateName = wording(STATES);
export const changeName = wording(CHANGES);
export const kindName = wording(KINDS);
export const reasonName = wording(REASONS);
export const warningName = wording(WARNINGS);

/** In the order in which they are shown. */
export const OUTCOME_CODES = Object.keys(OUTCOMES) as Outcome[];
export const CHANGE_CODES = Object.keys(CHANGES) as ChangeKind[];
export const KIND_CODES = Object.keys(KINDS) as PageKind[];
export const RENDERER_CODES = Object.keys(RENDERERS) as RendererName[];
