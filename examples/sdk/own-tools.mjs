// An agent in code sets a flag and opens a ticket, and both are then taken back. It needs no key: node own-tools.mjs
import { connect, defineAgent, defineTool } from "qualm";
import { z } from "zod";

const flags = { checkout: "v1" };
const tickets = [];

const setFlag = defineTool({
  name: "flags.set",
  description: "Sets a feature flag.",
  schema: z.object({ flag: z.string(), value: z.string() }),
  effects: ({ flag }) => [{ verb: "modify", resource: `flags://staging/${encodeURIComponent(flag)}` }],
  capture: ({ flag }) => flags[flag],
  run: ({ flag, value }) => Object.assign(flags, { [flag]: value }),
  undo: (value, { flag }) => Object.assign(flags, { [flag]: value }),
});

const openTicket = defineTool({
  name: "tickets.open",
  description: "Opens a ticket, and returns its number.",
  schema: z.object({ title: z.string() }),
  effects: [{ verb: "create", resource: "tickets://ops" }],
  run: ({ title }) => tickets.push({ title, open: true }),
  compensate: (number) => Object.assign(tickets[number - 1], { open: false }),
});

const releaser = defineAgent({
  name: "releaser",
  tools: [setFlag, openTicket],
  planner: ({ goal, history }) =>
    history.length > 0
      ? history.map(({ tool, status }) => `${tool} ${status}`).join(", ")
      : [
          { tool: "flags.set", args: { flag: "checkout", value: "v2" } },
          { tool: "tickets.open", args: { title: goal } },
        ],
});

const qualm = await connect();
const { run, summary } = await releaser.run(qualm, "Release the new checkout");
console.log(summary, JSON.stringify({ flags, tickets }));
await qualm.undo(run);
console.log("undone", JSON.stringify({ flags, tickets }));
await qualm.close();
