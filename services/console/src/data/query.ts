import { useEffect, useRef, useState } from "preact/hooks";
import { send } from "./api.ts";
import { connection, recentEvents } from "./live.ts";

export interface Query<Data> {
  /** While another route loads, it is still the last one's. */
  data?: Data;
  error?: Error;
  reload(): void;
}

const shortestRestMs = 250;
/** Feelings fade and windows close without any event. */
const refreshMs = 15_000;

/**
 * Reads a route, and again after each event whose type `refreshOn` matches, anywhere or `inRun`.
 * One request is under way at a time, so a
 * busy fleet or a dragged scrubber can't pile them up, and an old answer never replaces a newer one.
 */
export function useQuery<Data>(route: string, refreshOn?: RegExp, inRun?: string): Query<Data> {
  const [state, setState] = useState<Omit<Query<Data>, "reload">>({});
  const wanted = useRef({ route, isStale: false, isLoading: false, restMs: shortestRestMs });

  const reload = async (): Promise<void> => {
    const request = wanted.current;
    request.isStale = true;
    if (request.isLoading) return;
    request.isLoading = true;
    while (request.isStale) {
      request.isStale = false;
      const startedAt = performance.now();
      try {
        setState({ data: await (await send(request.route)).json() });
      } catch (error) {
        // While the server is away, what was shown stays, under a notice that says so.
        setState(({ data }) => ({ data: connection.value === "lost" ? data : undefined, error: error as Error }));
      }
      request.restMs = Math.max(shortestRestMs, 4 * (performance.now() - startedAt));
    }
    request.isLoading = false;
  };

  useEffect(() => {
    wanted.current.route = route;
    void reload();
  }, [route]);

  useEffect(() => {
    if (!refreshOn) return;
    let timer: number | undefined;
    const soon = (): void => {
      timer ??= window.setTimeout(() => {
        timer = undefined;
        void reload();
      }, wanted.current.restMs);
    };
    const clock = setInterval(() => document.hidden || soon(), refreshMs);
    const removers = [
      recentEvents.subscribe(([latest]) => {
        if (latest && refreshOn.test(latest.type) && (!inRun || latest.run?.startsWith(inRun))) soon();
      }),
      connection.subscribe((status) => status === "live" && soon()),
    ];
    return () => {
      clearTimeout(timer);
      clearInterval(clock);
      for (const remove of removers) remove();
    };
  }, [refreshOn?.source]);

  return { ...state, reload };
}
