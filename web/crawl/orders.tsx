// What the console tells the server to do with a crawl, and what it asks of the user when that needs a secret.
import { useEffect, useRef } from 'preact/hooks';
import { t } from '../language/index.ts';
import { optionName } from '../language/options.ts';
import { send, type Trouble } from '../lib/api.ts';
import { useLive } from '../lib/live.ts';
import { type Action, useAction } from '../lib/loading.ts';
import { Problem } from '../parts/states.tsx';

type Options = Record<string, string>;
type Body = { options?: Options; all?: boolean; fresh?: boolean };

export interface Orders extends Omit<Action, 'run'> {
  give(route: string, body?: Body, onDone?: () => void): Promise<void>;
  /** Gives the last order again, with more options. */
  retry(options: Options): Promise<void>;
}

/** The option that an error is about. */
export const optionIn = (trouble?: Trouble | null): string | undefined =>
  /^options\.(\w+)/.exec(trouble?.field ?? '')?.[1];

/** `usual` is the order to retry if it was the server that gave the last one. */
export function useOrders(name: string, usual: 'crawl' | 'refresh'): Orders {
  const { list } = useLive();
  const { run, ...state } = useAction();
  const last = useRef<[route: string, body: Body] | undefined>(undefined);
  function give(route: string, body: Body = {}, onDone?: () => void) {
    // Resuming takes no options, and a crawl with no new address does the same.
    last.current = [route === 'crawl/resume' ? 'crawl' : route, body];
    return run(() =>
      send(route, { name, ...body })
        .then(onDone)
        .then(list.reload),
    );
  }
  async function retry(options: Options) {
    const [route, body] = last.current ?? [usual, {}];
    await give(route, { ...body, options: { ...body.options, ...options } });
  }
  return { ...state, give, retry };
}

function SecretForm({ option, mayLack, orders }: { option: string; mayLack: boolean; orders: Orders }) {
  const form = useRef<HTMLFormElement | null>(null);
  useEffect(() => form.current?.querySelector('input')?.focus(), [option]);
  function submit(event: SubmitEvent) {
    event.preventDefault();
    void orders.retry({ [option]: new FormData(event.target as HTMLFormElement).getAll('part').join(':') });
  }
  const input = (label: string, type: 'text' | 'password') => (
    <label class="field">
      <span>{label}</span>
      <input
        name="part"
        type={type as 'text'}
        autocomplete={type === 'text' ? 'off' : 'new-password'}
        required={type === 'text' || option !== 'auth'}
      />
    </label>
  );
  return (
    <form ref={form} class="card secret-form" method="post" onSubmit={submit}>
      {option === 'auth' && input(t('User name'), 'text')}
      {input(option === 'auth' ? t('Password') : optionName(option), 'password')}
      <button type="submit" class="button primary">
        {t('Go on')}
      </button>
      {mayLack && (
        <button type="button" class="button" onClick={() => orders.retry({ [option]: 'none' })}>
          {t('Go on without it')}
        </button>
      )}
    </form>
  );
}

const SECRETS = ['auth', 'header', 'proxy', 'webhook'];

/** Why an order failed, or else the last run. If a secret is wanting, its field follows. */
export function OrderProblem({ orders, failure }: { orders: Orders; failure?: Trouble | null }) {
  const trouble = orders.isBusy ? undefined : (orders.error ?? failure);
  const option = SECRETS.find((secret) => secret === optionIn(trouble));
  return (
    <>
      <Problem of={trouble} />
      {option && <SecretForm option={option} mayLack={trouble?.code === 'secret-needed'} orders={orders} />}
    </>
  );
}
