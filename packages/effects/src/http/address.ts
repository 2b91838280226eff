import { BlockList, isIPv6 } from "node:net";
import { hostname } from "node:os";

function ranges(...subnets: string[]): (host: string) => boolean {
  // Built on first use, since `isIPv6` takes milliseconds to compile.
  let list: BlockList | undefined;
  const familyOf = (address: string): "ipv4" | "ipv6" => (isIPv6(address) ? "ipv6" : "ipv4");
  return (host) => {
    if (!/^[\d.]+$|:/.test(host)) return false;
    if (!list) {
      list = new BlockList();
      for (const [address = "", prefix] of subnets.map((subnet) => subnet.split("/"))) {
        list.addSubnet(address, Number(prefix), familyOf(address));
      }
    }
    return list.check(host, familyOf(host));
  };
}

const isLoopbackAddress = ranges("127.0.0.0/8", "0.0.0.0/32", "::/127");
const isMetadataAddress = ranges("169.254.0.0/16", "100.100.100.200/32", "168.63.129.16/32", "fd00:ec2::/32");
const defaultPorts: Record<string, string> = { "http:": "80", "https:": "443", "postgres:": "5432", "nats:": "4222" };

/** Lower case, with no brackets or final dot, and with numeric spellings such as `0x7f.1` written out. */
function plainHost(host: string): string {
  const parsed = URL.parse(`http://${isIPv6(host) ? `[${host}]` : host}`)?.hostname ?? host;
  return parsed.replace(/^\[|\]$|\.$/g, "");
}

export function isLoopbackHost(host: string): boolean {
  const plain = plainHost(host);
  return /(^|\.)localhost$/.test(plain) || isLoopbackAddress(plain) || plain === hostname().toLowerCase();
}

/** Whether a cloud hands out the machine's credentials at this host. */
export function isMetadataHost(host: string): boolean {
  const plain = plainHost(host);
  return (
    /^(metadata(\.google\.internal|\.goog)?|instance-data(\.ec2\.internal)?)$/.test(plain) || isMetadataAddress(plain)
  );
}

/** `host:port` of a URL, or of a bare `host:port`, with one spelling for this machine. */
export function serverOf(address: string): string | undefined {
  const url = URL.parse(address.includes("://") ? address : `tcp://${address}`);
  if (!url?.hostname) return undefined;
  const host = isLoopbackHost(url.hostname) ? "localhost" : plainHost(url.hostname);
  return `${host}:${url.port || defaultPorts[url.protocol]}`;
}
