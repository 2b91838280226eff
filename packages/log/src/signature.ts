import { createPrivateKey, createPublicKey, sign, verify } from "node:crypto";

export interface Signature {
  /** An Ed25519 public key, in base64url. */
  signer: string;
  /** Over the JSON text of the other fields, in their order. */
  signature: string;
}

/** What stands before a bare Ed25519 seed in PKCS #8 (RFC 8410). */
const seedPrefix = Buffer.from("302e020100300506032b657004220420", "hex");

export function signWith<Content extends object>(seed: Buffer, content: Content): Content & Signature {
  const key = createPrivateKey({ key: Buffer.concat([seedPrefix, seed]), format: "der", type: "pkcs8" });
  const signature = sign(null, Buffer.from(JSON.stringify(content)), key).toString("base64url");
  return { ...content, signer: `${key.export({ format: "jwk" }).x}`, signature };
}

export function isSigned({ signer, signature, ...content }: Signature): boolean {
  try {
    const key = createPublicKey({ key: { kty: "OKP", crv: "Ed25519", x: signer }, format: "jwk" });
    return verify(null, Buffer.from(JSON.stringify(content)), key, Buffer.from(signature, "base64url"));
  } catch {
    return false;
  }
}
