import * as fc from "fast-check";
import { expect, it } from "vitest";
import { cutSecrets, mayNeedCutting, restoreSecrets } from "./sealing.ts";

const token = "ghp_0123456789abcdefghijklmnopqrstuvwxyz";
const known = "pässphrase-of-ours";

it("cuts a secret out of bytes wherever it lies, keeps the rest, and puts it back", async () => {
  const noise = fc.uint8Array({ min: 128, maxLength: 8 });
  const property = fc.property(noise, fc.constantFrom(token, known), noise, (before, secret, after) => {
    const around = (text) => Buffer.concat([before, Buffer.from(text), after]).toString("base64");
    const data = { stdout: { base64: around(secret) }, args: { content: around(secret), encoding: "base64" } };
    const { shown, cuts } = cutSecrets(data, [known]);
    expect(mayNeedCutting(JSON.stringify(data), [known])).toBe(true);
    expect([shown.stdout.base64, shown.args.content]).toEqual([around("[redacted]"), around("[redacted]")]);
    expect(restoreSecrets(shown, cuts)).toEqual(data);
  });
  await fc.assert(property, { seed: 5 });
});

it("cuts the whole of an encoding that has line breaks", () => {
  const data = { content: btoa(`key ${token}`).replace(/.{20}/g, "$&\n") };
  const { shown, cuts } = cutSecrets(data, []);
  expect([shown, restoreSecrets(shown, cuts)]).toEqual([{ content: "[redacted]" }, data]);
});
