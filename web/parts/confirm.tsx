import { useEffect, useRef } from 'preact/hooks';
import { t } from '../language/index.ts';

interface Props {
  title: string;
  about: string;
  verb: string;
  onClose(isConfirmed: boolean): void;
}

/** Asks before something is erased. The focus starts on the safe answer. */
export function Confirm({ title, about, verb, onClose }: Props) {
  const dialog = useRef<HTMLDialogElement | null>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class="card" aria-label={title} onClose={() => onClose(dialog.current?.returnValue === 'yes')}>
      <form method="dialog" class="stack">
        <h2>{title}</h2>
        <p>{about}</p>
        <div class="row">
          <button type="submit" class="button">
            {t('Cancel')}
          </button>
          <button type="submit" class="button danger" value="yes">
            {verb}
          </button>
        </div>
      </form>
    </dialog>
  );
}
