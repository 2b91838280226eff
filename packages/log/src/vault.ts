import { hkdfSync } from "node:crypto";
import { decrypt, encrypt } from "@qualm/core";
import type { Cut } from "./sealing.ts";
import { type Signature, signWith } from "./signature.ts";

/** Encrypts the secrets in events, and signs. The key is fetched on first use, as most logs hold none. */
export class Vault {
  readonly #fetchKeyText: () => string;
  #key: Buffer | undefined;

  constructor(fetchKeyText: () => string) {
    this.#fetchKeyText = fetchKeyText;
  }

  sealCuts(cuts: readonly Cut[]): string | null {
    return cuts.length === 0 ? null : this.seal(JSON.stringify(cuts));
  }

  openCuts(sealed: string): Cut[] {
    return JSON.parse(this.open(sealed));
  }

  seal(text: string): string {
    return encrypt(this.#readyKey(), Buffer.from(text)).toString("base64");
  }

  open(sealed: string): string {
    const key = this.#readyKey();
    try {
      return decrypt(key, Buffer.from(sealed, "base64")).toString();
    } catch (cause) {
      throw new Error("A secret in the log was sealed with another key. Give every process the same QUALM_KEY.", {
        cause,
      });
    }
  }

  sign<Content extends object>(content: Content): Content & Signature {
    return signWith(this.#derive("qualm signatures"), content);
  }

  /** The public key that checks this vault's signatures. */
  get signer(): string {
    return this.sign({}).signer;
  }

  #readyKey(): Buffer {
    this.#key ??= this.#derive("qualm event secrets");
    return this.#key;
  }

  #derive(purpose: string): Buffer {
    return Buffer.from(hkdfSync("sha256", this.#fetchKeyText(), "", purpose, 32));
  }
}
