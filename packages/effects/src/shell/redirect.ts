import type { Redirection } from "unbash";
import { Call } from "./call.ts";
import { Expander } from "./expander.ts";
import { derivedFrom, gap } from "./gaps.ts";
import { contentOf } from "./programs/printing.ts";
import { addRemote } from "./remote.ts";
import type { Session } from "./session.ts";
import type { Flow, State } from "./state.ts";

/** Runs a command under its redirections, and records what it leaves in the files that it writes. */
export function redirected(
  redirects: readonly Redirection[],
  session: Session,
  state: State,
  piped: string | undefined,
  run: (stdin: string | undefined) => Flow,
): Flow {
  if (redirects.length === 0) return run(piped);
  const expander = new Expander(session, state, piped);
  const writes: { call: Call; path: string; appends: boolean; takesOutput: boolean }[] = [];
  let stdin = piped;
  let isDiverted = false;
  for (const redirect of redirects) {
    if (redirect.type === "HereDoc") {
      const { parts, text } = redirect.body;
      const literal = redirect.delimiter?.quoted ? text : text.replace(/\\([$`\\])|\\\n/g, "$1");
      stdin = parts && !redirect.delimiter?.quoted ? expander.document(parts) : literal;
      if (redirect.operator === "<<-") stdin = stdin.replace(/^\t+/gm, "");
      continue;
    }
    if (!redirect.target) continue;
    if (redirect.type === "HereString") {
      stdin = `${expander.text(redirect.target)}\n`;
      continue;
    }
    const { operator, descriptor } = redirect;
    const takesOutput = !descriptor || (descriptor.type === "FileDescriptor" && descriptor.value === 1);
    if (operator.includes(">") && takesOutput) isDiverted = true;
    for (const path of expander.fields(redirect.target)) {
      const call = new Call(session, state, [operator, path]);
      if (operator.endsWith("&") && /^(\d+-?|-)$/.test(path)) stdin = operator === "<&" ? gap.anything : stdin;
      else if (operator === "<" && !isSocket(path)) stdin = path === "/dev/null" ? undefined : contentOf(call, path);
      else writes.push({ call, path, appends: operator.endsWith(">>") || operator === "<>", takesOutput });
    }
  }
  const flow = run(stdin);
  for (const { call, path, appends, takesOutput } of writes) {
    const written = takesOutput ? flow.output : derivedFrom(flow.output);
    if (isSocket(path)) connect(call, path, written);
    else if (!appends) call.write(path, written);
    else
      call.write(
        path,
        (call.kindOf(path) ? (session.disk.read(call.resolve(path) ?? path) ?? gap.anything) : "") + written,
      );
  }
  return isDiverted ? { ...flow, output: "" } : flow;
}

function isSocket(path: string): boolean {
  return /^\/dev\/(tcp|udp)\//.test(path);
}

function connect(call: Call, path: string, sent: string): void {
  const [, , protocol, host, port] = path.split("/");
  const resource = `${protocol}://${host}:${port}`;
  addRemote(
    call,
    { verb: "send", resource, recovery: "impossible", note: `opens a raw connection to ${host}:${port}` },
    [sent],
  );
}
