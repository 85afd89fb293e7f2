// The crawl's options in Chinese: a label, then help. Their English comes from the schema.
import type { OptionField } from '../../src/http/types.ts';
import { capitalised } from '../lib/format.ts';
import { preferences } from '../lib/preferences.ts';

const GROUPS: Record<string, string> = {
  Start: '起点',
  Scope: '范围',
  Limits: '限制',
  Order: '顺序',
  Scripts: '脚本',
  Pace: '节奏',
  Identity: '身份',
  Guards: '防护',
  Content: '内容',
  Focus: '主题',
  Freshness: '更新',
};

const WORDS: Record<string, [label: string, help?: string]> = {
  seedsFrom: ['起点来源', '以此页面的站外链接为起点，如网址目录或搜索结果页'],
  scope: ['范围', '离起始地址多远'],
  domains: ['域名后缀', '只抓取这些后缀下的主机，如 .cn；范围随之变为“不限”'],
  networks: ['网段', '只抓取这些 IP 段内的主机；范围随之变为“不限”'],
  include: ['包含', '只抓取匹配其中任一模式的地址'],
  exclude: ['排除', '不抓取匹配其中任一模式的地址'],
  keep: ['只保存', '只保存匹配这些模式的页面，其余页面仅读取链接'],
  keepOut: ['永不抓取', '匹配的网址一律不抓取，起始网址也不例外；移除页面时会加入这里'],
  follow: ['跟随区域', '只跟随页面此区域内的链接，如 css:.results'],
  types: ['类型', '保存哪些内容：html、document、image、audio、video'],
  depth: ['深度', '距起始地址最多几层链接'],
  maxPages: ['页数上限', '保存到这么多页后停止'],
  maxPagesPerHost: ['每主机页数上限', '从一个主机最多保存多少页'],
  maxRequests: ['请求数上限', '本次运行发出这么多请求后停止'],
  maxTime: ['时长上限', '本次运行这么久后停止，如 30m'],
  maxSize: ['大小上限', '可接受的最大响应（解压后）'],
  strategy: ['策略', '先抓取哪些链接'],
  render: ['渲染', '是否运行页面脚本，以及在哪里运行'],
  explore: ['不点击、不选择、不滚动'],
  warmPages: ['单页应用的每个路由都重新加载'],
  maxActions: ['操作数上限', '每页最多点击、选择和滚动多少次'],
  thirdParty: ['不让脚本加载其他域名的内容'],
  waitFor: ['等待元素', '此 CSS 选择器匹配后，页面才算加载完'],
  scriptTimeout: ['脚本时限', '一个页面的脚本可运行多久，不计等待时间'],
  concurrency: ['并发数', '同时处理的页面数'],
  perHost: ['每主机并发数', '对一个主机同时发出的请求数（默认 2，本机为 8）'],
  delay: ['间隔', '对同一主机两次请求之间的停顿（默认随响应时间调整，本机不停顿）'],
  hours: ['时段', '只在本地时间的这个时段抓取，如 22:00-06:00'],
  maxPause: ['最长等待', '主机宕机时等待多久（默认 15m，本机为 20s）'],
  timeout: ['请求时限', '一个请求到最后一个字节可用多久'],
  retries: ['重试次数', '遇到暂时性失败后再试几次'],
  userAgent: ['用户代理', 'User-Agent 请求头，脚本看到的也是它'],
  contact: ['联系邮箱', 'From 请求头，方便网站联系你'],
  locale: ['语言', 'Accept-Language 请求头，脚本看到的也是它'],
  header: ['请求头', '发给起始地址所在主机的请求头，如令牌'],
  auth: ['账号', '用于 Basic、Digest 认证或 FTP 的账号'],
  authHost: ['可信主机', '也可以接收密钥的其他主机，如单点登录的主机'],
  checkPublic: ['不带登录再请求一次每个页面，正文相同则按公开页面保存'],
  proxy: ['代理', 'HTTP、HTTPS 或 SOCKS5 代理；多个代理轮流使用'],
  ignoreRobots: ['无视 robots.txt、robots 元标签和 X-Robots-Tag'],
  ignoreRobotsFor: ['无视 robots 的范围', '只对匹配的主机或地址无视 robots 规则'],
  ignoreNoindex: ['也保存要求不被索引的页面'],
  sitemaps: ['不读取站点地图'],
  keepDuplicates: ['也保存重复的页面'],
  ignoreTraps: ['不把任何地址当作陷阱，并保存软 404 页面'],
  allowAction: ['允许的操作地址', '即使可能更改网站，也抓取匹配的地址'],
  ignoreTrapsFor: ['无视陷阱的范围', '只对匹配的主机或地址不做陷阱判断'],
  ignoreWalls: ['照常保存人机验证、同意、登录和维护页面，并立即接受整站的变化'],
  insecure: ['接受任何 TLS 证书'],
  allowPrivate: ['允许访问起始地址之外的内网和本机地址'],
  publicOnly: ['连起始地址也不允许是内网地址，适用于他人提供的起始地址'],
  ignoreUrlPatterns: ['即使同类网址都是禁止索引或重复的页面，也全部抓取'],
  field: [
    '字段',
    '取自 css:选择器[@属性]、between:起...止 或 json:路径；可接 | number、| date 或 | regex:模式；名称[] 取全部匹配',
  ],
  rowKey: ['行的键', '此字段值相同的行视为同一行'],
  rows: ['行', '在每个匹配的元素中读取字段，各成一行'],
  main: ['正文位置', '正文所在的元素（默认逐页自动判断）'],
  remove: ['剔除', '从正文中去掉这些元素'],
  archive: ['同时保存每个页面所需的样式表、字体、图片、脚本和数据'],
  bodies: ['正文存储桶', '把响应正文存入此存储桶，如 s3://BUCKET/PREFIX；连接方式见 AWS_* 变量'],
  comments: ['在正文中保留读者评论'],
  deferIndex: ['到第一次搜索时再建立索引'],
  topic: ['主题', '要找什么：关键词，如“茶^2 乌龙”'],
  example: ['示例页面', '与想要的内容相似的页面'],
  learnFromFields: ['字段或行规则能提取到数据的页面视为有用'],
  minRelevance: ['最低相关度', '不保存相关度更低的页面，但仍跟随其链接'],
  refresh: ['重新访问已保存的每个页面'],
  every: ['最长间隔', '一个页面最多隔多久必须再访问一次'],
  keepVersions: ['保留版本数', '每个页面保留多少个旧版本'],
  webhook: ['Webhook', '把变化以 JSON 发送到这个地址'],
  tunnel: ['穿越步数', '最多连续经过多少个偏离主题的页面'],
};

const CHOICES: Record<string, string> = {
  prefix: '所在目录',
  host: '主机',
  domain: '域名',
  any: '不限',
  bfs: '广度优先',
  dfs: '深度优先',
  best: '最佳优先',
  auto: '自动',
  never: '不运行',
  light: '轻量引擎',
  browser: '浏览器',
};

/** What a value should have looked like, by the placeholder of its kind. */
const SHAPES: Record<string, string> = {
  DURATION: '请填写带单位的时长，如 400ms、2s 或 7d。',
  SIZE: '请填写大小，如 500KB 或 10MB，最多 500MB。',
  SUFFIX: '请填写域名后缀，如 .cn 或 example.org。',
  CIDR: '请填写 IP 段，如 203.0.113.0/24。',
  'FROM-TO': '请填写起止时间，如 22:00-06:00。',
  TAG: '请填写语言标签，如 zh-CN。',
  EMAIL: '请填写邮箱地址。',
  'USER:PASSWORD': '请填写用户名和密码，中间用冒号分隔。',
  '"NAME: VALUE"': '请每行填写一个请求头，如 Cookie: session=1。',
  'NAME=SOURCE': '请写成“名称=来源”，如 price=css:.price，名称不能重复。',
  SOURCE: '请填写来源，如 css:h1。',
};

const inChinese = <Words>(table: Record<string, Words>, key: string) =>
  preferences.language === 'zh' ? table[key] : undefined;

export const groupName = (group: string): string => inChinese(GROUPS, group) ?? group;
export const choiceName = (choice: string): string => inChinese(CHOICES, choice) ?? choice;
export const shapeOf = ({ placeholder }: OptionField): string | undefined => inChinese(SHAPES, placeholder);

export const optionName = (name: string): string =>
  inChinese(WORDS, name)?.[0] ?? capitalised(name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));

/** A switch is labelled by what it does, and has no help besides. */
export const optionWords = ({ name, help, control }: OptionField): [label: string, help?: string] =>
  inChinese(WORDS, name) ?? (control === 'switch' ? [capitalised(help)] : [optionName(name), capitalised(help)]);
