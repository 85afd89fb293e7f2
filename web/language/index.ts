import { number } from '../lib/format.ts';
import { preferences } from '../lib/preferences.ts';
import { CHINESE } from './chinese.ts';

export type Phrase = keyof typeof CHINESE;

/** English is its own key, so a phrase without its Chinese does not compile. `one|many` is chosen by `n`. */
export function t(phrase: Phrase, values: Record<string, string | number> = {}): string {
  const [one = '', many = one] = (preferences.language === 'zh' ? CHINESE[phrase] : phrase).split('|');
  return (values.n === 1 ? one : many).replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = values[name] ?? '';
    return typeof value === 'number' ? number(value) : value;
  });
}
