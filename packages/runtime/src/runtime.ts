import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { type Bus, openBus, publishedTypes } from "@qualm/bus";
import { InputError, messageOf, type NewEvent, secretsIn, type Tool, timedNow } from "@qualm/core";
import { type EventLog, type Head, type Locks, openLocks, openLog } from "@qualm/log";
import { builtInTools } from "@qualm/tools";
import { type FleetView, openFleetView } from "./fleet/fleet-view.ts";
import { createHome, lastingRandomText } from "./home.ts";
import { type Checkpoint, type CommitListener, Journal } from "./journal.ts";
import { guard } from "./operations/guard.ts";
import type { Plugins } from "./plugins.ts";
import { type Environment, readSettings, type Settings } from "./settings.ts";
import { controlTools } from "./steps/control-tools.ts";
import { openTelemetry } from "./telemetry/open.ts";

export interface RuntimeOptions {
  env: Environment;
  /** Tools besides the built-in ones. */
  tools?: readonly Tool[];
  /** For commands that only look: nothing is created, published or saved. */
  readOnly?: boolean;
  /** How long to wait for an embedded log that another process has locked. */
  logPatienceMs?: number;
  warn?(message: string): void;
}

/** One process's connections to the log, the bus and the tools. */
export interface Runtime {
  settings: Settings;
  log: EventLog;
  view: FleetView;
  tools: ReadonlyMap<string, Tool>;
  plugins?: Plugins;
  /** Tells this state folder from every other, on any machine. */
  homeId(): string;
  captureKey(): Buffer;
  /** Locks on what belongs to this machine, and on what the whole fleet shares. */
  locks(scope: "machine" | "fleet"): Promise<Locks>;
  createRun(id: string, start: NewEvent<"run.started">): Promise<Journal>;
  /** `isLean` leaves out the details of steps that ended long ago. */
  loadRun(id: string, from?: Checkpoint, isLean?: boolean): Promise<Journal>;
  /** Appends to a stream that is no run's, and lets the fleet hear of it. Throws `ConflictError` if `head` is stale. */
  publish(stream: string, event: NewEvent, head?: Head): Promise<void>;
  warn(message: string): void;
  close(): Promise<void>;
}

export async function openRuntime({
  env,
  tools = [],
  readOnly = false,
  logPatienceMs,
  warn = () => {},
}: RuntimeOptions): Promise<Runtime> {
  const settings = readSettings(env);
  const plugins = env.QUALM_PLUGINS ? await (await import("./plugins.ts")).loadPlugins(env.QUALM_PLUGINS) : undefined;
  const toolsByName = byName([...builtInTools, ...controlTools], plugins?.tools ?? []);
  for (const tool of tools) toolsByName.set(tool.name, tool);
  if (!readOnly) createHome(settings.home);
  if (existsSync(settings.home)) settings.home = realpathSync(settings.home);
  const { home, databaseUrl } = settings;

  const log = await openEventLog(settings, readOnly, logPatienceMs);
  const view = await openFleetView(log, !readOnly);
  const bus: Bus | undefined = readOnly
    ? undefined
    : await openBus({
        url: settings.natsUrl,
        access: settings.natsAccess,
        log,
        fleet: () => view.governance.fleetName,
        // Whoever next needs the view catches up itself, and meets the error then.
        ring: () => void view.catchUp().catch(() => {}),
        warn,
      });
  const telemetry = readOnly ? undefined : await openTelemetry(env, log);
  const onCommit: CommitListener = (run, events) => {
    if (events.some(({ type }) => publishedTypes.includes(type))) bus?.announce();
    telemetry?.observe(run, events);
  };

  const locks = new Map<string | undefined, Promise<Locks>>();
  let homeId: string | undefined;
  let captureKey: Buffer | undefined;
  const runtime: Runtime = {
    settings,
    log,
    view,
    warn,
    tools: toolsByName,
    plugins,
    homeId() {
      homeId ??= lastingRandomText(home, "id", 8);
      return homeId;
    },
    captureKey() {
      // Kept sealed, so that it is as safe as the log's own key, and a wrong one shows before anything is captured.
      const sealed = (): string => lastingRandomText(home, "capture-key", 32, (text) => log.vault.seal(text));
      captureKey ??= Buffer.from(log.vault.open(sealed()), "hex");
      return captureKey;
    },
    locks(scope) {
      const url = scope === "fleet" ? databaseUrl : undefined;
      const opened = locks.get(url) ?? openLocks(url ? { url } : { path: join(home, "locks") });
      locks.set(url, opened);
      return opened;
    },
    createRun: (id, start) => Journal.create(log, id, start, onCommit),
    loadRun: (id, from, isLean) => Journal.load(log, id, onCommit, from, isLean),
    async publish(stream, event, head) {
      await (head ? log.append(stream, head, [timedNow(event)]) : log.appendAtEnd(stream, event));
      bus?.announce();
      await view.catchUp();
    },
    async close() {
      await Promise.all([
        bus?.close(),
        telemetry?.close(),
        ...[...locks.values()].map(async (each) => (await each).close()),
      ]);
      await log.close();
    },
  };
  for (const [path, files] of (!readOnly && plugins?.files) || []) await guard(runtime, `the plugin ${path}`, files);
  for (const path of readOnly ? [] : settings.credentialFiles) await guard(runtime, `the credential ${path}`, [path]);
  return runtime;
}

function byName(own: readonly Tool[], added: readonly Tool[]): Map<string, Tool> {
  const tools = new Map(own.map((tool) => [tool.name, tool]));
  for (const tool of added) {
    if (tools.has(tool.name)) throw new InputError(`A plugin adds the tool ${tool.name}, and that name is taken.`);
    tools.set(tool.name, tool);
  }
  return tools;
}

async function openEventLog(
  { home, databaseUrl, env }: Settings,
  readOnly: boolean,
  patienceMs?: number,
): Promise<EventLog> {
  const path = join(home, "log.db");
  try {
    return await openLog({
      location: databaseUrl
        ? { url: databaseUrl }
        : { path: readOnly && !existsSync(path) ? ":memory:" : path, patienceMs },
      fetchKey: () => env.QUALM_KEY || lastingRandomText(home, "key", 32),
      knownSecrets: secretsIn(env),
    });
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new Error(`The log at ${databaseUrl ? "QUALM_DATABASE_URL" : path} can't be opened: ${messageOf(error)}`);
  }
}
