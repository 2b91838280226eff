import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { mostDocumentBytes } from "./limits.ts";
import { readTextFile } from "./read-text-file.ts";

const folder = await mkdtemp(join(tmpdir(), "qualm-text-"));
afterAll(() => rm(folder, { recursive: true }));

async function readBack(content) {
  await writeFile(join(folder, "file"), content);
  return readTextFile(join(folder, "file"));
}

test("reads UTF-8", async () => expect(await readBack("é😀")).toBe("é😀"));

test.each([
  ["no such file", () => readTextFile(join(folder, "missing"))],
  ["a folder", () => readTextFile(folder)],
  ["save it as UTF-8", () => readBack(Buffer.from("é", "latin1"))],
  ["save it as UTF-8", () => readBack(Buffer.from("name: a", "utf16le"))],
  ["16 MiB", () => readBack(Buffer.alloc(mostDocumentBytes + 1, "a"))],
])("refuses with: %s", async (cause, read) => {
  await expect(read()).rejects.toMatchObject({ name: "InputError", message: expect.stringContaining(cause) });
});
