import { it } from "vitest";
import { describeFleet } from "../scenarios/fleet.ts";
import { nap } from "../scenarios/orchestration.ts";
import { embedded, eventually, write } from "../support/qualm.ts";

describeFleet(embedded);

it("a worker takes over a run whose command is killed", async () => {
  const machine = await embedded();
  await machine.startWorker();
  const { seen, kill } = await machine.launch([nap("500ms"), write("a.txt", "a")]);
  await eventually(() => seen.stderr).toContain("waiting");
  await kill();
  await eventually(() => machine.read("a.txt")).toBe("a");
});
