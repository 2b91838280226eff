import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Figure } from "../packages/lab/src/bench/figure.ts";
import { fetchPackage } from "./fetch-package.ts";
import { onScratchMachine, program } from "./scratch-machine.ts";

const node = process.execPath;
const server = resolve("bench/conformance-server.mjs");
const bridge = resolve("bench/stdio-bridge.mjs");
/** The suite has no one to approve a call, so the policy has to know the tools. */
const policy = { mcp: { servers: { suite: { tools: { "*": [{ verb: "read" }] } } } } };

/** The official MCP server scenarios, directly and through the gateway. Throws if the gateway fails any more of them. */
export function measure(): Promise<Figure[]> {
  const suite = join(fetchPackage("@modelcontextprotocol/conformance", "0.1.16"), "dist/index.js");

  return onScratchMachine(async (machine) => {
    writeFileSync(join(machine.cwd, "policy.json"), JSON.stringify(policy));
    execFileSync(node, [program, "policy", "apply", "policy.json"], { ...machine, stdio: "ignore" });
    const serving = async <Result>(args: string[], work: (url: string) => Result): Promise<Awaited<Result>> => {
      const child = spawn(node, args, { ...machine, stdio: ["ignore", "pipe", "inherit"] });
      try {
        return await work(`${await once(child.stdout, "data")}`.trim());
      } finally {
        child.kill();
      }
    };
    const runSuite = (url: string): Map<string, boolean> => {
      const { stdout } = spawnSync(node, [suite, "server", "--url", url], { ...machine, encoding: "utf8" });
      return new Map([...stdout.matchAll(/^([✓✗]) ([\w-]+): /gm)].map(([, mark, name = ""]) => [name, mark === "✓"]));
    };
    const gateway = [bridge, node, program, "mcp", "--name", "suite"];
    const direct = await serving([server, "--http"], runSuite);
    const results = {
      directly: direct,
      "through the gateway, to stdio": await serving([...gateway, "--", node, server], runSuite),
      "through the gateway, to HTTP": await serving([server, "--http"], (url) =>
        serving([...gateway, "--url", url], runSuite),
      ),
    };
    if (direct.size === 0) throw new Error("The conformance suite reported nothing.");
    return Object.entries(results).map(([way, passes]) => {
      const lost = [...direct.keys()].filter((name) => direct.get(name) && !passes.get(name));
      if (lost.length > 0) throw new Error(`These pass directly, but not ${way}: ${lost.join(", ")}.`);
      const value = [...passes.values()].filter(Boolean).length;
      return { case: `MCP conformance, ${way}`, value, unit: `of ${direct.size} scenarios` };
    });
  });
}
