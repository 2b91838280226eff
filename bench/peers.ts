import { execFileSync, fork } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

export interface Case {
  name: string;
  kind: "steps" | "write" | "llm";
  lanes: number;
}

export interface Order {
  peer: "dbos" | "langgraph" | "temporal" | "temporal-local";
  cases: Case[];
  folder: string;
  databaseUrl: string;
  temporalAddress: string;
  modelUrl: string;
}

const folder = "bench/peers";

/** A peer's steps a second by case, measured in a process of its own. */
export function measurePeer(order: Order): Promise<Record<string, number>> {
  if (!existsSync(join(folder, "node_modules"))) {
    execFileSync("npm", ["ci", "--ignore-scripts", "--workspaces=false"], { cwd: folder, stdio: ["ignore", 2, 2] });
  }
  const program = join(folder, `${order.peer.replace("-local", "")}.mjs`);
  return new Promise((resolve, reject) => {
    let rates: Record<string, number> | undefined;
    fork(program, [JSON.stringify(order)], { stdio: ["ignore", 2, 2, "ipc"] })
      .on("message", (message: Record<string, number>) => {
        rates = message;
      })
      .on("close", (code) => (rates ? resolve(rates) : reject(new Error(`${order.peer} exited with ${code}.`))));
  });
}
