import type { ComponentChildren } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { t } from '../language/index.ts';
import { number } from '../lib/format.ts';
import { changed, go } from '../lib/router.ts';
import { Icon } from './icon.tsx';

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · nephila`;
  }, [title]);
}

export function Heading({
  title,
  about,
  children,
}: {
  title: string;
  about?: ComponentChildren;
  children?: ComponentChildren;
}) {
  useTitle(title);
  return (
    <header class="heading">
      <div>
        <h1>{title}</h1>
        {about && <div class="muted">{about}</div>}
      </div>
      {children && <div class="row">{children}</div>}
    </header>
  );
}

export const Card = ({
  title,
  aside,
  wide,
  children,
}: {
  title: string;
  aside?: ComponentChildren;
  wide?: boolean;
  children: ComponentChildren;
}) => (
  <section class={wide ? 'card wide' : 'card'}>
    <header>
      <h2>{title}</h2>
      {aside}
    </header>
    {children}
  </section>
);

/** `tone` is an outcome, a renderer, a crawl's state or a kind of change. */
export const Badge = ({ tone, children }: { tone: string; children: ComponentChildren }) => (
  <span class={`badge tone-${tone}`}>{children}</span>
);

export const MembersOnly = () => (
  <span class="tag">
    <Icon name="lock" />
    {t('Members only')}
  </span>
);

export type Choice = [value: string, label: string];

/** Links that set one parameter of the URL. The first is the default. */
export const Tabs = ({
  name,
  label,
  choices,
  value,
  look = 'tabs',
}: {
  name: string;
  label: string;
  choices: Choice[];
  value?: string;
  look?: 'tabs' | 'segments';
}) => (
  <nav class={look} aria-label={label} data-stay>
    {choices.map(([own, text], at) => (
      <a
        key={own}
        href={changed({ [name]: at > 0 && own })}
        aria-current={(value ?? choices[0]?.[0]) === own ? 'true' : undefined}
      >
        {text}
      </a>
    ))}
  </nav>
);

/** A list that sets one parameter of the URL. */
export const Picker = ({
  name,
  label,
  choices,
  value = '',
}: {
  name: string;
  label: string;
  choices: Choice[];
  value?: string;
}) => (
  <select aria-label={label} value={value} onChange={(event) => go(changed({ [name]: event.currentTarget.value }))}>
    {choices.map(([own, text]) => (
      <option key={own} value={own}>
        {text}
      </option>
    ))}
  </select>
);

const TYPING_PAUSE_MS = 250;

/** A box that sets one parameter of the URL as one types. */
export function TextFilter({ name, label, value = '' }: { name: string; label: string; value?: string }) {
  const timer = useRef(0);
  const input = useRef<HTMLInputElement | null>(null);
  useEffect(() => () => clearTimeout(timer.current), []);
  useEffect(() => {
    if (input.current && input.current.value.trim() !== value && !timer.current) input.current.value = value;
  }, [value]);
  function apply() {
    if (!timer.current) return;
    clearTimeout(timer.current);
    timer.current = 0;
    go(changed({ [name]: input.current?.value.trim() }), { replace: true });
  }
  function type() {
    clearTimeout(timer.current);
    timer.current = window.setTimeout(apply, TYPING_PAUSE_MS);
  }
  return <input ref={input} type="search" aria-label={label} placeholder={label} onInput={type} onBlur={apply} />;
}

/** A page past the end leads to the last one. While a list `isLoading`, its number of pages is another list's. */
export function Pager({ page, pages, isLoading }: { page: number; pages: number; isLoading: boolean }) {
  const isPastTheEnd = !isLoading && page > Math.max(pages, 1);
  useEffect(() => {
    if (isPastTheEnd) go(changed({ page: pages > 1 && pages }), { replace: true });
  }, [isPastTheEnd]);
  if (pages < 2) return null;
  const near = [1, page - 1, page, page + 1, pages].filter((each) => each >= 1 && each <= pages);
  const shown = [...new Set(near)].sort((a, b) => a - b);
  const to = (target: number) => changed({ page: target > 1 && target });
  return (
    <nav class="pager" aria-label={t('Pages of results')}>
      {page > 1 && (
        <a href={to(page - 1)} aria-label={t('Previous')}>
          <Icon name="back" />
        </a>
      )}
      {shown.flatMap((each, at) => [
        each - (shown[at - 1] ?? 0) > 1 && <span key={-each}>…</span>,
        <a key={each} href={to(each)} aria-current={each === page ? 'page' : undefined}>
          {number(each)}
        </a>,
      ])}
      {page < pages && (
        <a href={to(page + 1)} aria-label={t('Next')}>
          <Icon name="next" />
        </a>
      )}
    </nav>
  );
}

export const Table = ({
  heads,
  kind = '',
  hasLinks,
  children,
}: {
  heads: ComponentChildren[];
  kind?: string;
  hasLinks?: boolean;
  children: ComponentChildren;
}) => (
  // A table with no link in it can be scrolled by keyboard only if it takes the focus itself.
  <div class="scroller" tabIndex={hasLinks ? undefined : 0}>
    <table class={kind}>
      <thead>
        <tr>
          {heads.map((head, at) => (
            <th key={at} scope="col">
              {head}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  </div>
);
