import { setTimeout as sleep } from 'node:timers/promises';
import type { SharedSlot, SlotTerms } from '../../core/cluster.ts';
import type { Member } from './sql/member.ts';

/** A long wait is looked at again, as another worker may have shortened it. */
const LONGEST_SLEEP_MS = 5000;

interface SlotLimits {
  maxRequests: number;
  /** Called when the run has made all its requests. The slot is then never granted. */
  onExhausted(): void;
  onError(error: unknown): void;
}

/** `settled` waits for the turns that are still being ended. */
export function shareSlots(slots: Member['slots'], { maxRequests, onExhausted, onError }: SlotLimits) {
  const ending = new Set<Promise<void>>();
  let tickets = 0;

  async function obtain(host: string, terms: SlotTerms, signal?: AbortSignal): Promise<number> {
    const ticket = tickets++;
    for (let isExhausted = false; ; ) {
      signal?.throwIfAborted();
      const wait: number | 'spent' = isExhausted ? 'spent' : await slots.take(host, ticket, terms, maxRequests);
      if (wait === 0) return ticket;
      isExhausted = wait === 'spent';
      if (isExhausted) onExhausted();
      await sleep(wait === 'spent' ? LONGEST_SLEEP_MS : Math.min(wait, LONGEST_SLEEP_MS), undefined, { signal });
    }
  }

  const take: SharedSlot = async (host, terms, signal) => {
    const ticket = await obtain(host, terms, signal);
    return (rest) => {
      const ended = slots.end(host, ticket, rest).catch(onError);
      ending.add(ended);
      void ended.then(() => ending.delete(ended));
    };
  };
  return { take, settled: () => Promise.all(ending) };
}
