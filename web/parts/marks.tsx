import { t } from '../language/index.ts';
import { useAction } from '../lib/loading.ts';
import { Icon } from './icon.tsx';
import { Problem } from './states.tsx';

interface Props {
  useful: boolean | null;
  onMark(useful: boolean | null): Promise<unknown>;
  look: 'button' | 'quiet';
}

/** Pressing a button again takes its mark back. */
export function Marks({ useful, onMark, look }: Props) {
  const { error, run } = useAction();
  const button = (value: boolean, label: string) => (
    <button
      type="button"
      class={look}
      aria-pressed={useful === value}
      onClick={() => run(() => onMark(useful === value ? null : value))}
    >
      <Icon name={value ? 'useful' : 'useless'} />
      {label}
    </button>
  );
  return (
    <>
      {button(true, t('Useful'))}
      {button(false, t('Not useful'))}
      <Problem of={error} />
    </>
  );
}
