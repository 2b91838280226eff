import { randomBytes } from "node:crypto";
import {
  chmodSync,
  closeSync,
  existsSync,
  fsyncSync,
  linkSync,
  mkdirSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { InputError, messageOf } from "@qualm/core";

export function createHome(home: string): void {
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    chmodSync(home, 0o700);
  } catch (error) {
    throw new InputError(`QUALM_HOME can't be used as the state folder: ${messageOf(error)}`);
  }
}

/** A random text that is made once and then kept, even if several processes ask for it first at the same moment. */
export function lastingRandomText(
  home: string,
  name: string,
  bytes: number,
  stored = (text: string): string => text,
): string {
  const path = join(home, name);
  if (!existsSync(path)) {
    const text = randomBytes(bytes).toString("hex");
    const draft = `${path}.${process.pid}.draft`;
    writeFileSync(draft, stored(text), { mode: 0o600, flush: true });
    try {
      linkSync(draft, path);
    } catch (error) {
      if (!existsSync(path)) throw error;
    } finally {
      rmSync(draft);
    }
    // The log may be on another disk, and what it holds is lost if a power cut takes the key's name.
    const folder = openSync(home, "r");
    fsyncSync(folder);
    closeSync(folder);
  }
  return readFileSync(path, "utf8").trim();
}
