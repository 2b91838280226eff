import type { Call } from "../call.ts";
import { archiveHandlers } from "./archives.ts";
import { fileHandlers } from "./files.ts";
import { findHandlers } from "./find.ts";
import { gitHandlers } from "./git.ts";
import { httpHandlers } from "./http-clients.ts";
import { interpreterHandlers } from "./interpreters.ts";
import { makeHandlers } from "./make.ts";
import { packageScriptHandlers } from "./package-scripts.ts";
import { printingHandlers } from "./printing.ts";
import { shellHandlers } from "./shells.ts";
import { signalHandlers } from "./signals.ts";
import { sqlHandlers } from "./sql-clients.ts";
import { streamEditorHandlers } from "./stream-editors.ts";
import { transferHandlers } from "./transfers.ts";
import { wrapperHandlers } from "./wrappers.ts";

export type Handler = (call: Call) => void;

/** Handlers by the names of their programs, apart by spaces. They are for what data alone can't describe. */
export type Handlers = Record<string, Handler>;

let byName: Map<string, Handler> | undefined;

export function handlerOf(program: string): Handler | undefined {
  byName ??= new Map(
    [
      archiveHandlers,
      fileHandlers,
      findHandlers,
      gitHandlers,
      httpHandlers,
      interpreterHandlers,
      makeHandlers,
      packageScriptHandlers,
      printingHandlers,
      shellHandlers,
      signalHandlers,
      sqlHandlers,
      streamEditorHandlers,
      transferHandlers,
      wrapperHandlers,
    ]
      .flatMap(Object.entries<Handler>)
      .flatMap(([names, handler]) => names.split(" ").map((name) => [name, handler] as const)),
  );
  return byName.get(program);
}
