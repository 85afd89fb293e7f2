// A search form that shows its best hits as one types. Where it cannot ask the server, it still leads to the search page.
import type { Hit } from '../../src/http/types.ts';
import { cutAt } from '../search/highlights.ts';
import { find } from './find.ts';
import { backgroundOf, place, styleSheet } from './look.ts';

const TYPING_PAUSE_MS = 120;

const WORDS = {
  en: { search: 'Search', results: 'Results', none: 'No page matches', all: 'See all results' },
  zh: { search: '搜索', results: '搜索结果', none: '没有匹配的页面', all: '查看全部结果' },
};

function element<Name extends keyof HTMLElementTagNameMap>(
  name: Name,
  attributes: Record<string, string>,
  ...children: (Node | string)[]
) {
  const made = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  made.append(...children);
  return made;
}

const highlighted = (text: string, spans: number[][]) =>
  cutAt(text, spans).map((piece, at) => (at % 2 === 1 ? element('mark', {}, piece) : piece));

const option = (href: string, ...children: (Node | string)[]) =>
  element('a', { href: /^(https?|ftp):/.test(href) ? href : '', role: 'option', tabindex: '-1' }, ...children);

const optionFor = ({ url, title, section, snippet, highlights }: Hit) =>
  option(
    section?.url ?? url,
    element('b', {}, ...highlighted(title || url, highlights.title)),
    section ? ` › ${section.heading}` : '',
    element('small', {}, ...highlighted(snippet, highlights.snippet)),
  );

export function addBox(holder: HTMLElement, server: URL, settings: Record<string, string | undefined>): void {
  const lang = /^zh/i.test(settings.lang ?? holder.closest('[lang]')?.getAttribute('lang') ?? '') ? 'zh' : 'en';
  const words = WORDS[lang];
  const carried = { ...(lang === 'zh' && { lang }), ...(settings.name && { name: settings.name }) };
  const input = element('input', {
    type: 'search',
    name: 'q',
    required: '',
    autocomplete: 'off',
    placeholder: settings.placeholder ?? '',
    role: 'combobox',
    'aria-label': words.search,
    'aria-autocomplete': 'list',
    'aria-controls': 'hits',
    'aria-expanded': 'false',
  });
  const form = element(
    'form',
    { action: server.href, 'accept-charset': 'utf-8', role: 'search' },
    input,
    element('button', {}, words.search),
    ...Object.entries(carried).map(([name, value]) => element('input', { type: 'hidden', name, value })),
  );
  const list = element('div', { id: 'hits', role: 'listbox', 'aria-label': words.results });
  const [note, status] = [element('p', {}), element('span', { class: 'unseen', role: 'status' })];
  // A popover lies above all else, and no header that hides its overflow cuts it off.
  const panel = element('div', { class: 'panel', popover: 'manual', hidden: '' }, list, note);
  const root = holder.attachShadow({ mode: 'open' });
  root.adoptedStyleSheets = [styleSheet()];
  root.append(form, panel, status);

  let [options, active] = [[] as HTMLAnchorElement[], -1];
  let asking: AbortController | undefined;

  function select(at: number): void {
    active = at;
    for (const [own, each] of options.entries()) each.setAttribute('aria-selected', String(own === at));
    if (at < 0) input.removeAttribute('aria-activedescendant');
    else input.setAttribute('aria-activedescendant', `hit-${at}`);
    options[at]?.scrollIntoView({ block: 'nearest' });
  }

  function show(isOpen: boolean): void {
    panel.hidden = !isOpen;
    panel.togglePopover?.(isOpen);
    input.setAttribute('aria-expanded', String(isOpen && options.length > 0));
    select(-1);
    if (isOpen) {
      panel.style.background = backgroundOf(holder);
      place(panel, form);
    } else asking?.abort();
  }

  async function search(): Promise<void> {
    asking?.abort();
    if (!input.value.trim()) return show(false);
    asking = new AbortController();
    const { signal } = asking;
    select(-1);
    await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
    const found = await find(server, input.value, settings.name, signal).catch(() => undefined);
    if (signal.aborted) return;
    if (!found) return show(false);
    const { hits, total, q } = found;
    const all = option(`${server.href}?${new URLSearchParams({ q, ...carried })}`, `${words.all} (${total})`);
    options = [...hits.map(optionFor), ...(total > hits.length ? [all] : [])];
    for (const [at, each] of options.entries()) each.id = `hit-${at}`;
    list.replaceChildren(...options);
    list.hidden = total === 0;
    note.textContent = total === 0 ? words.none : '';
    status.textContent = total === 0 ? words.none : `${words.results}: ${total}`;
    show(true);
  }

  function onKey(event: KeyboardEvent): void {
    // The page sees no field here, only the holder, and would take letters for its own shortcuts.
    if (event.key.length === 1 && !event.ctrlKey && !event.metaKey) event.stopPropagation();
    // While Chinese is being typed, the keys belong to the input method.
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const places = options.length + 1;
    if (step && panel.hidden) void search();
    else if (step) select(((active + 1 + places + step) % places) - 1);
    else if (event.key === 'Escape' && !panel.hidden) show(false);
    else if (event.key === 'Enter' && active >= 0) options[active]?.click();
    else return;
    event.preventDefault();
  }

  input.addEventListener('input', search);
  input.addEventListener('click', search);
  input.addEventListener('keydown', onKey);
  input.addEventListener('blur', () => show(false));
  // The field keeps the focus. A hit on this very page only scrolls it, so the panel must close by itself.
  panel.addEventListener('mousedown', (event) => event.preventDefault());
  list.addEventListener('click', () => show(false));
  for (const event of ['scroll', 'resize']) addEventListener(event, () => panel.hidden || place(panel, form), true);
}
