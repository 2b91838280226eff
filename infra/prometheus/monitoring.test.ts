import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { up } from "../../test/browser/console.ts";
import { Machine } from "../../test/support/qualm.ts";
import { scratchFolder, writeFiles } from "../../test/support/scratch.ts";
import { requireProgram } from "../servers/programs.mjs";

const [alerts, dashboard] = ["prometheus/alerts.yaml", "grafana/dashboard.json"].map((file) =>
  readFileSync(join("infra", file), "utf8"),
);

let promtool;
beforeAll(async () => {
  const { file, env } = await requireProgram({
    command: "promtool",
    apt: "prometheus",
    conda: "prometheus",
    brew: "prometheus",
  });
  promtool = (...args) => {
    const { status, stdout, stderr } = spawnSync(file, args, { env, encoding: "utf8" });
    expect(status, stdout + stderr).toBe(0);
  };
}, 600_000);

it("raises each alert on its signal, and none on a quiet fleet", () => {
  promtool("test", "rules", "infra/prometheus/alerts.test.yaml");
});

it("has valid PromQL in every panel", () => {
  const rules = JSON.parse(dashboard).panels.flatMap(({ id, targets }) =>
    targets.map(({ expr }) => ({ record: `panel_${id}`, expr: expr.replace("$__rate_interval", "1m") })),
  );
  const folder = scratchFolder();
  writeFiles(folder, { "panels.yaml": JSON.stringify({ groups: [{ name: "panels", rules }] }) });
  promtool("check", "rules", join(folder, "panels.yaml"));
});

it("names only metrics that a new server serves", async () => {
  const machine = new Machine();
  const { token } = (await machine.json("token", "create", "prometheus", "--role", "viewer")).json;
  const response = await fetch(`${(await up(machine)).url}/metrics`, { headers: { authorization: `Bearer ${token}` } });
  const served = (await response.text()).match(/^qualm_\w+/gm);
  const named = [...new Set(`${alerts}${dashboard}`.match(/qualm_\w+/g))];
  expect(named.length).toBeGreaterThan(5);
  expect(served).toEqual(expect.arrayContaining(named));
});
