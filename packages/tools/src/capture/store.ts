import { createHash, randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { brotliCompressSync, brotliDecompressSync, constants as zlib } from "node:zlib";
import type { Place } from "@qualm/core";
import { breathe } from "./breathe.ts";
import { type Content, hashOf } from "./content.ts";
import type { Digest } from "./entry.ts";
import { holding } from "./lock.ts";

// Content is stored under its hash, as frames: a signed 32-bit length, negative if compressed, and then the bytes.
const headerBytes = 4;
export const blockBytes = 4096;
const mostOpenFiles = 128;
const fsync = promisify(fs.fsync);

export function storeAt(home: string): { objects: string; lock: string; tally: string; restoring: string } {
  const root = `${home}/captures`;
  // The tally is one byte long for each block in use: appends never lose a count, and a `stat` reads it.
  return { objects: `${root}/objects`, lock: `${root}/lock`, tally: `${root}/tally`, restoring: `${root}/restoring` };
}

/** How many more bytes the quota allows. */
export function roomLeft({ home, policy }: Place): number {
  const tally = fs.existsSync(storeAt(home).tally) ? fs.statSync(storeAt(home).tally).size : 0;
  return policy.files.quotaMegabytes * 2 ** 20 - tally * blockBytes;
}

export function isStored(home: string, hash: string): boolean {
  return fs.existsSync(join(storeAt(home).objects, hash));
}

export function storedContent(home: string, hash: string): Content {
  return function* () {
    const descriptor = fs.openSync(join(storeAt(home).objects, hash), "r");
    try {
      const header = Buffer.alloc(headerBytes);
      while (fs.readSync(descriptor, header) === headerBytes) {
        const length = header.readInt32BE();
        const frame = Buffer.allocUnsafe(Math.abs(length));
        const read = frame.subarray(0, fs.readSync(descriptor, frame));
        yield length < 0 ? brotliDecompressSync(read) : read;
      }
    } finally {
      fs.closeSync(descriptor);
    }
  };
}

function writeFrame(descriptor: number, chunk: Buffer): number {
  const fast = { params: { [zlib.BROTLI_PARAM_QUALITY]: 1 } };
  const packed = chunk.length > blockBytes ? brotliCompressSync(chunk, fast) : chunk;
  const body = packed.length < chunk.length * 0.9 ? packed : chunk;
  const header = Buffer.alloc(headerBytes);
  header.writeInt32BE(body === chunk ? body.length : -body.length);
  fs.writeFileSync(descriptor, header);
  fs.writeFileSync(descriptor, body);
  return headerBytes + body.length;
}

async function syncFolder(path: string): Promise<void> {
  const descriptor = fs.openSync(path, "r");
  await fsync(descriptor).finally(() => fs.closeSync(descriptor));
}

/** Content on its way into the store. An object gets its name only once it is on disk, so a name is a promise. */
class Batch {
  readonly #place: Place;
  readonly #objects: string;
  readonly #hashes = new Set<string>();
  #drafts: { path: string; descriptor: number; hash: string }[] = [];
  #unflushedBlocks = 0;
  #room: number;

  constructor(place: Place) {
    this.#place = place;
    this.#objects = storeAt(place.home).objects;
    this.#room = roomLeft(place);
  }

  async save(content: Content): Promise<string> {
    const known = await hashOf(content);
    const hash = this.#hashes.has(known) || isStored(this.#place.home, known) ? known : await this.#write(content);
    this.#hashes.add(hash);
    if (this.#drafts.length >= mostOpenFiles) await this.#flush();
    return hash;
  }

  async commit(): Promise<void> {
    if (this.#hashes.size === 0) return;
    await this.#flush();
    await syncFolder(this.#objects);
    // The collector spares what was used lately: this capture is not in the log yet.
    const now = new Date();
    for (const hash of this.#hashes) fs.utimesSync(join(this.#objects, hash), now, now);
  }

  discardDrafts(): void {
    for (const { path, descriptor } of this.#drafts.splice(0)) {
      fs.closeSync(descriptor);
      fs.rmSync(path, { force: true });
    }
  }

  async #write(content: Content): Promise<string> {
    const path = join(this.#objects, `draft-${randomUUID()}`);
    const draft = { path, descriptor: fs.openSync(path, "wx", 0o600), hash: "" };
    this.#drafts.push(draft);
    // Hashed again, because the file may have changed since the first reading.
    const hash = createHash("sha256");
    let bytes = 0;
    for (const chunk of content()) {
      hash.update(chunk);
      bytes += writeFrame(draft.descriptor, chunk);
      if (bytes > this.#room) {
        const quota = this.#place.policy.files.quotaMegabytes;
        throw new Error(`The capture would pass the quota of ${quota} MB; \`qualm gc\` may make room`);
      }
      await breathe();
    }
    const blocks = Math.ceil(bytes / blockBytes);
    this.#room -= blocks * blockBytes;
    this.#unflushedBlocks += blocks;
    draft.hash = hash.digest("hex");
    return draft.hash;
  }

  async #flush(): Promise<void> {
    // Syncs that wait together share a commit of the file system's journal.
    await Promise.all(this.#drafts.map(({ descriptor }) => fsync(descriptor)));
    for (const { path, hash } of this.#drafts) fs.renameSync(path, join(this.#objects, hash));
    for (const { descriptor } of this.#drafts.splice(0)) fs.closeSync(descriptor);
    fs.appendFileSync(storeAt(this.#place.home).tally, Buffer.alloc(this.#unflushedBlocks), { mode: 0o600 });
    this.#unflushedBlocks = 0;
  }
}

/** Runs `work`, and returns once all that it saved is on disk. */
export async function saving<Result>(place: Place, work: (save: Digest) => Promise<Result>): Promise<Result> {
  const { objects, lock } = storeAt(place.home);
  if (fs.mkdirSync(objects, { recursive: true, mode: 0o700 })) {
    await Promise.all([dirname(objects), place.home].map(syncFolder));
  }
  return holding(lock, "shared", async () => {
    const batch = new Batch(place);
    try {
      const result = await work((content) => batch.save(content));
      await batch.commit();
      return result;
    } finally {
      batch.discardDrafts();
    }
  });
}
