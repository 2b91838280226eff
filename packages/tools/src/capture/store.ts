import { createHash, randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { brotliCompressSync, brotliDecompressSync, constants as zlib } from "node:zlib";
import { decrypt, encrypt, type Place } from "@qualm/core";
import { breathe } from "./breathe.ts";
import { type Content, hashOf } from "./content.ts";
import type { Digest } from "./entry.ts";
import { holding } from "./lock.ts";

// Content is stored under its hash, as frames: a signed 32-bit length, negative if compressed, and then the bytes,
// encrypted, since any file may hold a secret.
const headerBytes = 4;
export const blockBytes = 4096;
export const syncedMode = 0o400;
const mostOpenFiles = 128;
const fsync = promisify(fs.fsync);

export type Store = Pick<Place, "home" | "captureKey">;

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

export function storedContent({ home, captureKey }: Store, hash: string): Content {
  return function* () {
    const descriptor = fs.openSync(join(storeAt(home).objects, hash), "r");
    try {
      const header = Buffer.alloc(headerBytes);
      while (fs.readSync(descriptor, header) === headerBytes) {
        const length = header.readInt32BE();
        const frame = Buffer.allocUnsafe(Math.abs(length));
        const read = decrypt(captureKey(), frame.subarray(0, fs.readSync(descriptor, frame)));
        yield length < 0 ? brotliDecompressSync(read) : read;
      }
    } finally {
      fs.closeSync(descriptor);
    }
  };
}

/** The bytes compressed, if that saves a tenth. */
function packed(bytes: Buffer): Buffer | undefined {
  const smaller = brotliCompressSync(bytes, { params: { [zlib.BROTLI_PARAM_QUALITY]: 1 } });
  return smaller.length < bytes.length * 0.9 ? smaller : undefined;
}

function writeFrame(descriptor: number, chunk: Buffer, key: Buffer): number {
  // A sample spares the time and memory of compressing what is compressed already.
  const smaller = chunk.length > blockBytes && packed(chunk.subarray(0, blockBytes)) && packed(chunk);
  const body = encrypt(key, smaller || chunk);
  const header = Buffer.alloc(headerBytes);
  header.writeInt32BE(smaller ? -body.length : body.length);
  fs.writeFileSync(descriptor, header);
  fs.writeFileSync(descriptor, body);
  return headerBytes + body.length;
}

export async function syncFolder(path: string): Promise<void> {
  const descriptor = fs.openSync(path, "r");
  await fsync(descriptor).finally(() => fs.closeSync(descriptor));
}

/**
 * Content on its way into the store. An object is named first and synced later, so that its bytes and its name share
 * one commit of the file system's journal. Only then does it become read-only, which lets other captures rely on it.
 */
class Batch {
  readonly #place: Place;
  readonly #objects: string;
  readonly #hashes = new Set<string>();
  readonly #unsynced: number[] = [];
  readonly #key: Buffer;
  #room: number;

  constructor(place: Place) {
    this.#place = place;
    this.#objects = storeAt(place.home).objects;
    // Asked for even if all is stored already: under another key, none of that could be restored.
    this.#key = place.captureKey();
    this.#room = roomLeft(place);
  }

  async save(content: Content): Promise<string> {
    const known = await hashOf(content);
    const mode = fs.statSync(join(this.#objects, known), { throwIfNoEntry: false })?.mode ?? 0;
    const hash = this.#hashes.has(known) || (mode & 0o777) === syncedMode ? known : await this.#write(content);
    this.#hashes.add(hash);
    if (this.#unsynced.length >= mostOpenFiles) await this.#sync();
    return hash;
  }

  async commit(): Promise<void> {
    if (this.#unsynced.length > 0) await this.#sync();
    // The collector spares what was used lately: this capture is not in the log yet.
    const now = new Date();
    for (const hash of this.#hashes) fs.utimesSync(join(this.#objects, hash), now, now);
  }

  close(): void {
    for (const descriptor of this.#unsynced.splice(0)) fs.closeSync(descriptor);
  }

  async #write(content: Content): Promise<string> {
    const draft = join(this.#objects, `draft-${randomUUID()}`);
    const descriptor = fs.openSync(draft, "wx", 0o600);
    this.#unsynced.push(descriptor);
    try {
      // Hashed again, because the file may have changed since the first reading.
      const hasher = createHash("sha256");
      let bytes = 0;
      for (const chunk of content()) {
        hasher.update(chunk);
        bytes += writeFrame(descriptor, chunk, this.#key);
        if (bytes > this.#room) {
          const quota = this.#place.policy.files.quotaMegabytes;
          throw new Error(`The capture would pass the quota of ${quota} MB; \`qualm gc\` may make room`);
        }
        await breathe();
      }
      const hash = hasher.digest("hex");
      fs.renameSync(draft, join(this.#objects, hash));
      const blocks = Math.ceil(bytes / blockBytes);
      this.#room -= blocks * blockBytes;
      fs.appendFileSync(storeAt(this.#place.home).tally, Buffer.alloc(blocks), { mode: 0o600 });
      return hash;
    } catch (error) {
      fs.rmSync(draft, { force: true });
      throw error;
    }
  }

  async #sync(): Promise<void> {
    await Promise.all([syncFolder(this.#objects), ...this.#unsynced.map((descriptor) => fsync(descriptor))]);
    for (const descriptor of this.#unsynced) fs.fchmodSync(descriptor, syncedMode);
    this.close();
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
      batch.close();
    }
  });
}
