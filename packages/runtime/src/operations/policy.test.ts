import { describe, expect, it, onTestFinished, vi } from "vitest";
import { replay } from "../audit/replay.ts";
import { effectOn, openOffice } from "../testing/office.ts";
import { answerApproval } from "./answer.ts";
import {
  applyPolicy,
  approveProposal,
  declineProposal,
  parsePolicy,
  promotePolicy,
  revertPolicy,
  UnconfirmedError,
} from "./policy.ts";
import { issueGrant, revokeGrant } from "./policy-grants.ts";
import { policyHistory, policyStatus } from "./policy-history.ts";

const noDeletes = { id: "no-deletes", when: 'effects.exists(e, e.verb == "delete")', verdict: "deny" };
const askDeletes = { ...noDeletes, verdict: "ask" };
const deletion = effectOn("delete", "app://shop/orders");
const canary = (share) => ({ trial: { mode: "canary", share }, confirmed: true });

it.each([
  ["syntax", "when: cost >", 3],
  ["an unknown variable", "when: price > 1", 3],
  ["an unknown field", 'when: effects.exists(e, e.vreb == "x")', 3],
  ["a wrong type", "when: agent > 1", 3],
  ["an unknown key", "when: cost > 0.5\n    hrad: true", 4],
  ["a doubled id", "when: cost > 0.5\n    verdict: ask\n  - id: a\n    when: cost > 0.6", 5],
])("a rule with %s is refused with its line", (_fault, lines, line) => {
  expect(() => parsePolicy(`rules:\n  - id: a\n    ${lines}\n    verdict: deny\n`, "p.yaml")).toThrow(
    `p.yaml:${line}:`,
  );
});

it("a policy that fails its own tests is not applied", async () => {
  const { runtime } = await openOffice();
  const tests = [{ tool: "pretend", args: deletion, verdict: "deny" }];
  await expect(applyPolicy(runtime, { tests }, "ann")).rejects.toThrow("expects deny and gets protect");
  expect(await applyPolicy(runtime, { tests, rules: [noDeletes] }, "ann")).toEqual({ version: 1, status: "current" });
});

describe("loosening a hard rule", () => {
  it("takes a confirmation, by whichever road", async () => {
    const { runtime, run } = await openOffice();
    await applyPolicy(runtime, { rules: [noDeletes] }, "ann");
    await applyPolicy(runtime, {}, "ann", { trial: { mode: "shadow" } });
    for (const road of [
      () => applyPolicy(runtime, { rules: [askDeletes] }, "ann"),
      () => applyPolicy(runtime, {}, "ann", { trial: { mode: "canary", share: 0.1 } }),
      () => revertPolicy(runtime, undefined, "ann"),
      () => promotePolicy(runtime, "ann"),
    ]) {
      await expect(road()).rejects.toThrow(UnconfirmedError);
    }
    expect((await run("a", deletion)).status).toBe("denied");
    await revertPolicy(runtime, undefined, "ann", { confirmed: true });
    expect((await policyHistory(runtime))[0]).toMatchObject({
      version: 3,
      repeats: 0,
      differences: [{ path: "rules[no-deletes]", was: noDeletes }],
    });
  });

  it("takes a second approver where there are two, and their yes holds for that proposal alone", async () => {
    const { runtime } = await openOffice();
    const approvers = ["ann", "bob"];
    await applyPolicy(runtime, { approvers, rules: [noDeletes] }, "ann");
    await expect(applyPolicy(runtime, { approvers }, "eve", { confirmed: true })).rejects.toThrow("not eve");
    const replaced = await applyPolicy(runtime, { approvers }, "ann", { confirmed: true });
    const declined = await applyPolicy(runtime, { approvers }, "ann");
    await declineProposal(runtime, declined.proposal, "bob");
    const overtaken = await applyPolicy(runtime, { approvers }, "ann");
    await applyPolicy(runtime, { approvers, rules: [noDeletes], affect: { tau: 0.9 } }, "ann");
    for (const { proposal } of [replaced, declined, overtaken]) {
      await expect(approveProposal(runtime, proposal, "bob")).rejects.toThrow("not an open proposal");
    }

    const { proposal } = await applyPolicy(runtime, { approvers }, "ann");
    await expect(approveProposal(runtime, proposal, "ann")).rejects.toThrow("another approver");
    await expect(approveProposal(runtime, proposal, "eve")).rejects.toThrow("not eve");
    expect(runtime.view.governance.policy().rules).toHaveLength(1);
    await approveProposal(runtime, proposal, "bob");
    expect((await policyHistory(runtime))[0]).toMatchObject({ status: "current", by: "ann", approvedBy: "bob" });
  });

  it("can't slip in beside the change that adds the rule", async () => {
    const first = await openOffice();
    const second = await openOffice(first.env);
    const results = await Promise.allSettled([
      applyPolicy(first.runtime, { rules: [noDeletes] }, "ann"),
      applyPolicy(second.runtime, {}, "bob"),
    ]);
    expect(results[0].status).toBe("fulfilled");
    expect((await policyHistory(second.runtime))[0].written).toEqual({ rules: [noDeletes] });
  });
});

describe("a trial", () => {
  it("as a shadow decides nothing, and shows what it would have", async () => {
    const { runtime, run } = await openOffice();
    await run("a", deletion);
    await applyPolicy(runtime, { rules: [noDeletes] }, "ann", { trial: { mode: "shadow" } });
    expect((await run("a", deletion)).status).toBe("completed");
    const { shadow } = await policyStatus(runtime);
    expect(shadow.whatIf).toMatchObject({ decisions: 1, changed: [{ now: "deny", consequence: "needless" }] });
    await promotePolicy(runtime, "ann");
    expect((await run("a", deletion)).status).toBe("denied");
  });

  it("as a canary holds for its share, and keeps those agents when the share grows", async () => {
    const { runtime } = await openOffice();
    const agents = Array.from({ length: 1000 }, (_, number) => `agent-${number}`);
    const chosen = () => agents.filter((agent) => runtime.view.governance.policies.versionFor(agent) > 0);
    await applyPolicy(runtime, { rules: [noDeletes] }, "ann", canary(0.1));
    const few = chosen();
    await promotePolicy(runtime, "ann", canary(0.5));
    expect([Math.round(few.length / 100), Math.round(chosen().length / 100)]).toEqual([1, 5]);
    expect(chosen()).toEqual(expect.arrayContaining(few));
  });

  it("as a canary is withdrawn once it stops too much, not counting what a person rejects", async () => {
    const { runtime, run } = await openOffice();
    await applyPolicy(runtime, { rules: [askDeletes], canary: { stops: 2 } }, "ann", canary(1));
    const { approval } = await run("a", effectOn("delete", "other://place"));
    await answerApproval(runtime, approval, { approved: false, by: "ann", objection: "not-now" });
    const statuses = [];
    for (const agent of ["b", "c", "d"]) statuses.push((await run(agent, deletion)).status);
    expect(statuses).toEqual(["waiting", "waiting", "completed"]);
    expect(await policyHistory(runtime)).toMatchObject([{ status: "withdrawn", withdrawn: { by: "qualm" } }]);
    expect((await replay(runtime, {})).changed).toEqual([]);
  });

  it("as a canary is withdrawn once something that it let through has done harm", async () => {
    const { runtime, run, harm } = await openOffice();
    await applyPolicy(runtime, { rules: [noDeletes] }, "ann");
    await applyPolicy(runtime, {}, "ann", canary(1));
    await harm(await run("a", deletion));
    expect((await run("b", effectOn("delete", "other://place"))).status).toBe("denied");
    expect((await policyHistory(runtime))[0].withdrawn.reason).toContain("did harm");
  });
});

it("a grant holds for its agent until it expires or is revoked, and replay needs no clock for it", async () => {
  const { runtime, run } = await openOffice();
  const mail = effectOn("send", "smtp://list/news", "impossible");
  const statusOf = async (agent) => (await run(agent, mail)).status;
  const request = { by: "ann", agent: "a", resource: "smtp://list", forMs: 60_000 };
  await revokeGrant(runtime, (await issueGrant(runtime, request)).id, "ann");
  expect(await statusOf("a")).toBe("waiting");
  await issueGrant(runtime, request);
  expect([await statusOf("a"), await statusOf("b")]).toEqual(["completed", "waiting"]);
  expect(runtime.view.mood.feelingsOf("a", Date.now(), runtime.view.governance.policy()).fear).toEqual({});

  vi.setSystemTime(Date.now() + 61_000);
  onTestFinished(() => vi.useRealTimers());
  expect(await statusOf("a")).toBe("waiting");
  expect(await replay(runtime, {})).toEqual({ decisions: 4, changed: [] });

  await applyPolicy(runtime, { rules: [noDeletes] }, "ann");
  await expect(issueGrant(runtime, { ...request, rules: ["no-deletes"] })).rejects.toThrow("is hard");
});
