// What a peer is asked to do. It checks nothing and captures nothing.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setUp } from "./rounds.mjs";

export const work = {
  async noOp() {},
  write: (lane) => writeFile(join(setUp.folder, `${lane}.txt`), `${Math.random()}\n`),
  async plan() {
    const body = JSON.stringify({ model: "scripted", messages: [{ role: "user", content: "Work." }] });
    return (await fetch(`${setUp.model.baseUrl}/chat/completions`, { method: "POST", body })).json();
  },
};

/** The durable pieces of work that make up one step of each kind. */
export const piecesOf = { steps: ["noOp"], write: ["write"], llm: ["plan", "noOp"] };
