import type { Json } from "@qualm/core";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { assess, type Bench, perform, undo } from "./bench.ts";

export interface Dialect {
  open(schema: string): Promise<Bench>;
  serial: string;
  /** Column types, each with values that are easy to spoil. */
  values: Record<string, string[]>;
  endless: string;
}

export async function expectRoundTrip(bench: Bench, query: string) {
  const before = bench.dump();
  const { error, capture } = await perform(bench, query);
  expect(error).toBeUndefined();
  expect(bench.dump()).not.toBe(before);
  expect((await undo(bench, capture))?.refused).toEqual([]);
  expect(await undo(bench, capture)).toEqual({ restored: [], refused: [] });
  expect(bench.dump()).toBe(before);
}

/** What holds on every database. */
export function sqlContract({ open, serial, values, endless }: Dialect) {
  const shop = () =>
    open(`
      create table users (id ${serial}, name text unique, note text default 'none');
      create table orders (id int primary key, owner int references users on delete cascade on update cascade);
      create table visits (owner int references users on delete set null on update cascade, page text);
      create index by_page on visits (page);
      insert into users (name) values ('a'), ('b'), ('c');
      insert into orders values (1, 1), (2, 2);
      insert into visits values (1, 'x'), (1, 'x'), (null, 'x'), (2, 'y');`);

  test.each([
    "delete from users where id = 1",
    "update users set id = id + 10",
    "insert into users (name) values ('a'), ('z') on conflict (name) do update set note = 'again'",
    "begin; delete from orders; update users set name = name || '!'; commit",
    "drop table visits",
    "alter table users drop column note",
    "alter table users add column age int default 3; create index by_age on users (age)",
    "create table copies as select * from users; create index by_owner on orders (owner)",
  ])("undoes exactly, and only once: %s", async (query) => expectRoundTrip(await shop(), query));

  test("names a row that changed later, and with force captures it first", async () => {
    const bench = await shop();
    const { capture } = await perform(bench, "update users set note = $2 where id < $1", { params: [3, "mine"] });
    expect((await undo(bench, capture, { dryRun: true }))?.diff).toMatch(/^-.*mine.*\n\+.*none/m);
    await bench.exec("update users set note = 'theirs' where id > 1");
    const later = bench.dump();
    expect((await undo(bench, capture))?.refused).toMatchObject([{ reason: "the row with id = 2 has changed since" }]);
    expect(bench.dump()).toBe(later);
    const displaced: Json[] = [];
    await undo(bench, capture, { force: true, record: async (value) => void displaced.push(value) });
    const { output } = await perform(bench, "select note from users order by id");
    expect(output).toEqual({ rows: [{ note: "none" }, { note: "none" }, { note: "theirs" }], rowCount: 3 });
    await undo(bench, displaced[0] ?? null);
    expect(bench.dump()).toBe(later);
  });

  test("does not take a later row along by cascade", async () => {
    const bench = await shop();
    const { capture } = await perform(bench, "insert into users (name) values ('d')");
    await bench.exec("insert into orders values (9, 4)");
    const later = bench.dump();
    expect((await undo(bench, capture))?.refused).toMatchObject([{ reason: expect.stringMatching(/row/) }]);
    expect(bench.dump()).toBe(later);
  });

  test("brings a dropped column back round later work in the others", async () => {
    const bench = await shop();
    const { capture } = await perform(bench, "alter table users drop column note");
    await bench.exec("update users set name = 'later' where id = 1");
    expect((await undo(bench, capture))?.refused).toEqual([]);
    expect(await undo(bench, capture)).toEqual({ restored: [], refused: [] });
    const { output } = await perform(bench, "select * from users where id = 1");
    expect(output).toMatchObject({ rows: [{ name: "later", note: "none" }] });
  });

  test("prices cascades, and asks past the size limit", async () => {
    const bench = await shop();
    expect((await assess(bench, "delete from users")).map(({ note, recovery }) => `${recovery}: ${note}`)).toEqual([
      "snapshot: deletes every row of users",
      "snapshot: deletes rows of orders through a foreign key",
      "snapshot: changes rows of visits through a foreign key",
    ]);
    await bench.exec(`with recursive n(i) as (select 1 union all select i + 1 from n where i < 51000)
      insert into visits select null, 'z' from n`);
    expect(await assess(bench, "delete from visits")).toMatchObject([{ recovery: "impossible", tags: ["uncaptured"] }]);
    await expect(perform(bench, "delete from visits where page = 'z'")).rejects.toThrow("at most 50000 rows");
    expect((await perform(bench, "select * from visits")).output).toMatchObject({ rowCount: 51_004, truncated: true });
    expect((await perform(bench, "delete from visits")).output).toEqual({ rows: [], rowCount: 51_004 });
  });

  test("a failed or cancelled query changes nothing", async () => {
    const bench = await shop();
    const before = bench.dump();
    const failed = await perform(bench, "delete from visits; insert into orders values (1, 1)");
    expect(failed).toMatchObject({ ok: false, untouched: true });
    const cancelled = await perform(bench, `delete from visits; ${endless}`, { signal: AbortSignal.timeout(500) });
    expect(cancelled).toMatchObject({ ok: false, untouched: true });
    expect(bench.dump()).toBe(before);
  });

  const scenario = fc.constantFrom(...Object.keys(values)).chain((type) => {
    const value = fc.constantFrom("null", ...(values[type] ?? []));
    const number = fc.integer({ min: 1, max: 4 });
    const action = fc
      .tuple(fc.constantFrom("parent", "child"), number, value)
      .chain(([table, n, v]) =>
        fc.constantFrom(
          `delete from ${table} where n <= ${n}`,
          `update ${table} set v = ${v} where n >= ${n}`,
          `update ${table} set n = n + 10 where n = ${n}`,
          `insert into parent values (${n}, ${v}) on conflict (n) do update set v = excluded.v`,
          "alter table parent drop column v",
          "drop table child",
        ),
      );
    return fc.record({
      type: fc.constant(type),
      rule: fc.constantFrom("cascade", "set null"),
      key: fc.constantFrom("", "primary key"),
      rows: fc.array(fc.tuple(number, value), { minLength: 2, maxLength: 8 }),
      steps: fc.array(fc.tuple(action, fc.constantFrom("lives", "dies before commit", "dies after commit")), {
        minLength: 1,
        maxLength: 4,
      }),
    });
  });

  test("random schemas and steps undo to the same dump, wherever they die", async () => {
    const property = fc.property(scenario, async ({ type, rule, key, rows, steps }) => {
      const bench = await open(`
        create table parent (n int ${key || "unique"}, v ${type}, twice int generated always as (n * 2) stored);
        create table child (n int references parent (n) on delete ${rule} on update cascade, v ${type});
        ${rows.map(([n, v]) => `insert into parent values (${n}, ${v}) on conflict do nothing; insert into child values (${n}, ${v}), (${n}, ${v});`).join("")}`);
      const before = bench.dump();
      const undos = [];
      for (const [query, fate] of steps) {
        const onRecord = () => fate === "dies before commit" && Promise.reject(new Error("died"));
        const { capture, recorded, effects } = await perform(bench, query, { onRecord });
        expect(effects.map(({ recovery }) => recovery)).not.toContain("impossible");
        undos.unshift(() => undo(bench, fate === "lives" ? capture : recorded, { interrupted: fate !== "lives" }));
      }
      for (const takeBack of undos) expect((await takeBack())?.refused).toEqual([]);
      expect(bench.dump()).toBe(before);
    });
    await fc.assert(property, { seed: 7, numRuns: 20, endOnFailure: true });
  });
}
