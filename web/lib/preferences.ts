export interface Preferences {
  language: 'en' | 'zh';
  theme: 'light' | 'dark';
}

export const PREFERENCES_CHANGED = 'nephila-preferences';

const darkness = matchMedia('(prefers-color-scheme: dark)');
const chosen: Record<string, string> = {};

/** A browser may forbid storage, and a choice then lasts as long as the page. */
function withStorage<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** A link's `lang` lasts for the tab. It stands in for the browser's language, and never for the user's own choice. */
const linked =
  new URLSearchParams(location.search).get('lang') ?? withStorage(() => sessionStorage.getItem('nephila-lang'));
if (linked) withStorage(() => sessionStorage.setItem('nephila-lang', linked));

function read(): Preferences {
  const choice = (name: string) => chosen[name] ?? withStorage(() => localStorage.getItem(`nephila-${name}`));
  const language = (choice('language') ?? linked ?? navigator.language).startsWith('zh') ? 'zh' : 'en';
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
  withStorage(() => localStorage.setItem(`nephila-${name}`, value));
  update();
}
