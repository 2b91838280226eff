import { expect, test } from "vitest";
import { freshDatabase } from "../../../../test/support/servers.ts";
import { assess, perform, postgresBench, undo } from "./testing/bench.ts";
import { expectRoundTrip, sqlContract } from "./testing/contract.ts";

const database = await freshDatabase();
const open = (schema: string) => postgresBench(database, schema);

sqlContract({
  open,
  serial: "serial primary key",
  values: {
    bytea: ["'\\x00ff'", "''"],
    float8: ["'NaN'", "'-0'", "0.1::float8 + 0.2"],
    json: [`'{"b": 1,  "a": 1e400}'`, "'null'"],
    "text[]": [`'[2:3]={NULL,"NULL"}'`, "'{}'"],
    timestamptz: ["'1880-01-01 00:00:00.123456+05'", "'infinity'"],
    numeric: ["1.0", "1.00", "9223372036854775809"],
  },
  endless: "select pg_sleep(600)",
});

test.each([
  "drop table p cascade",
  "truncate p restart identity cascade",
  "alter table p drop column u cascade",
  "with gone as (delete from p returning *) select count(*) from gone",
  "update parted set n = 3 - n",
])("restores all that hangs on a table: %s", async (query) => {
  const bench = await open(`
    create table p (id bigint generated always as identity primary key, u text collate "C" unique, s serial, n int not null default 1 check (n > 0));
    create table c (p bigint references p on delete cascade deferrable initially deferred);
    create index on p (lower(u)) where n > 1; comment on table p is 'it''s'; comment on column p.u is 'u';
    grant select, update (n) on p to public; insert into p (u) values ('a'), ('b'); insert into c values (1);
    create table parted (n int) partition by list (n); create table one partition of parted for values in (1);
    create table two partition of parted for values in (2); insert into parted values (1);`);
  await expectRoundTrip(bench, query);
});

test("asks about what it can't restore, and a misjudged read can't write", async () => {
  const bench = await open(`
    create table t (n int); create view v as select * from t; create table w (n int); insert into t values (1);
    create function f() returns trigger language plpgsql as 'begin return new; end';
    create trigger g before insert on w for each row execute function f();
    create function lower(int) returns int language sql as 'delete from t returning 1';`);
  for (const query of ["drop table t cascade", "insert into w values (1)", "delete from v"]) {
    expect(await assess(bench, query, false)).toMatchObject([{ recovery: "snapshot" }]);
    expect(await assess(bench, query)).toMatchObject([{ recovery: "impossible", tags: ["uncaptured"] }]);
  }
  expect((await perform(bench, "select lower(1)")).error).toMatch(/read-only/);
  expect((await perform(bench, "update w set n = 1; insert into w values (1)")).ok).toBe(true);
});

test("captures the row that it really overwrote, when another writer gets there first", async () => {
  const bench = await open("create table t (id int primary key, n int); insert into t values (1, 0), (2, 0)");
  await bench.exec("begin; update t set n = 5 where id = 1");
  const step = perform(bench, "update t set n = n + 1");
  await bench.exec(`do $$ begin for i in 1..2000 loop
    exit when exists (select from pg_locks where not granted and pg_backend_pid() = any (pg_blocking_pids(pid)));
    perform pg_sleep(0.01); end loop; end $$; commit`);
  await undo(bench, (await step).capture);
  expect((await perform(bench, "select n from t order by id")).output).toMatchObject({ rows: [{ n: 5 }, { n: 0 }] });
});

test("captures a row on which another transaction holds a lock", async () => {
  const bench = await open("create table t (id int primary key, n int); insert into t values (1, 0)");
  await bench.exec("begin; select from t for key share");
  const { capture } = await perform(bench, "update t set n = 1", { onRecord: () => bench.exec("commit") });
  expect(capture).toMatchObject({ changes: [{ removed: [["1", "0"]], added: [["1", "1"]] }] });
});

test("Qualm's own database is out of reach however it is spelled", async () => {
  const { place } = await open("");
  const { port, pathname } = new URL(database);
  const own = { ...place, guarded: [`postgres://127.0.0.1:${port}${pathname}`], env: { DB: database } };
  for (const [url = "", query = "select 1"] of [
    ["env:DB"],
    [`postgresql://u:p@LOCALHOST:${port}${pathname.replace("t", "%74")}`],
    [`postgres://${pathname}?host=/tmp&port=${port}`],
    [`postgres://localhost:${port}/other`, `drop database ${pathname.slice(1)}`],
  ]) {
    expect(await assess({ place: own, database: url }, query, false)).toMatchObject([{ tags: ["governance"] }]);
  }
});
