import { t } from '../language/index.ts';
import { send } from '../lib/api.ts';
import { useAction } from '../lib/loading.ts';
import { Empty, Problem } from './states.tsx';
import { useTitle } from './widgets.tsx';

export function SignIn({ onDone }: { onDone(): void }) {
  const { isBusy, error, run } = useAction();
  useTitle(t('Sign in'));
  function submit(event: SubmitEvent) {
    event.preventDefault();
    const token = new FormData(event.target as HTMLFormElement).get('token');
    void run(() => send('session', { token }).then(onDone));
  }
  return (
    <Empty icon="lock" title={t('This server needs its token')}>
      <p>{t('Whoever started the server chose it.')}</p>
      <form class="row" method="post" onSubmit={submit}>
        <input
          name="token"
          type="password"
          aria-label={t('Token')}
          placeholder={t('Token')}
          autocomplete="current-password"
          required
        />
        <button type="submit" class="button primary" disabled={isBusy}>
          {t('Sign in')}
        </button>
      </form>
      <Problem of={error} />
    </Empty>
  );
}
