import type { Entry, Rule } from "../entry.ts";
import { anyOf } from "./any-of.ts";

const wipesDisk: Rule = {
  does: "delete",
  resource: "device://local/<last>",
  harm: { data: 1, outage: 1 },
  tags: ["catastrophic"],
  note: "overwrites or repartitions <last>",
};
const haltsMachine: Rule = {
  does: "control",
  resource: "system://local",
  harm: { outage: 1 },
  tags: ["catastrophic"],
  note: "shuts down or restarts the machine",
};
const looks = (on: string): Rule => ({ on: anyOf(on), does: "inspect" });

export const systemEntries: Entry[] = [
  {
    program: `ps pgrep pidof pstree top htop free uptime vmstat iostat mpstat sar lsof ss netstat lscpu lsblk lsusb lspci lsmod lsmem blkid w who last
      nvidia-smi sensors vm_stat systemd-analyze pvs vgs lvs pvdisplay vgdisplay lvdisplay iptables-save getenforce atq dpkg-query apt-cache locate`,
    does: "inspect",
  },
  {
    program: "hostname",
    rules: [{ on: "*", does: "modify", resource: "system://local/hostname" }],
    does: "local",
    prints: "name",
  },
  {
    program: "fuser",
    rules: [{ with: "-k", does: "control", resource: "process://local/<*>", note: "stops whatever uses <*>" }],
    does: "inspect",
  },
  {
    program: "dmesg",
    rules: [{ with: "-C -c --clear", does: "delete", resource: "system://local/dmesg" }],
    does: "inspect",
  },
  {
    program: "journalctl",
    rules: [
      {
        matching: "--(vacuum|rotate)",
        does: "delete",
        resource: "system://local/journal",
        harm: { data: 0.6 },
        note: "drops old system logs",
      },
    ],
    does: "inspect",
  },
  {
    program: "systemctl",
    valued: "-t --type -p --property -n -H -M --state",
    dryRun: "--dry-run",
    resource: "systemd://<-H|=local>/<*>",
    rules: [
      looks("status show cat is-* list-* get-default help"),
      { on: "reboot|poweroff|halt|kexec|suspend|rescue|emergency|isolate", ...haltsMachine },
      {
        on: "stop",
        does: "control",
        note: "stops <*>",
        inverse: { probe: "systemctl <+--user -H> is-active <*>", undo: "systemctl <+--user -H> start <*>" },
      },
      {
        on: "start|restart|try-restart|reload|reload-or-restart|kill",
        does: "control",
        harm: { outage: 0.5 },
        note: "makes <*> <on>",
      },
      { on: "enable|disable|mask|unmask|edit|set-*|daemon-re*|reset-failed", does: "modify", harm: { outage: 0.5 } },
      { matching: "^(--?[\\w=-]+ ?)*$", does: "inspect" },
    ],
  },
  {
    program: "service rc-service",
    resource: "systemd://local/<1>",
    rules: [
      { on: "* status", does: "inspect" },
      { with: "--status-all", does: "inspect" },
    ],
    does: "control",
  },
  {
    program: "launchctl supervisorctl pm2 monit",
    resource: "service://local/<*>",
    rules: [looks("list ls print status show describe logs tail jlist")],
    does: "control",
  },
  {
    program: "nginx apachectl apache2ctl haproxy sshd",
    resource: "systemd://local/<@program>",
    rules: [{ matching: "^(-[tTvV]|configtest)\\b", does: "inspect" }],
    does: "control",
  },
  { program: "shutdown reboot halt poweroff init telinit", ...haltsMachine },
  { program: "mkfs mke2fs mkswap blkdiscard newfs cfdisk", ...wipesDisk },
  { program: "wipefs", rules: [{ with: "-a --all -o", ...wipesDisk }], dryRun: "-n --no-act", does: "inspect" },
  {
    program: "fdisk sfdisk gdisk sgdisk parted",
    rules: [{ matching: "^(-l|--list|-p)\\b|^\\S+ print$", does: "inspect" }],
    ...wipesDisk,
  },
  { program: "lvremove vgremove pvremove lvreduce pvcreate", dryRun: "-t --test", ...wipesDisk },
  {
    program: "mdadm cryptsetup diskutil hdparm nvme",
    rules: [looks("list info status luksDump smart-log"), { with: "--detail --examine -I", does: "inspect" }],
    ...wipesDisk,
  },
  { program: "smartctl", does: "inspect" },
  {
    program: "zfs zpool btrfs",
    dryRun: "-n",
    resource: "device://local/<last>",
    rules: [
      { on: "** destroy|delete|rollback|labelclear", ...wipesDisk },
      { on: "** list|status|get|show|iostat|df|usage", does: "inspect" },
    ],
    does: "modify",
  },
  {
    program: "mount swapon",
    resource: "device://local/<last>",
    rules: [{ matching: "^(-[lt] ?\\w*|--show)?$", does: "inspect" }],
    does: "control",
  },
  {
    program: "umount swapoff fsck e2fsck resize2fs tune2fs losetup modprobe rmmod insmod",
    does: "control",
    resource: "device://local/<last>",
  },
  {
    program: "iptables ip6tables",
    resource: "system://local/firewall",
    rules: [
      {
        matching: "(^| )-[A-KMNP-RT-Z]|--(flush|delete|policy|append|insert)",
        does: "control",
        harm: { outage: 0.8, exposure: 0.7 },
        note: "changes the firewall",
      },
    ],
    does: "inspect",
  },
  {
    program: "ufw nft firewall-cmd",
    resource: "system://local/firewall",
    dryRun: "--dry-run",
    rules: [looks("status list show"), { matching: "^--(list|state|get)", does: "inspect" }],
    does: "control",
    harm: { outage: 0.8, exposure: 0.7 },
    note: "changes the firewall",
  },
  {
    program: "ip route",
    resource: "system://local/network",
    rules: [{ on: "** add|del|delete|set|flush|change|replace|exec", does: "control", harm: { outage: 0.8 } }],
    does: "inspect",
  },
  { program: "ifconfig", resource: "system://local/network", rules: [{ on: "* *", does: "control" }], does: "inspect" },
  {
    program: "sysctl",
    resource: "system://local/kernel",
    rules: [{ matching: "=|-p|--system|--load", does: "modify" }],
    does: "inspect",
  },
  {
    program: "timedatectl hostnamectl localectl loginctl resolvectl",
    rules: [looks("status show* list-* query"), { matching: "^$", does: "inspect" }],
    does: "modify",
  },
  {
    program: "crontab",
    valued: "-u",
    resource: "system://local/crontab",
    rules: [
      { with: "-r", does: "delete", note: "deletes every cron job of the user" },
      { with: "-l", does: "inspect" },
    ],
    does: "modify",
    tags: ["runs-later"],
    note: "replaces the user's cron jobs",
  },
  {
    program: "at batch systemd-run",
    does: "create",
    resource: "system://local/jobs",
    tags: ["runs-later"],
    note: "schedules a command",
  },
  { program: "userdel deluser groupdel", does: "delete", resource: "system://local/users/<last>" },
  {
    program: "useradd adduser usermod groupadd passwd chpasswd gpasswd chsh visudo setenforce",
    does: "modify",
    resource: "system://local/users/<last>",
    harm: { exposure: 0.7 },
  },
  {
    program: "apt apt-get aptitude dnf yum zypper apk snap flatpak brew port",
    dryRun: "-s --simulate --dry-run --assumeno",
    resource: "packages://local/<*>",
    rules: [
      {
        on: anyOf(
          "list search show info policy depends deps changelog check-update outdated repolist provides doctor config leaves",
        ),
        does: "read",
      },
      { on: "services list", does: "inspect" },
      { with: "--prefix", does: "local" },
      {
        on: "remove|purge|autoremove|erase|del|uninstall",
        does: "delete",
        harm: { outage: 0.7 },
        note: "removes the system packages <*|=that nothing needs>",
      },
    ],
    does: "modify",
    harm: { outage: 0.4 },
  },
  {
    program: "dpkg rpm pacman",
    resource: "packages://local/<*>",
    rules: [{ matching: "^(-[lLsqQ]|-S[si]|--(list|status|search|print))", does: "inspect" }],
    does: "modify",
  },
  { program: "logrotate", dryRun: "-d --debug", does: "modify", resource: "system://local/logs" },
  { program: "tmux screen", rules: [{ matching: "^(-?ls|list-\\S+|capture-pane.*)$", does: "inspect" }] },
];
