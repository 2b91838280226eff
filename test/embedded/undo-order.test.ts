import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { expect, it } from "vitest";
import { embedded, program, shell, write } from "../support/qualm.ts";

it("steps that a refused step builds on wait for it, so that a forced undo afterwards is exact", async () => {
  const machine = await embedded();
  const steps = [write("first/a", "1"), write("apart", "1"), shell("mv first second"), shell("mv second third; : > b")];
  const { run } = (await machine.run(steps)).json;
  machine.files({ b: "later work" });

  const expected = { undone: [{ step: "2" }], refused: [{ step: "4" }, { step: "3" }, { step: "1" }] };
  expect((await machine.json("undo", run, "--dry-run")).json).toMatchObject(expected);
  expect((await machine.json("undo", run)).json).toMatchObject(expected);
  expect(readdirSync(machine.workspace).sort()).toEqual(["b", "third"]);

  expect((await machine.json("undo", run, "--force")).code).toBe(0);
  expect(readdirSync(machine.workspace)).toEqual([]);
});

it("a dry run sees past a table that a newer step of the run dropped", async () => {
  const machine = await embedded();
  const sql = (query) => ({ tool: "sql", args: { database: "app.db", query } });
  await machine.run([sql("create table t(id integer primary key); insert into t values (1), (2)")]);
  const { run } = (await machine.run([sql("delete from t where id = 1"), sql("drop table t")])).json;
  const expected = { code: 0, json: { undone: [{ step: "2" }, { step: "1" }], refused: [] } };
  expect(await machine.json("undo", run, "--dry-run")).toMatchObject(expected);
  expect(await machine.json("undo", run)).toMatchObject(expected);
});

it("undo works from a shell whose current folder the run deleted", async () => {
  const machine = (await embedded()).files({ "notes/a": "1" });
  const plan = machine.document({ steps: [{ tool: "fs.delete", args: { path: "notes" } }] });
  const script = 'cd notes; run=$(cd ..; "$0" "$1" run "$2" | cut -d" " -f2); "$0" "$1" undo "$run"';
  const options = { cwd: machine.workspace, env: machine.env, stdio: "pipe" };
  expect(`${execFileSync("bash", ["-c", script, process.execPath, program, plan], options)}`).toContain("undone");
  expect(machine.read("notes/a")).toBe("1");
});
