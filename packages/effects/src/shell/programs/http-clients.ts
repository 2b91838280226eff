import { posix } from "node:path";
import { hasTag, isChange } from "@qualm/core";
import { httpEffects } from "../../http/index.ts";
import { flagValue, hasFlag, parseArguments, valuesOfFlags, wordSet } from "../arguments.ts";
import type { Call } from "../call.ts";
import { fillGaps, gap, hasGap } from "../gaps.ts";
import { addRemote, isLoopback } from "../remote.ts";
import type { Handlers } from "./handlers.ts";
import { contentOf } from "./printing.ts";

function request(call: Call, method: string, address: string, headerLines: string[], sent: string[]): void {
  const written = /^[a-z][\w+.-]*:\/\//i.test(address) ? address : `http://${address.replace(/^:/, "localhost:")}`;
  const url = fillGaps(written.replace(/(?<=\/\/[^/:]+:)[\uF8F0-\uF8F4]+/, "1"), "_");
  if (url.startsWith("file://")) return call.touch(method === "GET" ? "read" : "modify", url.slice("file://".length));
  if (hasGap(method) || hasGap(written.split("/")[2]?.replace(/:.*/, "") ?? ""))
    call.unknown(`contacts an address that is known only when it runs (${call.shown})`);
  const headers = Object.fromEntries(
    headerLines.map((line) => [line.replace(/:.*/s, ""), line.replace(/^[^:]*:\s*/, "")]),
  );
  const body = sent.length > 0 ? fillGaps(sent.join("&"), "_") : undefined;
  const isLocal = !call.state.host && isLoopback(URL.parse(url)?.hostname ?? "elsewhere");
  if (!isLocal) call.needs("needsNetwork");
  // A credential in a header is how a client logs in. Anywhere else, or read from a file on the spot, it is being sent.
  const leaving = [
    address,
    ...sent,
    ...headerLines.filter((line) => !/^(authorization|x-[\w-]*(key|token)|private-token|cookie):/i.test(line)),
  ];
  for (const effect of httpEffects({ method, url, headers, body }, call.session.place)) {
    const added = addRemote(call, effect, leaving);
    if (isLocal && !hasTag(added, "governance")) call.session.loopbackRequests.add(added);
    if (call.state.host && isChange(added)) added.note = `${added.note}, from ${call.state.host}`;
  }
  call.output = gap.anything;
}

const curlData = "-d --data --data-binary --data-ascii --data-urlencode --json -F --form";
const curlValued = `${curlData} --data-raw --form-string -X --request -H --header -o --output -u --user -T --upload-file -A --user-agent
  -e --referer -b --cookie -c --cookie-jar -m --max-time --connect-timeout --retry --retry-delay --retry-max-time -w --write-out -x --proxy
  --cacert --cert -E --key -K --config --url -D --dump-header --output-dir -r --range --resolve --unix-socket --limit-rate -C --proto --max-redirs --oauth2-bearer`;

function curl(call: Call): void {
  const parsed = parseArguments(call.args, wordSet(curlValued));
  if (hasFlag(parsed, "-K --config --next")) call.unknown(`takes its requests from elsewhere (${call.shown})`);
  const withFiles = (value: string): string =>
    value.replace(/(?<=^|=)[@<]([^;]+).*/s, (_whole, path: string) => contentOf(call, path));
  const uploads = valuesOfFlags(parsed, "-T --upload-file").map((path) => contentOf(call, path));
  const data = [
    ...valuesOfFlags(parsed, curlData).map(withFiles),
    ...valuesOfFlags(parsed, "--data-raw --form-string"),
  ];
  const implied = uploads.length > 0 ? "PUT" : data.length > 0 && !hasFlag(parsed, "-G --get") ? "POST" : "GET";
  const method = flagValue(parsed, "-X --request")?.toUpperCase() ?? implied;
  const folder = call.in(flagValue(parsed, "--output-dir"));
  for (const url of [...parsed.operands, ...valuesOfFlags(parsed, "--url")]) {
    request(call, method, url, valuesOfFlags(parsed, "-H --header"), [...data, ...uploads]);
    if (hasFlag(parsed, "-O --remote-name")) folder.write(posix.basename(url.replace(/[?#].*/, "")), gap.anything);
  }
  for (const path of valuesOfFlags(parsed, "-o --output -D --dump-header -c --cookie-jar"))
    if (path !== "-") folder.write(path, gap.anything);
}

function wget(call: Call): void {
  const valued =
    "-O --output-document -P --directory-prefix -o -a --header --method --post-data --post-file --body-data --body-file -T -t -U -i --user --password";
  const parsed = parseArguments(call.args, wordSet(valued));
  const files = valuesOfFlags(parsed, "--post-file --body-file").map((path) => contentOf(call, path));
  const sent = [...valuesOfFlags(parsed, "--post-data --body-data"), ...files];
  const method = flagValue(parsed, "--method")?.toUpperCase() ?? (sent.length > 0 ? "POST" : "GET");
  const target = flagValue(parsed, "-O --output-document");
  const folder = flagValue(parsed, "-P --directory-prefix") ?? ".";
  for (const url of parsed.operands) {
    request(call, method, url, valuesOfFlags(parsed, "--header"), sent);
    if (target !== "-" && !hasFlag(parsed, "--spider"))
      call.write(target ?? `${folder}/${posix.basename(url.replace(/[?#].*/, ""))}`, gap.anything);
  }
  if (hasFlag(parsed, "-r -m -i --recursive --mirror")) call.touch("modify", folder, { partial: true });
  for (const path of valuesOfFlags(parsed, "-o -a")) call.write(path);
}

function httpie(call: Call): void {
  const parsed = parseArguments(call.args, wordSet("-a --auth -o --output -A --session -p --timeout"));
  const [first = "", ...rest] = parsed.operands;
  const hasMethod = /^(get|head|options|post|put|patch|delete)$/i.test(first);
  const [url = "", ...items] = hasMethod ? rest : parsed.operands;
  const fields = items
    .filter((item) => /^[^:=@]*(:?=(?!=)|@)/.test(item))
    .map((item) => item.replace(/(?<=^[^=]*=?)@(.*)/s, (_whole, path: string) => contentOf(call, path)));
  const sent = [...fields, ...(call.stdin === undefined ? [] : [call.stdin])];
  request(
    call,
    hasMethod ? first.toUpperCase() : sent.length > 0 ? "POST" : "GET",
    url,
    items.filter((item) => /^[\w-]+:(?!=)/.test(item)),
    sent,
  );
  for (const path of valuesOfFlags(parsed, "-o --output")) call.write(path, gap.anything);
}

export const httpHandlers: Handlers = { curl, wget, "http https xh": httpie };
