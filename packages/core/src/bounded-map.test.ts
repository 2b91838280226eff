import { expect, it } from "vitest";
import { BoundedMap } from "./bounded-map.ts";

it("keeps its bound, whichever way an entry comes in", () => {
  const map = new BoundedMap(2, [["a", 1]]);
  expect([map.getOrInsert("a", 9), map.getOrInsert("b", 2), map.getOrInsertComputed("c", () => 3)]).toEqual([1, 2, 3]);
  expect([...map.set("b", 4).set("d", 5).keys()]).toEqual(["b", "d"]);
});
