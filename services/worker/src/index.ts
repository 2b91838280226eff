import { EmbeddedHost, type Host, type Runtime } from "@qualm/runtime";

export { serve } from "./serve.ts";

/** Temporal if it is set, and otherwise this process. */
export async function openHost(runtime: Runtime): Promise<Host> {
  const { temporal } = runtime.settings;
  return temporal
    ? (await import("./temporal-host.ts")).TemporalHost.connect(runtime, temporal)
    : new EmbeddedHost(runtime);
}
