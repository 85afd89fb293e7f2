import { useState } from 'preact/hooks';
import { t } from '../language/index.ts';
import { send } from '../lib/api.ts';
import { useAction } from '../lib/loading.ts';
import { Icon } from './icon.tsx';
import { Problem } from './states.tsx';

interface Props {
  url: string;
  /** Without one, the mark is about the page itself. */
  query?: string;
  useful?: boolean | null;
  look: 'button' | 'quiet';
}

export function Marks({ url, query, useful = null, look }: Props) {
  const [mark, setMark] = useState(useful);
  const { error, run } = useAction();
  const button = (value: boolean, label: string) => (
    <button
      type="button"
      class={look}
      aria-pressed={mark === value}
      onClick={() => run(() => send('marks', { url, query, useful: value }).then(() => setMark(value)))}
    >
      <Icon name={value ? 'useful' : 'useless'} />
      {label}
    </button>
  );
  return (
    <>
      {button(true, t('Useful'))}
      {button(false, t('Not useful'))}
      <Problem text={error} />
    </>
  );
}
