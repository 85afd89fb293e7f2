import { useEffect, useRef, useState } from 'preact/hooks';
import { t } from '../language/index.ts';
import { get, withQuery } from '../lib/api.ts';
import { Icon } from '../parts/icon.tsx';

const TYPING_PAUSE_MS = 90;

function useCompletions(text: string | undefined): string[] {
  const [completions, setCompletions] = useState<string[]>([]);
  useEffect(() => {
    if (!text?.trim()) return setCompletions([]);
    const controller = new AbortController();
    const ask = () =>
      get<{ completions: string[] }>(withQuery('complete', { q: text }), controller.signal).then(
        (found) => setCompletions(found.completions.filter((each) => each !== text)),
        // The search itself will say what is wrong.
        () => {},
      );
    const timer = setTimeout(ask, TYPING_PAUSE_MS);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [text]);
  return text === undefined ? [] : completions;
}

export function SearchBox({ query, onSearch }: { query: string; onSearch(query: string): void }) {
  const [text, setText] = useState(query);
  const [isOpen, setOpen] = useState(false);
  const [active, setActive] = useState(-1);
  const input = useRef<HTMLInputElement | null>(null);
  const completions = useCompletions(isOpen ? text : undefined);

  useEffect(() => {
    setText(query);
    // The view may come late, when the keyboard is already on its way through the menu.
    if (!query && !document.activeElement?.matches('.bar :not([aria-current], .brand)')) input.current?.focus();
  }, [query]);

  useEffect(() => {
    const focusOnSlash = (event: KeyboardEvent) => {
      if (event.key !== '/' || (event.target as Element).closest('input, textarea, select')) return;
      event.preventDefault();
      input.current?.select();
    };
    addEventListener('keydown', focusOnSlash);
    return () => removeEventListener('keydown', focusOnSlash);
  }, []);

  function edit(value: string, opens: boolean) {
    setText(value);
    setOpen(opens);
    setActive(-1);
  }

  function search(event: Event, value: string) {
    event.preventDefault();
    edit(value, false);
    onSearch(value.trim());
  }

  function onKey(event: KeyboardEvent) {
    // While Chinese is being typed, the arrows belong to the input method.
    if (event.isComposing || completions.length === 0 || !/^(Arrow(Up|Down)|Escape)$/.test(event.key)) return;
    event.preventDefault();
    const places = completions.length + 1;
    if (event.key === 'Escape') edit(text, false);
    else setActive(((active + 1 + places + (event.key === 'ArrowDown' ? 1 : -1)) % places) - 1);
  }

  return (
    <search>
      <form class="search-box" onSubmit={(event) => search(event, completions[active] ?? text)}>
        <Icon name="search" />
        <input
          ref={input}
          enterkeyhint="search"
          role="combobox"
          value={text}
          maxLength={1000}
          autocomplete="off"
          spellcheck={false}
          aria-label={t('Search')}
          placeholder={t('Search the pages')}
          aria-autocomplete="list"
          aria-controls="completions"
          aria-expanded={completions.length > 0}
          aria-activedescendant={active >= 0 ? `completion-${active}` : undefined}
          onInput={(event) => edit(event.currentTarget.value, true)}
          onKeyDown={onKey}
          onBlur={() => setOpen(false)}
        />
        <button type="submit" class="button primary">
          {t('Search')}
        </button>
        <div id="completions" role="listbox" aria-label={t('Completions')} hidden={completions.length === 0}>
          {completions.map((completion, at) => (
            <div
              key={completion}
              id={`completion-${at}`}
              role="option"
              tabIndex={-1}
              aria-selected={at === active}
              onMouseDown={(event) => search(event, completion)}
            >
              {completion}
            </div>
          ))}
        </div>
      </form>
    </search>
  );
}
