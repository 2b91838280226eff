import * as fc from "fast-check";
import { expect, test } from "vitest";
import { MarkedList } from "./marked-list.ts";
import { covers, similarity } from "./similarity.ts";

const path = fc.array(fc.constantFrom("a", "ab", "b", ""), { maxLength: 3 }).map((parts) => `/${parts.join("/")}`);
const mark = fc.record(
  {
    verb: fc.constantFrom("create", "modify", "delete"),
    resource: fc.tuple(fc.constantFrom("file://", "db://a"), path).map((parts) => parts.join("")),
    relative: path,
    code: fc.constantFrom("one", "two"),
  },
  { requiredKeys: ["verb", "resource"] },
);
const marks = fc.array(mark, { minLength: 1, maxLength: 3 });

/** A list that has been searched often enough to use its index. */
function indexed(entries) {
  const list = new MarkedList(entries);
  for (let count = 0; count < 50; count++) list.near([]);
  return list;
}

test("it finds what a search of the whole list would, in the same order, as entries come and go", async () => {
  const round = fc.record({ added: fc.array(marks, { maxLength: 8 }), dropped: fc.nat(3), changes: marks });
  await fc.assert(
    fc.property(fc.array(round, { minLength: 1, maxLength: 6 }), (rounds) => {
      const list = indexed([{ marks: [{ resource: "db://first" }] }]);
      for (const { added, dropped, changes } of rounds) {
        const entries = [...list.all.filter((_, rank) => rank % 3 !== dropped), ...added.map((marks) => ({ marks }))];
        list.replace(entries);
        const matters = (entry) => similarity(entry.marks, changes) > 0 || covers(changes, entry.marks);
        const ranks = list.near(changes).map((entry) => entries.indexOf(entry));
        expect(ranks).not.toContain(-1);
        expect(ranks.filter((rank) => matters(entries[rank]))).toEqual(
          [...entries.keys()].filter((rank) => matters(entries[rank])),
        );
      }
    }),
    { seed: 3, numRuns: 1000 },
  );
});

test("it leaves out the entries that lie elsewhere", () => {
  const entries = ["db://x/a", "db://x/a/1", "db://x/b", "db://y"].map((resource) => ({ marks: [{ resource }] }));
  expect(indexed(entries).near([{ resource: "db://x/a" }])).toEqual(entries.slice(0, 2));
});
