import { policySchema } from "@qualm/core";
import { describe, expect, it } from "vitest";
import { exported } from "../../../../test/scenarios/replay.ts";
import { answerApproval } from "../operations/answer.ts";
import { applyPolicy } from "../operations/policy.ts";
import { effectOn, openOffice } from "../testing/office.ts";
import {
  blame,
  decisionRecords,
  erasePayloads,
  incidentOf,
  replay,
  stateAt,
  timelineOf,
  tune,
  tunedPolicy,
  verifyStore,
} from "./index.ts";

const orders = "app://shop/orders";
const under = (written) => ({ policy: policySchema.parse(written) });

describe("what-if", () => {
  it("tells what a rule would have caught from what it would have interrupted, and where runs diverge", async () => {
    const { runtime, run, harm } = await openOffice();
    await run(
      "a",
      effectOn("read", orders, "none-needed"),
      effectOn("delete", "tmp://1"),
      effectOn("delete", "tmp://2"),
    );
    await harm(await run("b", effectOn("delete", orders)));
    const rules = [{ id: "r", when: 'effects.exists(e, e.verb == "delete")', verdict: "ask" }];
    expect(await replay(runtime, {}, under({ rules }))).toMatchObject({
      decisions: 4,
      changed: [
        { step: "2", consequence: "needless", diverges: "here" },
        { step: "3", consequence: "needless", diverges: "earlier" },
        { agent: "b", outcome: "harmed", consequence: "caught", diverges: "here" },
      ],
      totals: { caught: 1, needless: 2, runsDiverged: 2 },
    });
  });

  it("folds affect and breakers again under other settings", async () => {
    const { runtime, run, harm } = await openOffice();
    await harm(await run("a", effectOn("delete", orders)));
    const wary = await run("b", effectOn("delete", orders));
    for (const fails of [true, true, false]) await run("c", effectOn("modify", "db://x/y", "snapshot", { fails }));

    const changes = async (policy) =>
      (await replay(runtime, {}, under(policy))).changed.map(({ agent, now }) => [agent, now]);
    expect(await changes({ affect: { healAfter: 16 } })).toEqual([]);
    expect(await changes({ affect: { enabled: false } })).toEqual([["b", "protect"]]);
    expect(await changes({ breakers: { errors: { agent: 2 } } })).toEqual([["c", "ask"]]);
    const alone = await replay(
      await exported(runtime.log, wary.run),
      { run: wary.run },
      under({ affect: { gamma: 0.5 } }),
    );
    expect(alone).toMatchObject({ changed: [], readingsAsLogged: true });
  });

  it("folds only the emotions again where the breakers' settings are the same, version by version", async () => {
    const { runtime, run, harm } = await openOffice();
    const breakers = { errors: { agent: 2 } };
    const failTwice = async (agent) => {
      for (const fails of [true, true, false])
        await run(agent, effectOn("modify", `db://${agent}`, "snapshot", { fails }));
    };
    await failTwice("before");
    await applyPolicy(runtime, { breakers }, "ann");
    await failTwice("after");
    await harm(await run("a", effectOn("delete", orders)));
    await run("b", effectOn("delete", orders));

    const changes = async (affect) =>
      (await replay(runtime, {}, under({ breakers, affect }))).changed.map(({ agent, was, now }) => [agent, was, now]);
    expect(await changes({ tau: 1 })).toEqual([["before", "protect", "ask"]]);
    expect(await changes({ tau: 1, kappa: 0 })).toEqual([
      ["before", "protect", "ask"],
      ["b", "ask", "protect"],
    ]);
  });
});

describe("replay without the key", () => {
  const secret = effectOn("modify", orders, "snapshot", { note: "token=abcd1234efgh" });
  it.each([
    ["reads the secret", 'args.note.endsWith("efgh")', ["rule r"]],
    ["is itself redacted", 'args.note == "token=abcd1234efgh"', ["rule r"]],
    ["gives up before it", 'agent == "other" && args.note.endsWith("efgh")', undefined],
    ["reads another argument", 'args.verb == "modify"', undefined],
    ["reads the effects", 'effects.exists(e, e.verb == "modify")', undefined],
  ])("knows whether it is exact when a rule %s", async (_how, when, dependsOn) => {
    const office = await openOffice();
    await applyPolicy(office.runtime, { rules: [{ id: "r", when, verdict: "deny" }] }, "ann");
    const { run } = await office.run("a", secret);
    expect(await replay(office.runtime, { run })).toEqual({ decisions: 1, changed: [] });
    const { changed, uncertain } = await replay(await exported(office.runtime.log, run), { run });
    expect([changed, uncertain?.[0].dependsOn]).toEqual([[], dependsOn]);
  });
});

it("an incident follows a change and a scar across agents, and leaves bystanders out", async () => {
  const { runtime, run, harm, host } = await openOffice();
  const cause = await run("editor", effectOn("modify", "app://shop/config"));
  await run("asker", effectOn("modify", "app://shop/config", "impossible"));
  await run("bystander", effectOn("modify", "app://blog/post"));
  const subject = await run(
    "janitor",
    effectOn("read", "app://shop/config", "none-needed"),
    effectOn("delete", orders),
  );
  await harm(subject);
  const wary = await run("archivist", effectOn("delete", orders));

  const incident = await incidentOf(runtime, subject.run);
  expect(incident.runs.map(({ run, role }) => [run, role])).toEqual([
    [subject.run, "subject"],
    [cause.run, "cause"],
    [wary.run, "consequence"],
  ]);
  expect(incident.links).toContainEqual(expect.objectContaining({ from: subject.run, to: wary.run, kind: "scarred" }));
  expect(incident.remedies).toMatchObject([{ step: "2", totals: { caught: 1, needless: 0 } }]);

  expect((await blame(runtime, `${orders}/7`)).map(({ agent }) => agent)).toEqual(["janitor"]);
  await answerApproval(runtime, wary.approval, { approved: true, by: "ann" });
  await host.settle(wary.run);
  expect(await blame(runtime, "app://shop", { limit: 2 })).toMatchObject([
    { agent: "archivist", approver: { by: "ann" }, outcome: "approved", readings: { affect: { scars: [{}] } } },
    { agent: "janitor", outcome: "harmed", undone: true, touched: [orders] },
  ]);

  const scarring = (await timelineOf(runtime, subject.run)).find(({ type }) => type === "scar.formed");
  const before = await stateAt(runtime, { run: subject.run, version: scarring.version - 1 });
  const after = await stateAt(runtime, { position: scarring.position });
  expect([before.fleet.scars.length, after.fleet.scars.length, after.run.status]).toEqual([0, 1, "completed"]);
});

it("erasing one step leaves the others, the verdicts and the chain, and waits for the run's end", async () => {
  const { runtime, run, host } = await openOffice();
  await applyPolicy(
    runtime,
    { rules: [{ id: "r", when: 'has(args.note) && args.note == "private"', verdict: "ask" }] },
    "ann",
  );
  const { run: id, approval } = await run(
    "a",
    effectOn("modify", orders, "snapshot", { note: "public" }),
    effectOn("modify", orders, "snapshot", { note: "private" }),
  );
  const request = { by: "ann", reason: "asked to", step: "2" };
  await expect(erasePayloads(runtime, id, request)).rejects.toThrow("has not ended");
  await answerApproval(runtime, approval, { approved: false, by: "ann", reason: "That is private." });
  await host.settle(id);

  await erasePayloads(runtime, id, request);
  expect(JSON.stringify(await timelineOf(runtime, id))).not.toContain("private");
  expect(await decisionRecords(runtime, id)).toMatchObject([
    { action: { args: { note: "public" } } },
    { verdict: "ask", outcome: "rejected", erased: true },
  ]);
  expect((await verifyStore(runtime)).ok).toBe(true);
  expect(await replay(await exported(runtime.log, id), { run: id })).toMatchObject({
    changed: [],
    uncertain: [{ step: "2" }],
  });
});

it("tuning learns where harm is done, and its proposal stops the next such step and no other", async () => {
  const { runtime, run, harm } = await openOffice();
  await expect(tune(runtime)).rejects.toThrow("too little history");
  await applyPolicy(runtime, { affect: { enabled: false }, breakers: { enabled: false } }, "ann");
  for (let number = 0; number < 20; number++) {
    await run("a", ...["cache", "cache", "logs"].map((place) => effectOn("delete", `app://shop/${place}/${number}`)));
    await harm(await run("b", effectOn("delete", `app://shop/ledger/${number}`)));
  }
  const tuning = await tune(runtime);
  expect(tuning).toMatchObject({
    isBetter: true,
    heldOut: { current: { harmful: 6, missed: 6 }, proposed: { missed: 0, interrupted: 0 } },
  });
  expect(tuning.risks.harmful.findIndex(Boolean)).toBeGreaterThan(tuning.risks.normal.findLastIndex(Boolean));

  const policy = await tunedPolicy(runtime, tuning);
  expect((await replay(runtime, { after: tuning.heldOut.after }, under(policy))).totals).toMatchObject({
    caught: 6,
    needless: 0,
  });
  await applyPolicy(runtime, policy, "ann");
  expect((await run("c", effectOn("delete", "app://shop/ledger/99"))).status).toBe("waiting");
  expect((await run("c", effectOn("delete", "app://shop/cache/99"))).status).toBe("completed");
  expect((await replay(runtime, {})).changed).toEqual([]);
});
