// Why a URL was not stored, in words made of its reason and what goes with that.
import { reasonName } from './codes.ts';
import { type Pair, say } from './index.ts';

const STATUSES: Record<number, Pair> = {
  400: ['a bad request', '请求有误'],
  401: ['it needs a password', '需要密码'],
  403: ['forbidden', '禁止访问'],
  404: ['not found', '页面不存在'],
  410: ['deleted', '页面已删除'],
  429: ['too many requests', '请求过于频繁'],
  500: ["the server's own error", '服务器内部错误'],
  502: ['a bad gateway', '网关错误'],
  503: ['unavailable', '服务不可用'],
  504: ['the gateway timed out', '网关超时'],
};

const BY_PATTERN: Record<string, Pair> = {
  excluded: ['Excluded by {patterns}', '被规则 {patterns} 排除'],
  removed: ['Kept out by {patterns}', '被规则 {patterns} 永久排除'],
  'not-included': ['Not included by {patterns}', '不符合包含规则 {patterns}'],
  'not-kept': ['Read only for its links, as it does not match {patterns}', '不符合 {patterns}，仅读取其链接'],
};

export interface Cause {
  reason: string | null;
  status?: number | null;
  patterns?: string[];
}

export function whyOf({ reason, status, patterns = [] }: Cause): string {
  if (!reason) return '';
  if (reason === 'http-status' && status) {
    const meaning = STATUSES[status];
    return meaning ? say([`HTTP ${status}: ${meaning[0]}`, `HTTP ${status}：${meaning[1]}`]) : `HTTP ${status}`;
  }
  const sentence = patterns.length > 0 && BY_PATTERN[reason];
  return sentence ? say(sentence, { patterns: patterns.join(', ') }) : reasonName(reason);
}
