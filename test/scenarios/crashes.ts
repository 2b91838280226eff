import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { eventually, shell, write } from "../support/qualm.ts";
import { startService } from "../support/service.ts";

const never = () => new Promise(() => {});

export function describeCrashes(setUp, killPoints) {
  const numbers = Array.from({ length: 20 }, (_, index) => index + 1);
  const appends = numbers.map((n) =>
    n % 2
      ? shell(`echo ${n} >> out.txt`)
      : { tool: "fs.write", args: { path: "out.txt", content: `${n}\n`, append: true } },
  );
  const eachOnce = `${numbers.join("\n")}\n`;

  describe("after kill -9", () => {
    it.each(killPoints)("at line %i plus %i ms, a plan finishes with each effect once", async (line, delayMs) => {
      const machine = await setUp();
      const { crash, resume } = await machine.launch(appends);
      await expect
        .poll(() => machine.read("out.txt")?.split("\n").length ?? 0, { timeout: 40_000, interval: 1 })
        .toBeGreaterThanOrEqual(line);
      await sleep(delayMs);
      await crash();
      expect((await resume()).json.status).toBe("completed");
      expect(machine.read("out.txt")).toBe(eachOnce);
    });

    it("a step's children stop, and a send whose outcome is unknown goes to a person", async () => {
      const machine = await setUp();
      const service = await startService(({ path }) => (path === "/charge" ? never() : {}));
      const command = `(while true; do curl -s ${service.url}/alive; sleep 0.05; done) & curl -s -d 5 ${service.url}/charge`;
      const { run, done, crash, resume } = await machine.launch([shell(command), write("receipt.txt", "paid")]);
      const approving = machine.start(["approve", (await done).json.approval]);
      await eventually(service.calls).toContain("POST /charge");
      await Promise.all([approving.kill(), crash()]);

      const { code, json, stderr } = await resume();
      const heard = service.requests.length;
      expect([code, json.status]).toEqual([3, "waiting"]);
      expect(stderr).toContain("The outcome of step 1 is unknown");
      expect((await machine.json("approve", run, "--done")).json.status).toBe("completed");
      expect([service.requests.length, service.calls().filter((call) => call === "POST /charge").length]).toEqual([
        heard,
        1,
      ]);
    });

    it("an idempotent request is sent again with the same key", async () => {
      const machine = await setUp();
      const service = await startService((_request, count) => (count === 1 ? never() : {}));
      const { crash, resume } = await machine.launch([
        service.step("PUT", "/flag", { undo: service.step("PUT", "/flag") }),
      ]);
      await eventually(service.calls).toEqual(["PUT /flag"]);
      await crash();
      expect((await resume()).json.status).toBe("completed");
      const keys = service.requests.map(({ headers }) => headers["idempotency-key"]);
      expect(keys).toEqual([expect.any(String), keys[0]]);
    });
  });

  it("a frozen driver keeps its run, and no second process acts on it", async () => {
    const machine = await setUp();
    const { run, child, done } = await machine.launch(appends);
    await expect.poll(() => machine.read("out.txt"), { timeout: 40_000, interval: 1 }).toBeDefined();
    const driver = machine.isCluster ? machine.worker.child : child;
    driver.kill("SIGSTOP");
    await sleep(200);
    const frozenAt = machine.read("out.txt");
    if (machine.isCluster) {
      await machine.startWorker();
      // Long enough for Temporal to give the frozen attempt up and offer it to the new worker.
      await sleep(7000);
    } else expect((await machine.json("resume", run)).json.status).toBe("running");
    expect(machine.read("out.txt")).toBe(frozenAt);

    driver.kill("SIGCONT");
    expect((await done).json.status).toBe("completed");
    expect(machine.read("out.txt")).toBe(eachOnce);
  });
}
