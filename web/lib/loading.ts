import { useEffect, useRef, useState } from 'preact/hooks';
import { get } from './api.ts';

const RELOAD_EVERY_MS = 800;

export interface Loaded<T> {
  /** While another path loads, this is still the last one's, so that a view does not flicker. */
  data?: T;
  error?: string;
  /** The server has no such thing. */
  isMissing: boolean;
  isLoading: boolean;
  reload(): void;
}

/** Loads `path` from the API, and quietly again whenever `stamp` changes. */
export function useLoad<T>(path: string | undefined, stamp?: unknown): Loaded<T> {
  const [state, setState] = useState<{ path?: string; data?: T; error?: Error }>({});
  const loader = useRef({ stamp, load() {} });

  useEffect(() => {
    if (path === undefined) return setState({});
    const controller = new AbortController();
    const { signal } = controller;
    let [isBusy, isWanted] = [false, false];
    async function load() {
      isWanted = true;
      if (isBusy) return;
      for (isBusy = true; isWanted && !signal.aborted; ) {
        isWanted = false;
        const result = await get<T>(path as string, signal).then(
          (data) => ({ data }),
          (error: Error) => ({ error }),
        );
        if (!signal.aborted) setState({ path, ...result });
        await new Promise((resolve) => setTimeout(resolve, RELOAD_EVERY_MS));
      }
      isBusy = false;
    }
    loader.current.load = load;
    void load();
    return () => controller.abort();
  }, [path]);

  useEffect(() => {
    if (stamp !== loader.current.stamp) loader.current.load();
    loader.current.stamp = stamp;
  }, [stamp]);

  const isLoading = state.path !== path;
  const error = isLoading ? undefined : state.error;
  return {
    data: state.data,
    error: error?.message,
    isMissing: error?.cause === 404,
    isLoading,
    reload: () => loader.current.load(),
  };
}

export interface Action {
  isBusy: boolean;
  error?: string;
  run(work: () => Promise<unknown>): Promise<void>;
}

/** Something that the user sets off, with its wait and its failure. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({ isBusy: false });
  async function run(work: () => Promise<unknown>) {
    setState({ isBusy: true });
    await work().then(
      () => setState({ isBusy: false }),
      (error: Error) => setState({ isBusy: false, error: error.message }),
    );
  }
  return { ...state, run };
}
