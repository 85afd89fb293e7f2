import { number } from '../lib/format.ts';
import { preferences } from '../lib/preferences.ts';
import { CHINESE } from './chinese.ts';

export type Phrase = keyof typeof CHINESE;

export type Values = Record<string, string | number | null | undefined>;

/** English, then Chinese. */
export type Pair = [english: string, chinese: string];

/** `one|many` is chosen by `n`. */
export function say([english, chinese]: Pair, values: Values = {}): string {
  const [one = '', many = one] = (preferences.language === 'zh' ? chinese : english).split('|');
  return (values.n === 1 ? one : many).replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = values[name] ?? '';
    return typeof value === 'number' ? number(value) : value;
  });
}

/** English is its own key, so a phrase without its Chinese does not compile. */
export const t = (phrase: Phrase, values?: Values): string => say([phrase, CHINESE[phrase]], values);
