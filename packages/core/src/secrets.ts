/** A stretch of a text that holds a secret. */
export interface Span {
  start: number;
  end: number;
}

const secretWord = "passw(?:or)?d|passphrase|secret|token|api[_-]?key|access[_-]?key|private[_-]?key|credentials?";
const secretName = new RegExp(`(?:${secretWord}|authorization|cookie|[_-]pwd|[_-]pass|[_-]key)$`, "i");

// Each pattern's last matching group is the secret. Every repeat is bounded or can't backtrack, as texts run to megabytes.
const patterns = [
  /(-----BEGIN [A-Z ]{0,40}PRIVATE KEY[A-Z ]{0,10}-----[^-]*(?:-{1,4}[^-]+){0,20}(?:-----END [A-Z ]{0,60}-----)?)/dg,
  /:\/\/[^\s:/@]{0,128}:([^\s/]{1,256})@/dg,
  /\b((?:AKIA|ASIA)[A-Z0-9]{16}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}|npm_\w{30,}|AIza[\w-]{35})/dg,
  /\b(sk-[\w-]{20,}|[sr]k_(?:live|test)_\w{10,}|whsec_\w{20,}|qualm_[\da-f]{64}|xox[a-z]-[\w-]{10,})/dg,
  /(?<![\w-])(eyJ[\w-]{8,4096}\.[\w-]{8,8192}\.[\w-]{8,})/dg,
  /hooks\.slack\.com\/services\/([\w/]{20,})/dg,
  /\bBearer ([\w.~+/=-]{8,})|authorization["']?: ?["']?(?:Basic|Token) ([\w.~+/=-]{6,})/dgi,
  /\bcurl [^\n|;&]{0,500}?(?:-u ?|--user[ =])["']?[^\s:]{1,128}:([^\s"']{1,256})/dg,
  /\bmysql\w{0,10} (?:[^\n|;&]{0,500}? )?-p["']?([^\s"']{1,256})/dg,
  new RegExp(
    `(?:(?:${secretWord}|secret[_-]key|_pwd|_pass)["']?[ \\t]{0,4}[=:][ \\t]{0,4}|--(?:${secretWord}) |(?:password|identified by) (?='))` +
      `(?:"([^"\\n]{4,4096})"|'([^'\\n]{4,4096})'|([^\\s"'&,;<>(){}\\[\\]]{4,4096})(?![^\\s"'&,;)}\\]]))`,
    "dgi",
  ),
];

// What code writes where a secret would go: a variable, a member of one, a type or a constant.
const standIn =
  /^(?:\$(?:\{.*|[A-Z_][A-Z\d_]*)|\[redacted\]|(?:this|self|process|os|req|request|config|options|args|env)\.[A-Za-z_.]+|string|true|false|null|None|undefined|await)$/;

// One cheap pass that most texts fail, so that the patterns above rarely run.
const hint =
  /pass|secret|token|key|cred|pwd|:\/\/[^\s/]*@|A[KS]IA|AIza|gh[pousr]_|github_pat|glpat|npm_|[sr]k[-_]|whsec|qualm_|xox|eyJ|slack|bearer|authoriz|cookie|curl |mysql|identified/i;

/** Whether a field or variable of this name holds a secret. */
export function isSecretName(name: string): boolean {
  return secretName.test(name);
}

export function standsInForSecret(text: string): boolean {
  return standIn.test(text);
}

/** False means that `findSecrets` would find nothing in any part of the text. */
export function mayHoldSecrets(text: string, known: readonly string[] = []): boolean {
  return hint.test(text) || known.some((secret) => text.includes(secret));
}

/** Where the text holds credentials of a recognised shape or one of the `known` values, in order and merged. */
export function findSecrets(text: string, known: readonly string[] = []): Span[] {
  if (!mayHoldSecrets(text, known)) return [];
  const spans: Span[] = [];
  for (const pattern of patterns) {
    for (const match of text.matchAll(pattern)) {
      const [start = 0, end = 0] = match.indices?.findLast(Boolean) ?? [];
      if (!standsInForSecret(text.slice(start, end))) spans.push({ start, end });
    }
  }
  for (const secret of known) {
    for (let start = text.indexOf(secret); start >= 0; start = text.indexOf(secret, start + secret.length)) {
      spans.push({ start, end: start + secret.length });
    }
  }
  const merged: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && span.start <= last.end) last.end = Math.max(last.end, span.end);
    else merged.push(span);
  }
  return merged;
}

export const redactionMark = "[redacted]";

export function redactSpans(text: string, spans: readonly Span[]): string {
  const kept = spans.map((span, index) => text.slice(spans[index - 1]?.end ?? 0, span.start));
  return [...kept, text.slice(spans.at(-1)?.end ?? 0)].join(redactionMark);
}

export function redact(text: string, known: readonly string[] = []): string {
  return redactSpans(text, findSecrets(text, known));
}

/** Anything shorter turns up by chance. */
export const shortestKnownSecret = 8;

/** The values in an environment that are secrets, so that they are recognised wherever they turn up. */
export function secretsIn(env: Readonly<Record<string, string | undefined>>): string[] {
  return Object.entries(env)
    .flatMap(([name, value = ""]) =>
      isSecretName(name) && !value.startsWith("/")
        ? [value]
        : findSecrets(value).map(({ start, end }) => value.slice(start, end)),
    )
    .filter((secret) => secret.length >= shortestKnownSecret);
}
