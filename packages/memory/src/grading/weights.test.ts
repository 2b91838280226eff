import { join } from "node:path";
import { expect, it } from "vitest";
import { readCorpus, train } from "../testing/train.ts";

// After a change to the corpus or the features, `npx vitest run -u packages/memory` trains the weights anew.
it("ships the weights that the corpus trains", async () => {
  const weights = [...train(readCorpus(join(import.meta.dirname, "../../corpus")))].sort(([a], [b]) =>
    a < b ? -1 : 1,
  );
  await expect(`${JSON.stringify(Object.fromEntries(weights), null, 2)}\n`).toMatchFileSnapshot("weights.json");
});
