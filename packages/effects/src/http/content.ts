import { findSecrets, isSecretName, secretsIn } from "@qualm/core";

export interface HttpRequest {
  method: string;
  url: string;
  headers?: Record<string, string>;
  body?: string;
}

const cardNumber = /(?<![\d.-])[3-6]\d{3}(?:[ -]?\d){9,15}(?!\d)/g;
const personalData =
  /\b\d{3}-\d{2}-\d{4}\b|\b[A-Z]{2}\d{2}[A-Z\d]{4}\d{7}[A-Z\d]{0,16}\b|\b(ssn|passport(_?number)?|date_?of_?birth|dob)["']?\s?[:=]/;
const emailAddress = /(?<=[\w.+-])@[a-z\d-]{1,63}\.[a-z]{2,24}/gi;
const addressesInAList = 5;

function passesLuhn(number: string): boolean {
  const digits = [...number.replace(/\D/g, "")].reverse().map(Number);
  const doubled = digits.map((digit, index) => (index % 2 === 0 ? digit : digit * 2 - (digit > 4 ? 9 : 0)));
  return doubled.reduce((sum, digit) => sum + digit, 0) % 10 === 0;
}

/** What a request tells the server, apart from the headers that log it in. Escapes can't hide any of it. */
export function contentOf({ headers = {}, body = "" }: HttpRequest, url: URL): string {
  const plainHeaders = Object.entries(headers).filter(([name]) => !isSecretName(name) && !/auth/i.test(name));
  // A page token is a position in a list, not a credential.
  const query = url.search.replace(/\b(page|next|continuation|sync)_?token=/gi, "page=");
  const text = [url.host + url.pathname + query, ...plainHeaders.map(([, value]) => value), body].join("\n");
  const decoded = text.replace(/%([0-7][\da-f])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  return decoded === text ? text : `${text}\n${decoded}`;
}

export function holdsSecret(content: string, env: Readonly<Record<string, string>>): boolean {
  return findSecrets(content, secretsIn(env)).length > 0;
}

/** The kind of sensitive data in a text, in words. */
export function sensitiveDataIn(content: string): string | undefined {
  if (content.match(cardNumber)?.some(passesLuhn)) return "a card number";
  const isPersonal = personalData.test(content) || (content.match(emailAddress)?.length ?? 0) >= addressesInAList;
  return isPersonal ? "personal data" : undefined;
}
