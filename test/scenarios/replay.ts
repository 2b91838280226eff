import { defaultPolicy, policySchema } from "@qualm/core";
import { exportEvents, openExport, verifyLog } from "@qualm/log";
import { pruneRuns, readLog, rebuildProjections, replay } from "@qualm/runtime";
import { expect, it, onTestFinished } from "vitest";
import { liveThrough, openWorker } from "../../packages/runtime/src/testing/fleet-history.ts";
import { scratchFolder } from "../support/scratch.ts";

export async function exported(log, run) {
  const lines = [];
  for await (const event of exportEvents(log, run)) lines.push(JSON.stringify(event));
  const copy = await openExport(lines);
  onTestFinished(() => copy.log.close());
  return copy;
}

/** The `replay` benchmark does the same with 100,000 decisions. */
export function describeReplay(newEnv) {
  it("replays a fleet's history exactly, from the log, from an export, and after pruning", async () => {
    const env = { QUALM_HOME: scratchFolder(), ...(await newEnv()) };
    await liveThrough(env, scratchFolder(), 1500, 7);
    const { runtime, close } = await openWorker(env);
    onTestFinished(close);

    const { decisions, ...rest } = await replay(runtime, {});
    expect(rest).toEqual({ changed: [] });
    const checks = (await readLog(runtime, { types: ["step.checked"], limit: Infinity })).entries.map(
      ({ data }) => data,
    );
    expect([checks.length, decisions >= 1500]).toEqual([decisions, true]);
    expect(new Set(checks.map(({ policy }) => policy)).size).toBeGreaterThan(4);
    expect(checks.flatMap(({ decision }) => decision.sources)).toEqual(expect.arrayContaining(["rule", "cost"]));
    expect((await replay(runtime, {}, { policy: defaultPolicy })).totals.changed).toBeGreaterThan(0);

    // Only the rule `noted` reads a secret, and only that of a step with a note.
    const { changed, uncertain } = await replay(await exported(runtime.log), {});
    const noted = checks.filter((check) => check.case.action.args.note && check.decision.sources.join() === "rule");
    expect([changed, uncertain.length > 0]).toEqual([[], true]);
    expect(uncertain.length).toBeLessThanOrEqual(noted.length);
    expect(new Set(uncertain.flatMap(({ dependsOn }) => dependsOn))).toEqual(new Set(["rule noted"]));

    const pages = [];
    for (let page = { isFull: true }; page.isFull; pages.push(...page.entries)) {
      page = await readLog(runtime, {
        agent: "agent-3",
        types: ["step.checked"],
        newestFirst: true,
        before: page.cursor,
        limit: 7,
      });
    }
    expect(pages.map(({ data }) => data).reverse()).toEqual(checks.filter((check) => check.case.agent === "agent-3"));
    const everything = policySchema.parse({ rules: [{ id: "all", when: "true", verdict: "deny" }] });
    const whatIf = await replay(runtime, { agent: "agent-3" }, { policy: everything, limit: 2 });
    expect([whatIf.decisions, whatIf.changed.length]).toEqual([pages.length, 2]);
    expect(whatIf.totals.changed).toBe(pages.filter(({ data }) => data.decision.verdict !== "deny").length);

    const now = Date.now();
    const scars = runtime.view.mood.scars(now, defaultPolicy).map(({ id }) => id);
    const pruned = await pruneRuns(runtime, 0, "operator");
    expect(Math.min(pruned.runs, pruned.kept)).toBeGreaterThan(0);
    await rebuildProjections(runtime);
    const later = await openWorker(env);
    onTestFinished(later.close);
    expect(
      later.runtime.view.mood
        .scars(now, defaultPolicy)
        .map(({ id }) => id)
        .sort(),
    ).toEqual(scars.sort());
    expect(await verifyLog(runtime.log)).toMatchObject({ ok: true, pruned: pruned.runs });
    expect((await replay(runtime, {})).changed).toEqual([]);
  });
}
