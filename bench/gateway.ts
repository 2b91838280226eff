import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { type Figure, percentile, timeEach } from "../packages/lab/src/bench/figure.ts";
import { onScratchMachine, program } from "./scratch-machine.ts";

const rounds = 5;
const callsInRound = 200;
const server = resolve("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");

/** Calls to the reference filesystem server, back to back, directly and through the gateway. */
export function measure(): Promise<Figure[]> {
  return onScratchMachine(async (machine) => {
    const connect = async (args: string[]): Promise<Client> => {
      const client = new Client({ name: "bench", version: "1" });
      await client.connect(new StdioClientTransport({ ...machine, command: process.execPath, args, stderr: "ignore" }));
      return client;
    };
    const direct = await connect([server, machine.cwd]);
    const gated = await connect([program, "mcp", "--", process.execPath, server, machine.cwd]);
    const path = join(machine.cwd, "a.txt");
    const content = "A line of a source file, of about the usual length.\n".repeat(80);
    writeFileSync(path, content);

    const figures: Figure[] = [];
    for (const [name, args] of Object.entries({ read_text_file: { path }, write_file: { path, content } })) {
      const call = async (client: Client): Promise<void> => {
        const result = await client.callTool({ name, arguments: args });
        if (result.isError) throw new Error(JSON.stringify(result));
      };
      const [alone, through]: [number[], number[]] = [[], []];
      for (let round = 0; round < rounds; round++) {
        alone.push(...(await timeEach(callsInRound, () => call(direct))));
        through.push(...(await timeEach(callsInRound, () => call(gated))));
      }
      const added = (share: number): number => percentile(through, share) - percentile(alone, share);
      figures.push(
        { case: `gateway, ${name} of 4 KB: directly, median`, value: percentile(alone, 0.5), unit: "ms" },
        { case: `gateway, ${name} of 4 KB: added, median`, value: added(0.5), unit: "ms" },
        { case: `gateway, ${name} of 4 KB: added, 95th percentile`, value: added(0.95), unit: "ms" },
      );
    }
    await Promise.all([direct.close(), gated.close()]);
    return figures;
  });
}
