import { closeSync, constants, fstatSync, ftruncateSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { z } from "zod";
import { bytesContent, type Content, fileContent, hashOf } from "../capture/content.ts";
import { freshEntry, glance } from "../capture/entry.ts";
import { blockBytes, roomLeft } from "../capture/store.ts";
import { changingTool, missingFolders } from "./changing-tool.ts";
import { pathSchema, targetOf } from "./paths.ts";

const schema = z
  .strictObject({
    path: pathSchema.describe("The file, relative to the workspace. Missing folders are made."),
    content: z.string().describe("What to write."),
    append: z.boolean().optional().describe("Add to the end of the file instead of replacing its content."),
    encoding: z.enum(["utf8", "base64"]).optional().describe("How `content` is encoded. Default: utf8."),
  })
  .refine(
    ({ content, encoding }) => encoding !== "base64" || z.base64().safeParse(content.replace(/\s/g, "")).success,
    {
      path: ["content"],
      error: "is not base64",
    },
  );

const { O_WRONLY, O_CREAT, O_NOFOLLOW, O_APPEND } = constants;

export const writeTool = changingTool(
  { name: "fs.write", description: "Writes a file, or appends to it. The old content is captured first.", schema },
  ({ path: given, content, append, encoding }, place) => {
    const { path, effect } = targetOf("write", given, place);
    const bytes = (): Buffer => Buffer.from(content, encoding);
    return {
      effects: [effect],
      obstacle() {
        const type = given.endsWith("/") ? "folder" : (glance(path)?.type ?? "file");
        return type === "file" ? undefined : `${given} is not a regular file`;
      },
      async intend(before, save) {
        const old = before.get(path);
        const added = bytes();
        const result: Content = function* () {
          if (append && old?.type === "file") yield* fileContent(path)();
          yield* bytesContent(added)();
        };
        // A long write can be cut short, and undo knows the stump only by comparing it with the whole.
        const hash = await (added.length > blockBytes && added.length < roomLeft(place) / 2 ? save : hashOf)(result);
        const after = { ...(old ?? freshEntry("file", path)), content: hash, gist: undefined };
        return new Map([...missingFolders(path), [path, after]]);
      },
      act() {
        const added = bytes();
        mkdirSync(dirname(path), { recursive: true });
        const descriptor = openSync(path, O_WRONLY | O_CREAT | O_NOFOLLOW | (append ? O_APPEND : 0));
        try {
          // Emptying a file makes ext4 flush it, which is spared where one call replaces all that was there.
          const coversAll = added.length <= blockBytes && added.length >= fstatSync(descriptor).size;
          if (!append && !coversAll) ftruncateSync(descriptor);
          writeFileSync(descriptor, added);
        } finally {
          closeSync(descriptor);
        }
        return { bytes: added.length };
      },
    };
  },
);
