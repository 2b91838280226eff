import { linkSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { assess, perform, sqliteBench } from "./testing/bench.ts";
import { expectRoundTrip, sqlContract } from "./testing/contract.ts";

const odd = [
  "'a' || char(0) || 'b'",
  "x'00ff'",
  "x''",
  "cast(x'ff' as text)",
  "9223372036854775807",
  "1",
  "1.0",
  "'1'",
  "0.1 + 0.2",
  "9e999",
];

sqlContract({
  open: sqliteBench,
  serial: "integer primary key autoincrement",
  values: { "": odd, real: odd, "text collate nocase": [...odd, "'A'", "'a'"] },
  endless: "with recursive n(i) as (select 1 union all select i from n) select count(*) from n",
});

test.each(["delete from t", "replace into t values ('a', 5)", "update t set v = 7", "drop table t"])(
  "takes back what triggers did, without firing them: %s",
  async (query) => {
    const bench = await sqliteBench(`
      create table t (k text primary key, v) without rowid; create table audit (what);
      insert into t values ('a', ${odd.join(" || ")}), ('b', x'');
      create trigger noted after delete on t begin insert into audit values (old.k); end;`);
    await expectRoundTrip(bench, query);
  },
);

test("rebuilds a table whose schema has double-quoted strings", async () => {
  const bench = await sqliteBench(`create table t (a check (a <> "bad")); insert into t values ('good');
    create index some on t (a) where a <> "rare"`);
  await expectRoundTrip(bench, "drop table t");
});

test("undoes a REPLACE, and the deletion of rows that were orphans already", async () => {
  const bench = await sqliteBench(`pragma foreign_keys = off; create table p (id integer primary key, u unique);
    create table c (p references p); insert into p values (1, 'a'), (2, 'b'); insert into c values (9);`);
  await expectRoundTrip(bench, "insert or replace into p values (1, 'b')");
  await expectRoundTrip(bench, "delete from c");
});

test("returns values whole", async () => {
  const query = "select 'a' || char(0) || 'b' v, x'ff' v, 9007199254740993 big, typeof(?) given";
  expect((await perform(await sqliteBench(""), query, { params: [1] })).output).toEqual({
    rows: [{ v: "a\0b", v_2: { base64: "/w==" }, big: "9007199254740993", given: "integer" }],
    rowCount: 1,
  });
});

test.each([
  ["select ? a, $2 b", { a: 1, b: 2 }],
  ["select $2 a, ?1 b, $02 c", { a: 2, b: 1, c: 2 }],
  ["select :x a, @y b, :x c", { a: 1, b: 2, c: 1 }],
  ["select $x a, ? b, '?' \"$3\", 0 [?], 0 a$4 /* ?\n? */ -- ?", { a: 1, b: 2, $3: "?", "?": 0, a$4: 0 }],
])("binds %j", async (query, row) => {
  expect((await perform(await sqliteBench(""), query, { params: [1, 2] })).output.rows).toEqual([row]);
});

test.each([
  ["update t set a = $1, b = $2", [1], "need 2 params, and 1 were"],
  ["update t set a = ?", [], "need 1 params, and 0 were"],
  ["update t set a = ?", [1, 2], "need 1 params, and 2 were"],
  ['delete from t where "misspelt" <> 1', [], "no such column"],
])("refuses %s with %j", async (query, params, cause) => {
  const bench = await sqliteBench("create table t (a, b); insert into t values (7, 8)");
  const before = bench.dump();
  expect(await perform(bench, query, { params })).toMatchObject({ ok: false, error: expect.stringContaining(cause) });
  expect(bench.dump()).toBe(before);
});

test("Qualm's own database is out of reach however it is spelled", async () => {
  const { place } = await sqliteBench("");
  const own = join(place.home, "log.db");
  mkdirSync(place.home);
  writeFileSync(own, "");
  symlinkSync(own, join(place.workspace, "soft"));
  linkSync(own, join(place.workspace, "hard"));
  const calls = [
    ["soft"],
    ["hard"],
    [`sqlite://${own}`],
    ["../state/log.db"],
    ["app.db", "attach 'file:soft?mode=ro' as q"],
  ];
  for (const [database = "", query = "select 1"] of calls) {
    expect((await assess({ place, database }, query))[0]?.tags).toEqual(["governance"]);
  }
});

test("a percent sign in a file's name is read as SQLite reads it", async () => {
  const bench = await sqliteBench("");
  const escaped = encodeURIComponent(join(bench.place.home, "log.db"));
  expect(await assess(bench, `attach 'file:${escaped}' as own`)).toMatchObject([{ tags: ["governance"] }]);
  expect(await assess(bench, "vacuum into '100%.db'")).toMatchObject([{ note: "opens 100%.db for writing" }]);
});

test.each(["sqlite:100%.db", "postgres://shop:50%off@127.0.0.1:1/shop"])(
  "a stray percent sign in %s is named as the cause",
  async (database) => {
    const { place } = await sqliteBench("");
    await expect(assess({ place, database }, "select 1", false)).rejects.toThrow("such as % as %25");
  },
);
