import * as fc from "fast-check";
import { sql } from "kysely";
import { afterEach, describe, expect, it } from "vitest";
import { openPostgres } from "../database/postgres.ts";
import { openSqlite } from "../database/sqlite.ts";
import {
  ConflictError,
  emptyHead,
  erase,
  exportEvents,
  openExport,
  openLog,
  prune,
  takeCheckpoint,
  verifyExport,
  verifyLog,
} from "../index.ts";

export const failed = (reason) => ({ type: "run.failed", data: { reason }, at: 1 });
const finished = (output) => ({ type: "step.finished", data: { step: "1", part: "main", ok: true, output }, at: 1 });

/** What every database must do for the log. */
export function describeLog(newLocation) {
  const open = [];
  afterEach(() => Promise.all(open.splice(0).map((close) => close())));

  async function logAt(location, options = {}) {
    const log = await openLog({ location, fetchKey: () => "a key", ...options });
    open.push(() => log.close());
    return log;
  }
  async function raw(location, statement) {
    const { queries } = "url" in location ? openPostgres(location.url) : await openSqlite(location.path);
    return (
      await sql
        .raw(statement)
        .execute(queries)
        .finally(() => queries.destroy())
    ).rows;
  }
  const exportOf = async (log) => (await Array.fromAsync(exportEvents(log))).map((event) => JSON.stringify(event));

  describe("appending", () => {
    it("lets one of two writers with the same head win, and fails no one who shared the commit", async () => {
      const log = await logAt(await newLocation());
      const results = await Promise.allSettled(
        ["a", "b", "a", "c"].map((stream, n) => log.append(stream, emptyHead, [failed(`${n}`), failed("x")])),
      );
      expect(results.map(({ status }) => status)).toEqual(["fulfilled", "fulfilled", "rejected", "fulfilled"]);
      expect(results[2].reason).toBeInstanceOf(ConflictError);
      expect((await Array.fromAsync(log.read("a"))).map(({ data }) => data.reason)).toEqual(["0", "x"]);
    });

    it("acknowledges each of many appends only once it can be read, however they are split into commits", async () => {
      const location = await newLocation();
      const [log, reader] = [await logAt(location), await logAt(location)];
      const lanes = Array.from({ length: 80 }, async (_, lane) => {
        let head = emptyHead;
        for (let round = 0; round < 4; round++) {
          head = await log.append(`${lane}`, head, Array(1 + (lane % 5)).fill(failed("x")));
          expect(await reader.head(`${lane}`)).toEqual(head);
        }
        return head.version;
      });
      expect(await Promise.all(lanes)).toEqual(lanes.map((_, lane) => 4 * (1 + (lane % 5))));
    });

    it("counts events by type in stretches of positions", async () => {
      const log = await logAt(await newLocation());
      const paused = { type: "run.paused", data: {}, at: 1 };
      await log.append("a", emptyHead, [failed("1"), failed("2"), failed("3"), paused, failed("5"), failed("6")]);
      const counts = await log.store.histogram(["run.failed"], { after: 1, before: 6, width: 2 });
      expect(counts.sort((a, b) => a.stretch - b.stretch)).toEqual([
        { stretch: 0, type: "run.failed", count: 2 },
        { stretch: 1, type: "run.failed", count: 1 },
      ]);
    });

    it("refuses an event that breaks its schema, and writes nothing", async () => {
      const log = await logAt(await newLocation());
      await expect(log.append("a", emptyHead, [failed("fine"), failed(7)])).rejects.toThrow("reason");
      expect(await log.head("a")).toEqual(emptyHead);
    });

    it("is migrated once when several open it at the same moment", async () => {
      const location = await newLocation();
      const logs = await ("url" in location
        ? Promise.all([1, 2, 3, 4].map(() => logAt(location)))
        : [await logAt(location), await logAt(location)]);
      expect(new Set(await Promise.all(logs.map((log) => log.id()))).size).toBe(1);
    });

    it("refuses a log or an event that a newer Qualm wrote", async () => {
      const location = await newLocation();
      const log = await logAt(location);
      await log.append("a", emptyHead, [failed("x")]);
      await raw(location, "update qualm_events set schema = 99");
      await expect(Array.fromAsync(log.read("a"))).rejects.toThrow("newer Qualm");
      await raw(location, "insert into qualm_migrations values (99)");
      await expect(logAt(location)).rejects.toThrow("Upgrade");
    });

    it("gives each reader all after its own position, however far other readers have got", async () => {
      const log = await logAt(await newLocation());
      const other = { type: "run.paused", data: {}, at: 1 };
      const reasonsAfter = async (position) =>
        (await Array.fromAsync(log.after(position, ["run.failed"]))).map(({ data }) => data.reason);
      const head = await log.append("a", emptyHead, [failed("one"), other, other]);
      expect([await reasonsAfter(0), await reasonsAfter(1), await reasonsAfter(3)]).toEqual([["one"], [], []]);
      await log.append("a", head, [failed("two"), other]);
      expect([await reasonsAfter(5), await reasonsAfter(1), await reasonsAfter(4), await reasonsAfter(0)]).toEqual([
        [],
        ["two"],
        [],
        ["one", "two"],
      ]);
    });

    it("gives a tailing reader every event once, while several writers overlap", async () => {
      const location = await newLocation();
      const [reader, ...writers] = [
        await logAt(location),
        await logAt(location),
        await logAt(location),
        await logAt(location),
      ];
      let isWriting = true;
      const writing = Promise.all(
        writers.map(async (writer, w) => {
          let head = emptyHead;
          for (let n = 0; n < 60; n++)
            head = await writer.append(`s${w}`, head, Array(1 + ((n * 7) % 5) * w).fill(failed("x")));
          return head.version;
        }),
      ).finally(() => {
        isWriting = false;
      });
      const seen = [];
      for (let position = 0, isLast = false; !isLast; await new Promise(setImmediate)) {
        isLast = !isWriting;
        for await (const event of reader.after(position, ["run.failed"])) {
          seen.push(event.hash);
          position = event.position;
        }
      }
      expect(new Set(seen).size).toBe(seen.length);
      expect(seen.length).toBe((await writing).reduce((sum, count) => sum + count));
    });
  });

  describe("values", () => {
    it("come back exactly, whatever they hold", async () => {
      const log = await logAt(await newLocation());
      const text = fc.oneof(
        fc.string({ unit: fc.integer({ min: 0, max: 0xffff }).map((code) => String.fromCharCode(code)) }),
        fc
          .array(
            fc.constantFrom(
              "\0",
              "\ud800",
              "[redacted]",
              " password=hunter2hunter2 ",
              "x".repeat(9000),
              "Bearer abcdefgh123 ",
            ),
          )
          .map((parts) => parts.join("")),
      );
      let stream = 0;
      await fc.assert(
        fc.property(
          fc.dictionary(fc.constantFrom("a", "token", "blobs", "data"), fc.oneof(text, fc.array(text))),
          async (output) => {
            await log.append(`s${++stream}`, emptyHead, [finished(output)]);
            expect(log.reveal(await log.last(`s${stream}`)).data.output).toEqual(output);
          },
        ),
        { seed: 11, numRuns: 80 },
      );
      expect(await verifyLog(log)).toMatchObject({ ok: true, events: 80 });
      expect(await verifyExport(await exportOf(log))).toMatchObject({ ok: true, events: 80 });
    });

    it("have their secrets encrypted at rest and redacted when read", async () => {
      const location = await newLocation();
      const log = await logAt(location, { knownSecrets: ["from-the-environment"] });
      const secrets = ["from-the-environment", "s3cr3t-in-url", "named-by-its-field", "read-earlier-in-run"];
      const output = {
        long: `${"x".repeat(20_000)} from-the-environment`,
        url: "postgres://app:s3cr3t-in-url@db/shop",
        headers: { Authorization: "named-by-its-field" },
        other: "read-earlier-in-run",
      };
      await log.append("a", emptyHead, [finished(output)], ["read-earlier-in-run"]);

      const stored = JSON.stringify([
        await raw(location, "select * from qualm_events"),
        await raw(location, "select * from qualm_blobs"),
        await exportOf(log),
      ]);
      for (const secret of secrets) expect(stored).not.toContain(secret);
      expect((await log.last("a")).data.output.url).toBe("postgres://app:[redacted]@db/shop");
      const stranger = await logAt(location, { fetchKey: () => "another key" });
      await expect(async () => stranger.reveal(await stranger.last("a"))).rejects.toThrow("QUALM_KEY");
    });
  });

  describe("verifying", () => {
    async function filled() {
      const location = await newLocation();
      const log = await logAt(location);
      await log.append("a", emptyHead, [failed("one"), failed("two"), failed("y".repeat(20_000)), failed("four")]);
      await log.append("b", emptyHead, [failed("five")]);
      return { location, log };
    }

    it.each([
      ["an edit", "update qualm_events set body = replace(body, 'two', '2') where version = 2", "event 2 of a"],
      ["a changed time", "update qualm_events set at = 2 where stream = 'b'", "event 1 of b"],
      ["a removal", "delete from qualm_events where version = 2", "event 3 where 2 belongs"],
      ["a removed end", "delete from qualm_events where version = 4", "a has 3 of its 4"],
      ["a removed stream", "delete from qualm_events where stream = 'b'", "b has 0 of its 1"],
      ["a move", "update qualm_events set version = 5 where stream = 'a' and version = 1", "reordered"],
      ["an edited blob", `update qualm_blobs set value = '"z"'`, "long value in event 3"],
      ["a removed blob", "delete from qualm_blobs", "missing"],
    ])("finds %s in the store", async (_kind, statement, fault) => {
      const { location, log } = await filled();
      await raw(location, statement);
      expect((await verifyLog(log)).faults.join("\n")).toContain(fault);
    });

    const faultsIn = async (log, anchors) => (await verifyLog(log, anchors)).faults.join("\n");
    const without = (word) => ({
      by: "ops",
      reason: "asked to",
      remainderOf: (_type, data) => (data.reason.includes(word) ? { reason: "gone" } : data),
    });

    it.each([
      ["a dropped tail", "stream = 'a' and version = 4", [], "a has 3 of its 4 events: its end was removed"],
      ["a dropped stream", "stream = 'b'", [], "b has 0 of its 1 events: it was removed"],
      ["a rewritten chain", "stream = 'b'", [failed("forged"), failed("six")], "b differs from the checkpoint"],
    ])("finds %s with a checkpoint, though the heads were forged too", async (_kind, where, forged, fault) => {
      const { location, log } = await filled();
      const { checkpoint } = await takeCheckpoint(log, "ops");
      await log.append("c", emptyHead, [failed("later")]);
      expect((await verifyLog(log, { checkpoint })).ok).toBe(true);

      await raw(location, `delete from qualm_events where ${where}`);
      await raw(location, "delete from qualm_heads");
      await log.store.rebuildHeads();
      if (forged.length > 0) await log.append("b", emptyHead, forged);
      expect(await faultsIn(log)).toBe("");
      expect(await faultsIn(log, { checkpoint })).toContain(fault);
      expect((await verifyExport(await exportOf(log), { checkpoint })).faults.join()).toContain(fault);
      expect((await takeCheckpoint(log, "ops", checkpoint)).checkpoint).toBeUndefined();
    });

    it("refuses a checkpoint that was edited, or signed with another key", async () => {
      const { location, log } = await filled();
      const { checkpoint } = await takeCheckpoint(log, "ops");
      expect(await faultsIn(log, { checkpoint: { ...checkpoint, heads: [] } })).toContain("its signature");
      const forged = await takeCheckpoint(await logAt(location, { fetchKey: () => "another key" }), "ops");
      expect(await faultsIn(log, { checkpoint: forged.checkpoint })).toContain(`not by ${checkpoint.signer}`);
    });

    it("stays whole through erasures, which leave nothing of the value, its blob or its secret", async () => {
      const { location, log } = await filled();
      await log.append("a", await log.head("a"), [failed("yy password=hunter2hunter2"), failed("token=kept-secret")]);
      await log.append("c", emptyHead, [failed("y".repeat(20_000))]);
      const { checkpoint } = await takeCheckpoint(log, "ops");
      expect([await erase(log, "a", without("yy")), await erase(log, "a", without("two"))]).toEqual([2, 1]);

      const reasons = (await Array.fromAsync(log.read("a"))).map((event) => log.reveal(event).data.reason);
      expect(reasons).toEqual(["one", "gone", "gone", "four", "gone", "token=kept-secret"]);
      expect(await raw(location, "select version from qualm_events where sealed is not null")).toEqual([
        { version: 6 },
      ]);
      expect(await raw(location, "select stream from qualm_blobs")).toEqual([{ stream: "c" }]);
      expect(await verifyLog(log, { checkpoint })).toMatchObject({ ok: true, erased: 3 });
      expect(await verifyExport(await exportOf(log), { checkpoint })).toMatchObject({ ok: true, erased: 3 });
    });

    it.each([
      ["whose record is dropped", "delete from qualm_events where type = 'log.erased'"],
      ["that is edited afterwards", "update qualm_events set body = replace(body, 'gone', 'fine')"],
    ])("finds an erasure %s", async (_how, statement) => {
      const { location, log } = await filled();
      await erase(log, "a", without("two"));
      await raw(location, statement);
      expect(await faultsIn(log)).toContain("event 2 of a is erased, with no signed record");
      await expect(erase(log, "a", without("four"))).rejects.toThrow("not whole");
    });

    it("finds an erasure or a pruning by someone who has the database but not the key", async () => {
      const { location, log } = await filled();
      const { checkpoint } = await takeCheckpoint(log, "ops");
      const stranger = await logAt(location, { fetchKey: () => "another key" });
      await erase(stranger, "a", without("two"));
      await prune(stranger, [{ stream: "b", ...(await log.head("b")) }], "ops");
      expect(await faultsIn(log, { checkpoint })).toMatch(/event 2 of a is erased.*b has 0 of its 1/s);
    });

    it("stays whole when a stream is pruned, and keeps one that has grown", async () => {
      const { location, log } = await filled();
      const { checkpoint } = await takeCheckpoint(log, "ops");
      const heads = [await log.last("a"), await log.last("b")];
      await log.appendAtEnd("b", failed("six"));
      expect(await prune(log, heads, "ops")).toBe(1);
      expect([...(await log.streamLengths()).keys()]).toEqual(["b", "upkeep"]);
      expect(await raw(location, "select hash from qualm_blobs")).toEqual([]);
      expect(await faultsIn(log, { checkpoint })).toBe("");
      expect((await verifyExport(await exportOf(log), { checkpoint })).ok).toBe(true);
    });

    it("opens an export as a log, unless it is not whole", async () => {
      const { log } = await filled();
      const lines = await exportOf(log);
      const copy = (await openExport(lines)).log;
      expect(await Array.fromAsync(copy.read("a"))).toEqual(await Array.fromAsync(log.read("a")));
      await copy.close();
      await expect(openExport([lines[0], ...lines])).rejects.toThrow("line 2");
    });

    it("finds any one line of an export edited, removed, doubled or swapped", async () => {
      const lines = await exportOf((await filled()).log);
      expect((await verifyExport([`\uFEFF${lines[0]}`, ...lines.slice(1), ""])).ok).toBe(true);
      for (const [index, line] of lines.entries()) {
        const next = (index + 1) % lines.length;
        const forgeries = [
          lines.with(index, line.replace('"reason":"', '"reason":"!')),
          lines.with(index, line.slice(0, -1)),
          lines.toSpliced(index, 1),
          lines.toSpliced(index, 0, line),
          lines.with(index, lines[next]).with(next, line),
        ];
        for (const forgery of forgeries) expect((await verifyExport(forgery)).ok).toBe(false);
      }
    });
  });
}
