import { execFileSync } from "node:child_process";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";

/** A small tmpfs on a scratch folder. The suite has a mount namespace of its own, so no one else sees it. */
export class Disk {
  readonly #folder: string;
  readonly #megabytes: number;

  constructor(folder: string, megabytes: number) {
    execFileSync("mount", ["-t", "tmpfs", "-o", `size=${megabytes}m`, "qualm-faults", folder]);
    this.#folder = folder;
    this.#megabytes = megabytes;
  }

  async fill(): Promise<void> {
    const ballast = Array(this.#megabytes + 1).fill(Buffer.alloc(2 ** 20));
    await writeFile(join(this.#folder, "ballast"), ballast).catch((error) => {
      if (error.code !== "ENOSPC") throw error;
    });
  }

  free(): Promise<void> {
    return rm(join(this.#folder, "ballast"));
  }

  unmount(): void {
    execFileSync("umount", ["--lazy", this.#folder]);
  }
}
