import { expect, it } from "vitest";
import { rememberSecrets } from "./outputs.ts";

it("remembers a key from a credentials file, also in output that isn't UTF-8", () => {
  const state = { secrets: [], hasReadSecrets: false };
  const stdout = { base64: Buffer.from("\xff odd4shaped2value\n", "latin1").toString("base64") };
  rememberSecrets(state, { stdout }, true);
  expect(state).toEqual({ secrets: ["odd4shaped2value"], hasReadSecrets: true });
});
