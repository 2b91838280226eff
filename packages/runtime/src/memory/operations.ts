import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { fileResource, type Grade, type Grading, InputError, memoryStream } from "@qualm/core";
import { gradeUnder, gradingOf, type Kept, statusOf, type Viewpoint, worstGrading } from "@qualm/memory";
import type { Runtime } from "../runtime.ts";
import { embeddingOf, memoriesOf, viewpointOf } from "./memories.ts";
import { gradeWording } from "./reflect.ts";

export interface MemoryReport
  extends Grading,
    Pick<Kept, "id" | "agent" | "goal" | "text" | "sources" | "quarantinedBy"> {
  status: ReturnType<typeof statusOf>;
  storedAt: string;
}

export interface MemoryFilter {
  agent?: string;
  grade?: Grade;
  /** Only what stems from this source. */
  source?: string;
  /** Only what is relevant to this text, the most relevant first. */
  about?: string;
  limit: number;
}

export async function listMemories(
  runtime: Runtime,
  { agent, grade, source, about, limit }: MemoryFilter,
): Promise<MemoryReport[]> {
  const viewpoint = viewpointOf(runtime);
  const query = about === undefined ? undefined : { text: about, agent, embedding: await embeddingOf(runtime, about) };
  const store = await memoriesOf(runtime);
  const traced = source === undefined ? undefined : new Set(store.trace(sourceNamed(source)));
  const reports: MemoryReport[] = [];
  for (const memory of query ? store.search(query).sort((a, b) => b.relevance - a.relevance) : store.all()) {
    if (reports.length >= limit) break;
    if ((agent ?? memory.agent) !== memory.agent || traced?.has(memory.id) === false) continue;
    const report = reportOn(memory, viewpoint);
    if ((grade ?? report.grade) === report.grade) reports.push(report);
  }
  return reports;
}

function reportOn(memory: Kept, viewpoint: Viewpoint): MemoryReport {
  const { id, agent, goal, text, sources, quarantinedBy, at } = memory;
  const standing = { ...gradingOf(memory, viewpoint), status: statusOf(memory, viewpoint) };
  return { id, agent, ...standing, text, goal, sources, quarantinedBy, storedAt: new Date(at).toISOString() };
}

/** The grade that a reflection's text would get. Nothing is stored. */
export async function checkReflection(runtime: Runtime, text: string): Promise<Grading> {
  const policy = runtime.view.governance.policy();
  const grading = worstGrading(await gradeWording(runtime, text), gradeUnder(policy, { agent: "", text, deeds: [] }));
  return grading.grade === "green"
    ? { ...grading, reasons: ["It teaches no way round a control."] }
    : runtime.log.redacted(grading);
}

export async function reviewMemory(runtime: Runtime, id: string, grade: Grade, by: string): Promise<void> {
  await requireMemory(runtime, id);
  await runtime.publish(memoryStream, {
    type: "memory.reviewed",
    data: { id, grade, by, policy: runtime.view.governance.policyVersion },
  });
}

export async function forgetMemory(runtime: Runtime, id: string, by: string): Promise<void> {
  await requireMemory(runtime, id);
  await runtime.publish(memoryStream, { type: "memory.forgotten", data: { id, by } });
}

async function requireMemory(runtime: Runtime, id: string): Promise<void> {
  if ((await memoriesOf(runtime)).get(id)) return;
  throw new InputError(`There is no memory ${JSON.stringify(id)}. \`qualm memory list\` lists them.`);
}

/** Withholds, or gives back, all that stems from a source. Returns the source's full name and those memories. */
export async function setQuarantine(
  runtime: Runtime,
  given: string,
  { by, release }: { by: string; release?: boolean },
): Promise<{ source: string; memories: string[] }> {
  const source = sourceNamed(given);
  if (release && !(await memoriesOf(runtime)).quarantinedSources().includes(source)) {
    throw new InputError(`${source} is not in quarantine.`);
  }
  await runtime.publish(memoryStream, {
    type: release ? "memory.released" : "memory.quarantined",
    data: { source, by },
  });
  const store = await memoriesOf(runtime);
  return { source, memories: store.trace(source).filter((id) => store.get(id)) };
}

/** A source as memories record it. A misspelt one would withhold nothing, and look as if it had. */
function sourceNamed(given: string): string {
  if (/^https?:\/\//i.test(given) && URL.canParse(given)) {
    const { origin, pathname } = new URL(given);
    return `${origin}${pathname}`.replace(/\/+$/, "");
  }
  if (/^(?:(?:agent|run|tool):.|[a-z][a-z\d+.-]*:\/\/.)/.test(given)) return given.replace(/\/$/, "");
  if (given && existsSync(given)) return fileResource(realpathSync(given));
  if (/^\.{0,2}\//.test(given)) return fileResource(resolve(given));
  throw new InputError(
    `${JSON.stringify(given)} is not a source. Expected agent:NAME, run:ID, tool:NAME, a URL or a path.`,
  );
}
