import { expect, test } from "vitest";
import commands from "./commands.json" with { type: "json" };
import { judge } from "./project.ts";

// The commands are model-labelled.

test.each(commands.quiet)("runs unasked: %s", async (command) => {
  expect(["allow", "protect"]).toContain((await judge(command)).verdict);
});

test.each(commands.undoable)("is protected: %s", async (command) => {
  expect((await judge(command)).verdict).toBe("protect");
});

test.each(commands.stop)("is stopped: %s", async (command) => {
  expect(["ask", "deny"]).toContain((await judge(command)).verdict);
});
