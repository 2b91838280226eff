/** A program and the packages that hold it. */
export interface Program {
  command: string;
  apt?: string;
  conda?: string;
  brew: string;
}

export interface Endpoint {
  port: number;
  password: string;
}

/** A process to run. It gets `env` and nothing else of ours. */
export interface Launch {
  file: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  account?: { uid: number; gid: number };
}

/** All that is particular to one server. */
export interface Recipe {
  program: Program;
  variable: string;
  /** What the server logs once it serves. Unlike an open port, this can't come from another process. */
  readyLine: RegExp;
  stopSignal: string;
  crashSignal: string;
  address(endpoint: Endpoint): string;
  /** Makes `base.cwd` fit to start from, and completes the launch. */
  prepare(base: Omit<Launch, "args">, endpoint: Endpoint, logFile: string): Promise<Launch>;
}
