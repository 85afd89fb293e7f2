const SAMPLE_LENGTH = 2000;

/** Scripts that nearly always mean one language. Japanese goes first, since it is written with Han too. */
const SCRIPTS: [language: string, letters: RegExp, leastShare: number][] = [
  ['ja', /[\u3040-\u30ff]/g, 0.1],
  ['ko', /[\uac00-\ud7af]/g, 0.3],
  ['zh', /[\u4e00-\u9fff]/g, 0.3],
  ['th', /[\u0e00-\u0e7f]/g, 0.5],
  ['el', /[\u0370-\u03ff]/g, 0.5],
  ['he', /[\u05d0-\u05ea]/g, 0.5],
];
const ENGLISH_WORDS = /\b(?:the|and|of|that|with|this|you|are|from|which)\b/gi;

function tagOf(declared: string | undefined): string | undefined {
  if (!declared) return undefined;
  try {
    const [tag] = Intl.getCanonicalLocales(declared.split(',')[0]?.trim().replaceAll('_', '-'));
    return tag && /^[a-z]{2,3}(-|$)/.test(tag) && tag !== 'und' ? tag : undefined;
  } catch {
    return undefined;
  }
}

/** Whether there is more than one of its commonest words to a hundred letters. */
function readsAsEnglish(sample: string, letters: number): boolean {
  ENGLISH_WORDS.lastIndex = 0;
  for (let count = 1; ENGLISH_WORDS.test(sample); count++) if (count > Math.max(1, letters / 100)) return true;
  return false;
}

/** A BCP 47 tag. Many a Chinese page keeps its theme's `lang="en"`, so the script overrules a claim of English. */
export function languageOf(declared: (string | undefined)[], text: string): string | undefined {
  const tag = declared.map(tagOf).find(Boolean);
  if (tag && !/^en\b/.test(tag)) return tag;
  const sample = text.slice(0, SAMPLE_LENGTH);
  const isAllLatin = !/[\u0370-\u1fff\u3040-\ud7af]/.test(sample);
  if (isAllLatin && (tag || readsAsEnglish(sample, sample.length))) return tag ?? 'en';
  const count = (pattern: RegExp) => sample.match(pattern)?.length ?? 0;
  const letters = sample.replace(/[\s\d]+/g, '').length;
  const byScript = isAllLatin
    ? undefined
    : SCRIPTS.find(([, script, leastShare]) => count(script) > leastShare * letters)?.[0];
  return byScript ?? tag ?? (readsAsEnglish(sample, letters) ? 'en' : undefined);
}
