// What a peer is asked to do. It checks nothing and captures nothing.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { stepsPerSecond } from "./rate.mjs";

export const order = JSON.parse(process.argv[2]);

export const work = {
  async noOp() {},
  write: (lane) => writeFile(join(order.folder, `${lane}.txt`), `${Math.random()}\n`),
  async plan() {
    const body = JSON.stringify({ model: "scripted", messages: [{ role: "user", content: "Work." }] });
    return (await fetch(`${order.modelUrl}/chat/completions`, { method: "POST", body })).json();
  },
};

/** The durable pieces of work that make up one step of each kind. */
const piecesOf = { steps: ["noOp"], write: ["write"], llm: ["plan", "noOp"] };

/** Prints the rate for each case of the order, and ends the process. */
export async function report(runOn) {
  const rates = {};
  for (const { name, kind, lanes } of order.cases) {
    rates[name] = await stepsPerSecond(lanes, (lane) => runOn(piecesOf[kind], lane));
  }
  process.send(rates, () => process.exit());
}
