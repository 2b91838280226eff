import { createPrivateKey, X509Certificate } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { InputError } from "@qualm/core";

/** A setting's name, for messages, and its value. */
export type Setting = [name: string, value: string | null | undefined];

/** The paths of PEM files. */
export interface TlsFiles {
  caFile?: string;
  certFile?: string;
  keyFile?: string;
}

const largestFileBytes = 4 * 2 ** 20;
/** Every program on the machine needs these, so they stay in the steps' sight. */
const systemAuthorities = /^\/(?:etc\/(?:ssl|pki)|usr\/share)\//;

/** Checks the files that the settings name, and remembers them so that they can be guarded. */
export class CredentialFiles {
  readonly guarded = new Set<string>();

  tls(ca: Setting, cert: Setting, key: Setting): TlsFiles {
    if (Boolean(cert[1]) !== Boolean(key[1])) throw new InputError(`Set both ${cert[0]} and ${key[0]}, or neither.`);
    const authority = load(ca, "a certificate in PEM", certificateIn);
    const certificate = load(cert, "a certificate in PEM", certificateIn);
    const privateKey = load(key, "a private key in PEM, with no passphrase", createPrivateKey);
    if (certificate && privateKey && !certificate.content.checkPrivateKey(privateKey.content)) {
      throw new InputError(`${key[0]} is not the key of the certificate in ${cert[0]}.`);
    }
    if (authority && !systemAuthorities.test(authority.path)) this.guarded.add(authority.path);
    return { caFile: authority?.path, certFile: this.#guard(certificate), keyFile: this.#guard(privateKey) };
  }

  natsCreds(setting: Setting): string | undefined {
    return this.#guard(
      load(setting, "a NATS user's JWT and seed", (text) => /USER JWT.+USER NKEY SEED/s.test(text) || undefined),
    );
  }

  #guard(file: { path: string } | undefined): string | undefined {
    if (file) this.guarded.add(file.path);
    return file?.path;
  }
}

function certificateIn(text: string): X509Certificate {
  return new X509Certificate(text);
}

// The value stays out of the messages, as someone may have given the secret itself in place of its path.
function load<Content>(
  [name, value]: Setting,
  expected: string,
  parse: (text: string) => Content | undefined,
): { path: string; content: Content } | undefined {
  if (!value) return undefined;
  const path = resolve(value);
  let isRead = false;
  let content: Content | undefined;
  try {
    const stats = statSync(path);
    const text = stats.isFile() && stats.size <= largestFileBytes ? readFileSync(path, "utf8") : "";
    isRead = true;
    content = parse(text);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (!isRead) throw new InputError(`${name} must be the path of a file that can be read (${code}).`);
  }
  if (!content) throw new InputError(`${name} must name a file that holds ${expected}.`);
  return { path, content };
}
