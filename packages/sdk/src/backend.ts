import type { Http } from "./http.ts";
import type { Session, SessionOptions } from "./session.ts";

export type Asking = SessionOptions & Required<Pick<SessionOptions, "onAsk" | "wait">>;

/** All that differs between this process and a server. */
export interface Backend {
  http: Http;
  /** The way to undo a run, which may need tools that only its session had. */
  undoing(run: string): Http;
  openSession(options: Asking): Promise<Session>;
  close(): Promise<void>;
}
