// A mark moves its hit, perhaps to another page of the results, so a note stays behind by which to take it back.
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Hit } from '../../src/http/types.ts';
import { t } from '../language/index.ts';
import { send } from '../lib/api.ts';
import { nameOf } from '../lib/format.ts';
import { useAction } from '../lib/loading.ts';
import { Problem } from '../parts/states.tsx';

interface Marked {
  hit: Hit;
  useful: boolean | null;
  pressed: Element | null;
}

/** `search` is what a mark is for, and the note lasts for one `visit`. */
export function useMarking(search: { query: string; like?: string }, visit: number, reload: () => Promise<void>) {
  const [marked, setMarked] = useState<Marked>();
  useEffect(() => setMarked(undefined), [visit]);
  async function mark(hit: Hit, useful: boolean | null) {
    const pressed = document.activeElement;
    await send('marks', { ...search, name: hit.crawl, url: hit.url, useful });
    await reload();
    setMarked({ hit, useful, pressed });
  }
  return { marked, mark };
}

export function MarkNote({ marked, mark }: ReturnType<typeof useMarking>) {
  const note = useRef<HTMLDivElement | null>(null);
  const { error, run } = useAction();
  // An element that is moved or removed loses the focus.
  useEffect(() => {
    const target = marked?.pressed?.isConnected
      ? marked.pressed
      : (note.current?.querySelector('button') ?? note.current);
    if (marked && document.activeElement === document.body) (target as HTMLElement).focus({ preventScroll: true });
  }, [marked]);
  const { hit, useful = null } = marked ?? {};
  return (
    <div ref={note} class="mark-note" role="status" tabIndex={-1}>
      {hit && useful !== null && (
        <div class="notice">
          <span>
            {t(
              useful
                ? '“{page}” is marked as useful for this search.'
                : '“{page}” is marked as not useful for this search.',
              { page: nameOf(hit) },
            )}
          </span>
          <button
            type="button"
            class="button"
            onClick={() => run(() => mark(hit, hit.mark && !hit.mark.isForAll ? hit.mark.useful : null))}
          >
            {t('Undo')}
          </button>
        </div>
      )}
      <Problem of={error} />
    </div>
  );
}
