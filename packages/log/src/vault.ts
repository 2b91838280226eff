import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";

const cipherName = "aes-256-gcm";
const nonceBytes = 12;
const tagBytes = 16;

/** Encrypts the secrets in events. The key is fetched on first use, as most logs hold none. */
export class Vault {
  readonly #fetchKeyText: () => string;
  #key: Buffer | undefined;

  constructor(fetchKeyText: () => string) {
    this.#fetchKeyText = fetchKeyText;
  }

  seal(text: string): string {
    const nonce = randomBytes(nonceBytes);
    const cipher = createCipheriv(cipherName, this.#readyKey(), nonce);
    return Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]).toString("base64");
  }

  open(sealed: string): string {
    const bytes = Buffer.from(sealed, "base64");
    const decipher = createDecipheriv(cipherName, this.#readyKey(), bytes.subarray(0, nonceBytes));
    try {
      decipher.setAuthTag(bytes.subarray(-tagBytes));
      return Buffer.concat([decipher.update(bytes.subarray(nonceBytes, -tagBytes)), decipher.final()]).toString();
    } catch (cause) {
      throw new Error("A secret in the log was sealed with another key. Give every process the same QUALM_KEY.", {
        cause,
      });
    }
  }

  #readyKey(): Buffer {
    this.#key ??= Buffer.from(hkdfSync("sha256", this.#fetchKeyText(), "", "qualm event secrets", 32));
    return this.#key;
  }
}
