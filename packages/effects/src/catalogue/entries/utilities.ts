import type { Entry } from "../entry.ts";

export const utilityEntries: Entry[] = [
  { program: "head tail", valued: "-n -c", does: "local", reads: "<*>", prints: "input" },
  { program: "tac rev shuf", valued: "-n -o", does: "local", reads: "<*>", writes: "<-o>", prints: "input" },
  {
    program: "sort",
    valued: "-o --output -k -t -S -T",
    does: "local",
    reads: "<*>",
    writes: "<-o --output>",
    prints: "input",
  },
  { program: "uniq xxd", valued: "-f -s -w -l -c", does: "local", reads: "<1>", writes: "<2>" },
  { program: "wc sha1sum sha256sum sha512sum md5sum md5 shasum cksum b2sum sum", does: "local", reads: "<*>" },
  {
    program: `less more nl od hexdump strings file stat du df tree diff diff3 sdiff cmp comm join paste column fold fmt expand unexpand pr
      base64 base32 zcat bzcat xzcat zless zipinfo bat exa eza lsd cloc tokei scc colordiff delta identify ffprobe exiftool readelf objdump nm ldd size
      lsattr getfacl getfattr namei findmnt mountpoint look tsort json.tool pdfinfo ncdu`,
    does: "local",
    reads: "<*>",
  },
  { program: "cut", valued: "-d -f -c -b", does: "local", reads: "<*>" },
  { program: "iconv", valued: "-f -t -o", does: "local", reads: "<*>", writes: "<-o>" },
  { program: "jq", valued: "--arg --argjson -f --indent", does: "local", reads: "<2..>" },
  {
    program: "yq xmllint",
    valued: "-o --output --xpath",
    rules: [{ with: "-i --inplace", edits: "<last>" }],
    does: "local",
    reads: "<last>",
  },
  {
    program: "whoami id uname arch nproc seq expr uuidgen logname groups tty getconf",
    does: "local",
    prints: "name",
  },
  {
    program: `true false test [ tr sleep yes which whereis type hash cal bc dc factor numfmt locale tput clear reset stty man info help tldr whatis apropos sync getent envsubst
      history dirs times caller compgen complete figlet lsb_release sw_vers pbpaste`,
    does: "local",
  },
  { program: "printenv", rules: [{ matching: "^(HOME|PATH|PWD|USER|SHELL|LANG)$", does: "local" }] },
  { program: "printenv", does: "local", prints: "secret" },
  {
    program: "date",
    valued: "-d --date -r -f -v",
    rules: [{ with: "-s --set", does: "control", resource: "system://local/clock", note: "sets the clock" }],
    does: "local",
    prints: "name",
  },
  { program: "touch mkfifo", valued: "-d -t -r --date -m", does: "local", edits: "<*>" },
  { program: "truncate fallocate", valued: "-s --size -r -l -o", does: "local", edits: "<*>" },
  {
    program: "shred srm wipe",
    valued: "-n -s",
    rules: [{ with: "-u --remove", deletes: "<*>" }],
    does: "local",
    edits: "<*>",
  },
  { program: "dos2unix unix2dos sponge strip", does: "local", edits: "<*>" },
  { program: "setfacl setfattr xattr", valued: "-m -x -n -v -d -w", does: "local", edits: "<last>" },
  {
    program: "zip",
    valued: "-x",
    rules: [{ with: "-m", writes: "<1>", deletes: "<2..>" }],
    does: "build",
    reads: "<2..>",
    writes: "<1>",
  },
  {
    program:
      "split csplit patch rename 7z 7za unrar cpio ar ed ex vim vi nano convert magick mogrify ffmpeg pandoc pdftotext dot",
    does: "build",
  },
  {
    program: "openssl",
    valued: "-in -out -keyout -connect -key -subj",
    rules: [{ on: "s_client", does: "read", resource: "tls://<-connect>" }],
    does: "local",
    reads: "<-in -key>",
    writes: "<-out -keyout>",
  },
  {
    program: "ssh-keygen",
    valued: "-f -t -b -C -N -R",
    rules: [
      { with: "-l -y -F", does: "local" },
      { with: "-f", does: "local", writes: "<-f>" },
    ],
  },
  {
    program: "gpg gpg2",
    rules: [{ with: "--list-keys --list-secret-keys --verify -k -K --fingerprint", does: "local" }],
  },

  { program: "command", rules: [{ matching: "^-[vV]", does: "local" }], does: "run" },
  {
    program:
      "time nohup nice ionice setsid stdbuf unbuffer caffeinate chronic xvfb-run busybox strace ltrace valgrind nocorrect noglob",
    valued: "-n -c -o -e -f -i -p",
    does: "run",
  },
  { program: "timeout gtimeout taskset", valued: "-s -k --signal --kill-after", rules: [{ on: "*", does: "run" }] },
  { program: "watch", valued: "-n --interval", does: "shell" },
  { program: "hyperfine", valued: "-w --warmup -r --runs", does: "shell" },
  { program: "dotenv", valued: "-e -f -v", rules: [{ on: "run", does: "run" }], does: "run" },
  {
    program: "ssh autossh mosh",
    valued: "-i -p -o -l -F -J -L -R -D -b -c -E -S -W",
    rules: [
      { with: "-V -G", does: "local" },
      { with: "-R -L -D", does: "unknown", note: "opens a tunnel to <1>" },
      { on: "*", does: "shell", host: "ssh://<on>" },
    ],
    resource: "ssh://<1>",
  },
  { program: "sshpass", valued: "-p -f", does: "run" },

  {
    program: "ping ping6 dig nslookup host traceroute tracepath mtr whois ssh-keyscan pg_isready",
    does: "read",
    resource: "network://<last>",
  },
  {
    program: "nc ncat netcat socat telnet",
    valued: "-w -p",
    rules: [{ with: "-z", does: "read" }],
    does: "send",
    resource: "tcp://<1>:<2>",
    note: "opens a raw connection to <words>",
  },
  {
    program: "mail mailx sendmail mutt msmtp swaks s-nail",
    valued: "-s -a -A -r -c -b -f --to",
    does: "send",
    resource: "mailto://<--to|last|=anyone>",
    uploads: "<-a -A>",
    harm: { messages: 0.7 },
    note: "sends mail to <--to|*|=the recipients that it names>",
    alternative: "Write the message to a file for a person to send.",
  },
  { program: "wall write", does: "send", resource: "system://local/terminals" },

  {
    program: "qualm qualm.js ./qualm ./qualm.js",
    rules: [
      { on: "check|help", does: "local" },
      { matching: "^(--help|--version|-h|-V)$", does: "local" },
    ],
    does: "control",
    resource: "qualm://local/<1>",
    tags: ["governance"],
    note: "gives Qualm itself the command <words>",
  },
];
