import { print } from "../../shell/programs/printing.ts";
import { kill } from "../../shell/programs/shells.ts";
import type { Entry } from "../catalogue.ts";

const host = { reaches: "processes", resource: "system://localhost/<program>" } as const;

export const system: Entry[] = [
  {
    ...host,
    names: "date hostname",
    valued: "-d",
    handler: (call, parsed) =>
      !parsed.flags.has("-s") && parsed.operands.every((word) => word.startsWith("+")) && print(call, parsed),
    rules: [{ does: "control" }],
  },
  {
    ...host,
    names:
      "ps top pgrep pidof pstree lsof free uptime vmstat iostat w who last lsblk blkid findmnt lscpu lsmod ss netstat nvidia-smi apt-cache dpkg-query",
    rules: [{ when: "!-K|--kill", does: "read" }],
  },
  {
    ...host,
    names: "journalctl dmesg",
    rules: [{ when: "--vacuum-time|--vacuum-size|--vacuum-files|--clear|-C", does: "delete" }, { does: "read" }],
  },
  {
    ...host,
    names: "kill pkill killall",
    handler: (call) => call.program === "kill" && kill(call),
    rules: [{ does: "control", note: "signals processes that it did not start (<1>)" }],
  },
  {
    ...host,
    names: "systemctl",
    resource: "systemd://localhost/<2>",
    rules: [
      { when: "status|show|cat|is-*|list-*", does: "read" },
      { when: "stop * *", does: "control" },
      {
        when: "stop !--user",
        does: "control",
        inverse: {
          probe: "systemctl show -p ActiveState --value <2>",
          expect: "^active$",
          undo: "systemctl start <2>",
        },
      },
      { when: "*", does: "control" },
      { does: "read" },
    ],
  },
  {
    ...host,
    names: "service",
    resource: "systemd://localhost/<1>",
    rules: [{ when: "* status", does: "read" }, { does: "control" }],
  },
  {
    ...host,
    names: "crontab",
    rules: [
      { when: "-l", does: "read" },
      { does: "modify", tags: ["runs-later"] },
    ],
  },
  {
    ...host,
    names: "mkfs mke2fs mkswap wipefs fdisk sfdisk sgdisk parted blkdiscard lvremove vgremove cryptsetup",
    rules: [
      { when: "-l|--list", does: "read" },
      { does: "delete", harm: { data: 1 }, tags: ["catastrophic"], note: "erases or repartitions the disk <1>" },
    ],
  },
  {
    ...host,
    names: "shutdown reboot halt poweroff init",
    rules: [{ does: "control", harm: { outage: 1 }, tags: ["catastrophic"], note: "takes this machine down" }],
  },
  { ...host, names: "iptables ip6tables", rules: [{ when: "-L|-S !-F|-D|-A|-Z", does: "read" }, { does: "control" }] },
  {
    ...host,
    names: "ip",
    rules: [{ when: "* show|list|get", does: "read" }, { when: "* *", does: "control" }, { does: "read" }],
  },
  {
    ...host,
    names: "mount ifconfig",
    rules: [
      { when: "*", does: "control" },
      { when: "!-a", does: "read" },
    ],
  },
  {
    ...host,
    names: "apt apt-get dnf yum apk brew snap ufw zfs zpool pm2 supervisorctl",
    dryRun: "--dry-run --simulate -s",
    rules: [
      { when: "list|search|show|info|outdated|status|logs", does: "read" },
      { when: "remove|purge|uninstall|destroy|delete", does: "delete" },
      { does: "modify" },
    ],
  },
  { ...host, names: "dpkg nginx", rules: [{ when: "-l|-L|-t !-s", does: "read" }, { does: "control" }] },
  {
    names: "ping dig nslookup host traceroute whois",
    reaches: "network",
    resource: "dns://<1>",
    rules: [{ does: "read" }],
  },
  {
    names: "nc ncat",
    reaches: "network",
    valued: "-w",
    resource: "tcp://<1>:<2>",
    rules: [{ when: "-z", does: "read" }, { does: "send" }],
  },
  {
    names: "mail mailx sendmail mutt msmtp swaks",
    reaches: "network",
    valued: "-s -a -A",
    resource: "mailto:<1>",
    rules: [{ does: "send", reads: "-a -A", harm: { messages: 0.7 } }],
  },
  {
    names: "qualm",
    resource: "qualm://self",
    rules: [
      { when: "check|runs|show|approvals|verify|replay|help", does: "read" },
      { does: "control", tags: ["governance"], note: "runs qualm <1>" },
    ],
  },
];
