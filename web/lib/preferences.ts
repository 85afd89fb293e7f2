export interface Preferences {
  language: 'en' | 'zh';
  theme: 'light' | 'dark';
}

export const PREFERENCES_CHANGED = 'nephila-preferences';

const darkness = matchMedia('(prefers-color-scheme: dark)');
const chosen: Record<string, string | null> = { language: new URLSearchParams(location.search).get('lang') };

/** A browser may forbid storage, and a choice then lasts as long as the page. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

function read(): Preferences {
  const choice = (name: string) => chosen[name] ?? withStorage((storage) => storage.getItem(`nephila-${name}`));
  const language = (choice('language') ?? navigator.language).startsWith('zh') ? 'zh' : 'en';
  const theme = (choice('theme') ?? (darkness.matches && 'dark')) === 'dark' ? 'dark' : 'light';
  document.documentElement.lang = language === 'zh' ? 'zh-CN' : 'en';
  document.documentElement.dataset.theme = theme;
  return { language, theme };
}

export const preferences = read();

function update(): void {
  Object.assign(preferences, read());
  dispatchEvent(new Event(PREFERENCES_CHANGED));
}

darkness.addEventListener('change', update);

export function prefer<Name extends keyof Preferences>(name: Name, value: Preferences[Name]): void {
  chosen[name] = value;
  withStorage((storage) => storage.setItem(`nephila-${name}`, value));
  update();
}
