// What the three framework examples share: a tool's own code, and what Qualm is told of it.
import { rm } from "node:fs/promises";
import { z } from "zod";

export const model = process.env.MODEL ?? "gpt-5-mini";
export const prompt = process.argv[2] ?? "Delete notes/old.md.";

export const description = "Deletes a note.";
export const schema = z.object({ path: z.string() });

export async function deleteNote({ path }) {
  await rm(path);
  return `Deleted ${path}.`;
}

export const protections = {
  delete_note: { effects: ({ path }) => [{ verb: "delete", file: path }] },
};
