import { useEffect, useRef, useState } from 'preact/hooks';
import { get, type Trouble, troubleIn } from './api.ts';

const RELOAD_EVERY_MS = 800;

export interface Loaded<T> {
  /** While another path loads, this is still the last one's, so that a view does not flicker. */
  data?: T;
  error?: Trouble;
  isLoading: boolean;
  /** Loads it again at once. */
  reload(): Promise<void>;
}

/** Loads `path` from the API, and quietly again whenever `stamp` changes. */
export function useLoad<T>(path: string | undefined, stamp?: unknown): Loaded<T> {
  const [state, setState] = useState<{ path?: string; data?: T; error?: Trouble }>({});
  const loader = useRef({ stamp, async load() {}, follow() {} });

  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    let [asked, shown, isBusy, isWanted] = [0, 0, false, false];
    async function load() {
      if (path === undefined) return setState({});
      const turn = ++asked;
      const result: typeof state = await get<T>(path, signal).then(
        (data) => ({ data }),
        (error) => ({ error: troubleIn(error) }),
      );
      if (signal.aborted || turn < shown) return;
      shown = turn;
      // What is on the screen outlasts a server that is away.
      setState((last) => ({ ...(result.error?.code === 'no-answer' && last.path === path && last), path, ...result }));
    }
    async function follow() {
      isWanted = true;
      if (isBusy) return;
      for (isBusy = true; isWanted && !signal.aborted; ) {
        isWanted = false;
        await load();
        await new Promise((resolve) => setTimeout(resolve, RELOAD_EVERY_MS));
      }
      isBusy = false;
    }
    loader.current = { stamp, load, follow };
    void follow();
    return () => controller.abort();
  }, [path]);

  useEffect(() => {
    if (stamp !== loader.current.stamp) loader.current.follow();
    loader.current.stamp = stamp;
  }, [stamp]);

  const isLoading = state.path !== path;
  return {
    data: state.data,
    error: isLoading ? undefined : state.error,
    isLoading,
    reload: () => loader.current.load(),
  };
}

export interface Action {
  isBusy: boolean;
  error?: Trouble;
  run(work: () => Promise<unknown>): Promise<void>;
}

/** Something that the user sets off, with its wait and its failure. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({ isBusy: false });
  async function run(work: () => Promise<unknown>) {
    setState({ isBusy: true });
    await work().then(
      () => setState({ isBusy: false }),
      (error) => setState({ isBusy: false, error: troubleIn(error) }),
    );
  }
  return { ...state, run };
}

/** Changes every `ms` while it is wanted and the tab shows. */
export function useTick(isWanted: boolean, ms: number): number {
  const [tick, setTick] = useState(0);
  useEffect(() => {
    const timer = isWanted ? setInterval(() => document.hidden || setTick(Date.now()), ms) : undefined;
    return () => clearInterval(timer);
  }, [isWanted, ms]);
  return tick;
}
