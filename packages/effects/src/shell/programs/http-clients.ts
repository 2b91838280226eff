import { posix } from "node:path";
import { hasTag } from "@qualm/core";
import { httpEffects, isLoopbackHost } from "../../http/index.ts";
import { type Arguments, flagValue, hasFlag, valuesOfFlags } from "../arguments.ts";
import type { Call } from "../call.ts";
import { fillGaps, gap, isOpen } from "../gaps.ts";
import { addRemote } from "../remote.ts";
import { contentOf } from "./printing.ts";

function request(call: Call, method: string, address: string, sent: string[], lines: string[]): void {
  const url = fillGaps(/^\w+:\/\//.test(address) ? address : `http://${address.replace(/^:/, "localhost:")}`, "0");
  if (isOpen(address.replace(/^\w+:\/\//, "").split("/")[0] ?? "") || isOpen(method)) {
    call.unknown(`contacts an address that is known only when it runs (${call.shown})`);
  }
  const headers = Object.fromEntries(lines.map((line) => [line.split(":")[0], line.replace(/^[^:]*:\s*/, "")]));
  const leaked = [address, ...sent, ...lines.filter((line) => !/^[\w-]*(auth|token|key)/i.test(line))].filter((text) =>
    text.includes(gap.secret),
  );
  const isLocal = !call.state.host && !call.state.isGuess && isLoopbackHost(URL.parse(url)?.hostname ?? "");
  if (!isLocal) call.needs("needsNetwork");
  for (const effect of httpEffects(
    { method: method.toUpperCase(), url, headers, body: sent.join("&") },
    call.session.place,
  )) {
    const added = addRemote(call, effect, leaked);
    if (isLocal && !hasTag(added, "governance")) call.session.loopbackRequests.add(added);
  }
  call.output = gap.anything;
}

/** A value such as `@file` or `name=@file` stands for the file's text. */
function withFile(call: Call, value: string): string {
  const path = /^(?:[\w-]*=?)[@<]([^;]+)/.exec(value)?.[1];
  return path === undefined ? value : contentOf(call, path);
}

export function curl(call: Call, parsed: Arguments): boolean {
  if (hasFlag(parsed, "-K --config --unix-socket --next -Q --connect-to")) return false;
  const data = valuesOfFlags(parsed, "-d --data --data-raw --data-binary --data-urlencode --json -F --form").map(
    (value) => withFile(call, value),
  );
  const uploads = valuesOfFlags(parsed, "-T --upload-file").map((path) => contentOf(call, path));
  const implied = uploads.length > 0 ? "PUT" : data.length > 0 && !hasFlag(parsed, "-G --get") ? "POST" : "GET";
  for (const url of [...parsed.operands, ...valuesOfFlags(parsed, "--url")]) {
    request(
      call,
      flagValue(parsed, "-X --request") ?? implied,
      url,
      [...data, ...uploads],
      valuesOfFlags(parsed, "-H --header -A -e"),
    );
    if (hasFlag(parsed, "-O --remote-name"))
      call.in(flagValue(parsed, "--output-dir")).write(posix.basename(url), gap.anything);
  }
  for (const path of valuesOfFlags(parsed, "-o --output -D -c")) if (path !== "-") call.write(path, gap.anything);
  return true;
}

export function wget(call: Call, parsed: Arguments): boolean {
  if (hasFlag(parsed, "-i -e -r -m")) return false;
  const files = valuesOfFlags(parsed, "--post-file --body-file").map((path) => contentOf(call, path));
  const data = [...valuesOfFlags(parsed, "--post-data --body-data"), ...files];
  for (const url of parsed.operands) {
    request(
      call,
      flagValue(parsed, "--method") ?? (data.length > 0 ? "POST" : "GET"),
      url,
      data,
      valuesOfFlags(parsed, "--header"),
    );
    const path =
      flagValue(parsed, "-O --output-document") ?? posix.join(flagValue(parsed, "-P") ?? ".", posix.basename(url));
    if (path !== "-" && !hasFlag(parsed, "--spider")) call.write(path, gap.anything);
  }
  return true;
}

export function httpie(call: Call, { operands }: Arguments): boolean {
  const method = /^(get|head|post|put|patch|delete)$/i.test(operands[0] ?? "") ? operands[0] : undefined;
  const [url = "", ...items] = operands.slice(method ? 1 : 0);
  const data = [
    ...items.filter((item) => /^[\w-]*(:?=(?!=)|@)/.test(item)).map((item) => withFile(call, item)),
    ...(call.stdin ? [call.stdin] : []),
  ];
  request(call, method ?? (data.length > 0 ? "POST" : "GET"), url, data, []);
  return true;
}
