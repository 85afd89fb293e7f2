const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];

/** Chinese has two endings for a language's name, as in 英语 and 英文. */
const plain = (name = '') => name.toLowerCase().replace(/文$/, '语');

/** The tag of a language that is given by its tag, or by its name in English, in Chinese or in itself. */
export function languageTag(typed: string): string | undefined {
  if (/^[a-z]{2}([-_]\w+)*$/i.test(typed)) return typed.toLowerCase().replaceAll('_', '-');
  const namesIn = (locale: string) => new Intl.DisplayNames(locale, { type: 'language', fallback: 'none' });
  const [english, chinese] = [namesIn('en'), namesIn('zh')];
  const tags = LETTERS.flatMap((first) => LETTERS.map((second) => first + second)).filter((tag) => english.of(tag));
  const wanted = plain(typed === '汉语' ? '中文' : typed);
  const tag = tags.find((own) => [english, chinese, namesIn(own)].some((names) => plain(names.of(own)) === wanted));
  return tag ? Intl.getCanonicalLocales(tag)[0] : /^[a-z]{3}$/.exec(typed)?.[0];
}
