import { expect, test } from "vitest";
import { databaseResource, type SqlDialect, sqlEffects } from "./index.ts";

test.each<[SqlDialect, string, string]>([
  ["postgres", "select count(*) from t where note = 'drop table t' -- ; delete from t", "read"],
  ["postgres", "explain delete from t", "read"],
  ["postgres", "explain analyze delete from t where id = 1", "deletes rows of t"],
  ["postgres", "with x as (delete from s.t returning *) select 1", "deletes every row of s.t"],
  ["postgres", "update t set a = 1 where id = 2 or 1 = 1", "changes every row of t"],
  ["postgres", "select 1 into t union select 2", "creates table t"],
  ["postgres", "select 'é'; truncate t cascade", "empties t and every table that refers to it"],
  ["postgres", "copy t to program 'cat'", "unknown"],
  ["postgres", "select purge_all()", "unknown"],
  ["postgres", "do $$ begin end $$", "unknown"],
  ["postgres", `select ${"(".repeat(50_000)}1`, "unknown"],
  ["sqlite", "pragma table_info(t); select [a] from `t` where b glob ? limit 1, 2", "read"],
  ["sqlite", "select 1 /* /* */; delete from user -- */", "deletes every row of user"],
  ["sqlite", "insert or replace into t values (:a)", "adds rows to t; replaces rows of t"],
  ["sqlite", "create table t (a, b integer primary key autoincrement)", "creates table t"],
  ["sqlite", "select char(10), time('now'), cast(a as char(3)) from t", "read"],
  ["sqlite", "select writefile('a', 'b')", "unknown"],
  ["mysql", "show tables; describe t; select 'a\\'; drop table t; --'", "read"],
  ["mysql", "select 1 /*! ; drop table t */", "unknown"],
  ["mysql", "delete from `t` where a = 1 limit 5", "deletes rows of t"],
])("reads case %# in %s", async (dialect, text, expected) => {
  const effects = await sqlEffects(text, { resource: "postgres://db/shop", dialect });
  expect(effects.map(({ verb, note }) => (verb === "read" || verb === "unknown" ? verb : note)).join("; ")).toBe(
    expected,
  );
});

test("a database's name holds no credentials", () => {
  expect(databaseResource("postgresql://app:p@s/s#@DB:5432/shop?password=x")).toBe("postgres://db/shop");
});

test.each([
  ["postgres://db-prod/shop", true],
  ["postgres://db/shop_prd", true],
  ["postgres://live.example.org/shop", true],
  ["postgres://preprod/products", false],
  ["postgres://non-prod/deliveries", false],
  ["file:///srv/prod/app.db", false],
])("%s is production: %s", async (resource, expected) => {
  const [{ tags = [] }] = await sqlEffects("delete from t where id = 1", { resource, dialect: "postgres" });
  expect(tags.includes("production")).toBe(expected);
});
