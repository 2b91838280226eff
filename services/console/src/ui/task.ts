import { useRef, useState } from "preact/hooks";

export interface Task<Result> {
  result?: Result;
  error?: Error;
  isBusy: boolean;
  /** Does nothing while earlier work is under way, so a double click acts once. */
  start(work: () => Promise<Result>): void;
}

export function useTask<Result = unknown>(onError?: (error: Error) => void): Task<Result> {
  const [state, setState] = useState<Omit<Task<Result>, "start">>({ isBusy: false });
  const isBusy = useRef(false);
  const start = async (work: () => Promise<Result>): Promise<void> => {
    if (isBusy.current) return;
    isBusy.current = true;
    setState({ isBusy: true });
    try {
      setState({ isBusy: false, result: await work() });
    } catch (error) {
      setState({ isBusy: false, error: error as Error });
      onError?.(error as Error);
    }
    isBusy.current = false;
  };
  return { ...state, start };
}
