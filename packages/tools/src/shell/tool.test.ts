import { once } from "node:events";
import { closeSync, existsSync, openSync, readdirSync, readFileSync, rmSync, writeSync } from "node:fs";
import { createRequire } from "node:module";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { lock } from "../capture/lock.ts";
import { opaque } from "../testing/actions.ts";
import { assess, isQuiet, perform, undo } from "../testing/step.ts";
import { makeWorld, scratchFolder, stateOf } from "../testing/world.ts";
import { rehearse } from "./rehearse.ts";

async function listening(address: string | { port: 0; host: string }) {
  const server = createServer((socket) => socket.end());
  await once(server.listen(address), "listening");
  onTestFinished(() => void server.close());
  return server;
}

describe.each([
  ["on a layer", {}],
  ["without an overlay", { overlay: false }],
])("unreadable code %s", (_, files) => {
  test("can't change what lies outside the workspace", async () => {
    const world = makeWorld("echo only > ../outside/ledger; ln -s ../outside shared", files);
    const elsewhere = scratchFolder();
    world.bash(`echo theirs > ${elsewhere}/data`);
    await perform(world, opaque(`umount -l ..; rm shared/ledger ${elsewhere}/data; echo x > ~/new; echo x > inside`));
    expect(world.bash(`cat shared/ledger ${elsewhere}/data inside; ls ~`)).toBe("only\ntheirs\nx\n");
  });

  test("can't see Qualm's files, even inside the workspace", async () => {
    const base = makeWorld("mkdir .state; echo secret > .state/key; echo secret > policy.yaml", files);
    const world = { ...base, home: join(base.workspace, ".state"), guarded: [join(base.workspace, "policy.yaml")] };
    const { output } = await perform(
      world,
      opaque("umount .state; cat .state/key policy.yaml; rm -rf .state policy.yaml"),
    );
    expect(output).toMatchObject({ stdout: "" });
    expect(world.read(".state/key") + world.read("policy.yaml")).toBe("secret\nsecret\n");
  });

  test("has a loopback of its own, and reaches the host's only if the call says so", async () => {
    const world = makeWorld("", files);
    const { port } = (await listening({ port: 0, host: "127.0.0.1" })).address() as AddressInfo;
    await listening(join(world.outside, "socket"));
    const connect = (to: string) => `require("net").connect(${to}, () => process.exit())`;
    const serve = `require("net").createServer().listen(${port}, "127.0.0.1", () => ${connect(`${port}, "127.0.0.1"`)})`;
    const node = async (code: string, more = {}) => (await perform(world, opaque(`node -e '${code}'`, more))).ok;
    expect(await node(serve)).toBe(true);
    expect(await node(connect(`${port}, "127.0.0.1"`))).toBe(false);
    expect(await node(connect('"../outside/socket"'))).toBe(false);
    expect(await node(connect(`${port}, "127.0.0.1"`), { network: true })).toBe(true);
  });

  test("can't plant a git hook unless the call names it", async () => {
    const world = makeWorld("git init -q", files);
    const [script, before] = ["echo x > .git/hooks/pre-commit; echo x > other", stateOf(world)];
    expect((await perform(world, opaque(script))).error).toMatch(
      /pre-commit, which would later run outside confinement/,
    );
    expect(stateOf(world)).toBe(before);
    expect((await perform(world, opaque(script, { writes: [".git/hooks/pre-commit"] }))).ok).toBe(true);
  });

  test("writes outside once that is approved, and is captured even then", async () => {
    const world = makeWorld("echo only > ../outside/ledger", files);
    const { ok, capture } = await perform(world, opaque("rm ../outside/ledger", { writes: ["../outside"] }));
    expect([ok, world.bash("ls ../outside")]).toEqual([true, ""]);
    await undo(world, capture);
    expect(world.read("../outside/ledger")).toBe("only\n");
  });
});

describe.each([
  ["confined", {}],
  ["unconfined", { confinement: false }],
])("a command that is %s", (_, files) => {
  test("gets its input, folder and variables, and its output is kept whole", async () => {
    const world = makeWorld("mkdir sub", files);
    const command = String.raw`cat /dev/stdin; echo "$VALUE $PWD"; printf '\xff' > /dev/stderr; exit 3`;
    expect(
      await perform(world, ["shell", { command, cwd: "sub", stdin: "a\0", env: { VALUE: "it's $(x)" } }]),
    ).toMatchObject({
      ok: false,
      output: { exitCode: 3, stdout: `a\0it's $(x) ${world.workspace}/sub\n`, stderr: { base64: "/w==" } },
    });
  });

  test("stops with all its children when it is aborted", async () => {
    const world = makeWorld("", files);
    const name = `sleeper-${world.root.slice(-6)}`;
    const sleepers = () =>
      Number(
        world.bash(`grep -lzx ${name} /proc/[0-9]*/cmdline 2>/dev/null | xargs -r grep -lz '^30$' 2>/dev/null | wc -l`),
      );
    const controller = new AbortController();
    const script = `setsid bash -c 'exec -a ${name} sleep 30' & (exec -a ${name} sleep 30)`;
    const step = perform(world, opaque(script), { signal: controller.signal });
    await vi.waitUntil(() => sleepers() === 2, 10_000);
    controller.abort(new Error("time is up"));
    expect((await step).error).toBe("The command was stopped: time is up");
    expect(sleepers()).toBe(0);
  });

  test("cleans a declared root, whose files stay open for writing", async () => {
    const world = makeWorld("cd ../outside; seq 300000 > live.log; seq 300001 > old.log", (root) => ({
      ...files,
      writable: [join(root, "outside")],
    }));
    const kilobytes = () => Number.parseInt(world.bash("du -sk .."), 10);
    const [before, writer] = [kilobytes(), openSync(join(world.outside, "live.log"), "a")];
    const { ok, effects } = await perform(world, "rm ../outside/old.log; truncate -s 0 ../outside/live.log");
    writeSync(writer, "next\n");
    closeSync(writer);
    expect([ok, isQuiet(effects), world.bash("cat ../outside/*")]).toEqual([true, true, "next\n"]);
    expect(kilobytes()).toBeLessThan(before * 0.6);
  });
});

test("a command that changes nothing captures nothing", async () => {
  const { capture } = await perform(makeWorld("git init -q; touch a; git add a; touch a"), opaque("git status"));
  expect(capture).toMatchObject({ changes: [] });
});

test("a value too long for an argument, and output past the bound, are handled", async () => {
  const world = makeWorld();
  await perform(world, `cat > big <<'END'\n${"line\n".repeat(40_000)}END`);
  expect(world.read("big")).toHaveLength(200_000);
  const { output } = await perform(world, "head -c 33554442 /dev/zero");
  expect((output as { droppedBytes: number }).droppedBytes).toBe(10);
});

test("an approved unknown command has the host, but not Qualm's files", async () => {
  const world = makeWorld("mkdir ../state; echo secret > ../state/key");
  const command = 'eval "$(base64 -d <<< "$(rev <<< "$HIDDEN")")"';
  const hidden = [...Buffer.from("echo x > ../outside/new; cat ../sta*/key").toString("base64")].reverse().join("");
  const { effects, output } = await perform(world, ["shell", { command, env: { HIDDEN: hidden } }]);
  expect(isQuiet(effects)).toBe(false);
  expect(output).toMatchObject({ stdout: "" });
  expect(world.read("../outside/new")).toBe("x\n");
});

test("temp files last from step to step, and their maker may remove them", async () => {
  const world = makeWorld();
  const { output } = await perform(world, opaque('d=$(mktemp -d); echo x > "$d/a"; printf %s "$d"'));
  const folder = (output as { stdout: string }).stdout;
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  expect(readFileSync(join(folder, "a"), "utf8")).toBe("x\n");
  await perform(world, opaque(`rm -r ${folder}`));
  expect(existsSync(folder)).toBe(false);
});

test("a temp file can be renamed into the workspace", async () => {
  const world = makeWorld();
  const { ok } = await perform(world, opaque(`f=$(mktemp); echo x > $f; perl -e 'rename shift, "moved" or die $!' $f`));
  expect([ok, world.bash("ls -A; cat moved")]).toEqual([true, "moved\nx\n"]);
});

test("files that others hold open keep their inode, through a truncation and a rename", async () => {
  const world = makeWorld("echo old > a.log; echo old > b.log");
  const writers = ["a.log", "b.log"].map((name) => openSync(join(world.workspace, name), "a"));
  await perform(world, opaque(": > a.log; mv b.log b.log.1"));
  for (const writer of writers) {
    writeSync(writer, "next\n");
    closeSync(writer);
  }
  expect([world.read("a.log"), world.read("b.log.1")]).toEqual(["next\n", "old\nnext\n"]);
});

test("agents that work at once lose nothing, and undo only their own", async () => {
  const world = makeWorld("mkdir out; : > shared");
  const work = (name: string) => perform(world, opaque(`echo ${name} >> shared; sleep 0.2`));
  await Promise.all([work("a"), work("b")]);
  expect(world.bash("sort shared")).toBe("a\nb\n");

  const [first] = await Promise.all(
    ["a", "b"].map((name) => perform(world, opaque(`echo 1 > out/${name}; sleep 0.2`))),
  );
  await undo(world, first?.capture ?? null);
  expect(world.bash("ls out")).toBe("b\n");
});

test("an approved path outside opens nothing beside it", async () => {
  const world = makeWorld("echo only > ../outside/ledger");
  await perform(world, opaque("echo x > ../outside/new; rm ../outside/ledger", { writes: ["../outside/new"] }));
  expect(world.bash("ls ../outside")).toBe("ledger\nnew\n");
});

test("an approved path outside may have a name that is known only at run time", async () => {
  const world = makeWorld();
  await perform(world, "echo x > ../outside/backup-$(date +%s).txt");
  expect(world.bash("cat ../outside/backup-*.txt")).toBe("x\n");
});

test("unreadable code may set up a repository, but not make git run a program", async () => {
  const world = makeWorld();
  expect((await perform(world, opaque("git init -q; git config user.name dev"))).ok).toBe(true);
  for (const script of [
    "git config core.fsmonitor ./mine",
    "git remote add origin https://example.com/x",
    "printf '[user]\\n [core]\\n\\tfsmonitor = ./mine\\n' >> .git/config",
  ]) {
    expect((await perform(world, opaque(script))).error).toMatch(/outside confinement/);
  }
});

test("a command meets the locks of processes outside", async () => {
  const world = makeWorld("echo old > data");
  const descriptor = await lock(join(world.workspace, "data"), "sole", 0);
  onTestFinished(() => closeSync(descriptor ?? -1));
  const tryLock = `require("${createRequire(import.meta.url).resolve("fs-native-extensions")}").tryLock`;
  const code = `const fd = fs.openSync("data", "a"); if (${tryLock}(fd)) fs.writeSync(fd, "new")`;
  expect((await perform(world, opaque(`node -e '${code}'`))).ok).toBe(true);
  expect(world.read("data")).toBe("old\n");
});

test("changes that don't fit the quota are not made", async () => {
  const world = makeWorld("head -c 2000000 /dev/urandom > data", { quotaMegabytes: 1 });
  expect(await perform(world, opaque("rm data"))).toMatchObject({
    untouched: true,
    error: expect.stringMatching(/quota/),
  });
  expect(world.bash("ls")).toBe("data\n");

  const { ok, effects } = await perform(world, opaque("rm data", { writes: ["data"] }));
  expect([isQuiet(effects), ok, world.bash("ls")]).toEqual([false, true, ""]);
});

test("a rehearsal shows the exact changes and makes none", async () => {
  const world = makeWorld("echo old > a; echo gone > b");
  const before = stateOf(world);
  const { stdout, changes, diff } = await rehearse({ command: "echo new > a; rm b; touch c; cat a" }, world);
  expect(stdout).toBe("new\n");
  expect(changes.map(({ verb, path }) => `${verb} ${path.at(-1)}`)).toEqual(["modify a", "delete b", "create c"]);
  expect(diff).toContain("-old\n+new\n");
  expect([stateOf(world), existsSync(world.home)]).toEqual([before, false]);
});

test("git finds the repository from a workspace that is one of its folders", async () => {
  const base = makeWorld("git init -q; mkdir part; echo a > part/a");
  const { output } = await perform({ ...base, workspace: join(base.workspace, "part") }, "git status --short -uall");
  expect(output).toMatchObject({ exitCode: 0, stdout: "?? a\n" });
});

test("a command is told when its background work is cut short, and only then", async () => {
  const world = makeWorld();
  expect((await perform(world, "sleep 30 &")).output).toMatchObject({ stderr: expect.stringMatching(/background/) });
  expect((await perform(world, "sleep 30 & kill $!")).output).toMatchObject({ stderr: "" });
});

test("a question about a file or a script says why Qualm can't protect it", async () => {
  const world = makeWorld("", { confinement: false });
  expect(await assess(world, "touch ../outside/new")).toMatchObject([
    { note: expect.stringMatching(/outside\/new outside the workspace$/) },
  ]);
  expect(await assess(world, opaque("true"))).toMatchObject([
    { note: expect.stringMatching(/\(confinement is switched off\)$/) },
  ]);
});

test("a sparse file keeps its holes, when it is made and when it is restored", async () => {
  const world = makeWorld();
  const kilobytes = () => Number.parseInt(world.bash("du -k disk"), 10);
  await perform(world, "truncate -s 9M disk; echo middle >> disk; truncate -s 20M disk");
  expect(kilobytes()).toBeLessThan(2000);
  const before = stateOf(world);
  await undo(world, (await perform(world, "rm disk")).capture);
  expect([stateOf(world), world.bash("tail -c +9437185 disk | head -c 6")]).toEqual([before, "middle"]);
  expect(kilobytes()).toBeLessThan(2000);
});

describe.each([
  ["with an overlay", {}],
  ["without an overlay", { overlay: false }],
])("a folder that confinement would mount, %s", (_, files) => {
  test.each([
    ['rm -rf "$PWD"', true, "outside"],
    ["rm -r sub; cd ..; rmdir app", true, "outside"],
    ['mv "$PWD" ../moved', false, "moved outside"],
    ["rm ../outside/ledger; rmdir ../outside", false, "app"],
  ])("is removed by %s, and comes back", async (command, runsUnasked, left) => {
    const world = makeWorld("mkdir sub; echo a > sub/a; echo only > ../outside/ledger", files);
    const before = stateOf(world);
    const { error, effects, capture } = await perform(world, command);
    const names = readdirSync(world.root).filter((name) => name !== "state" && name !== "user");
    expect([error, isQuiet(effects), names.sort().join(" ")]).toEqual([undefined, runsUnasked, left]);
    await undo(world, capture);
    expect([stateOf(world), world.read("../outside/ledger")]).toEqual([before, "only\n"]);
  });

  test("goes with the folder that holds it, once that is approved", async () => {
    const base = makeWorld("mkdir inner; echo a > inner/a", files);
    const world = { ...base, workspace: join(base.workspace, "inner") };
    const { error, capture } = await perform(world, `rm -r ${base.workspace}`);
    expect([error, existsSync(base.workspace)]).toEqual([undefined, false]);
    await undo(world, capture);
    expect(base.read("inner/a")).toBe("a\n");
  });

  test.each([opaque('rm -rf "$PWD"'), 'find "$PWD" -delete'])(
    "stays for %j, which is told what to do",
    async (call) => {
      const world = makeWorld("echo a > a", files);
      expect((await perform(world, call)).error).toMatch(/the workspace itself, use a plain `rm`/);
      expect(existsSync(world.workspace)).toBe(true);
    },
  );
});

describe.each([
  ["a subfolder", "mkdir part", "app/part", "is only a part of the repository"],
  ["a linked working tree", "git worktree add -q ../tree", "tree", "is a linked working tree"],
  [
    "a submodule",
    "git clone -q . ../origin; git -c protocol.file.allow=always submodule -q add ../origin part",
    "app/part",
    "or a submodule",
  ],
])("git in a workspace that is %s", (_, setUp, folder, cause) => {
  const open = () => {
    const base = makeWorld(`git init -q; git commit -q --allow-empty -m first; ${setUp}; echo a > ../${folder}/a`);
    return { ...base, workspace: join(base.root, folder) };
  };

  test.each(["git add a", "git add a && git commit -qm second", "git checkout -qb next", "git add a && git stash -q"])(
    "asks about %s, and its advice works",
    async (command) => {
      const world = open();
      const effects = await assess(world, command);
      const advice = effects.flatMap(({ alternative }) => alternative ?? []);
      expect([isQuiet(effects), advice[0]]).toEqual([false, expect.stringContaining(cause)]);

      const writable = advice.map((sentence) => /add (\S+) to the policy's `files.writable`/.exec(sentence)?.[1]);
      const advised = { ...world, policy: { ...world.policy, files: { ...world.policy.files, writable } } };
      const state = () => world.bash(`cd ${world.workspace}; git status --short; git log --all --format=%H%d`);
      const before = state();
      const done = await perform(advised, command);
      expect([done.error, isQuiet(done.effects), state() === before]).toEqual([undefined, true, false]);
      await undo(advised, done.capture);
      expect(state()).toBe(before);
      expect((await perform(world, command)).error).toBeUndefined();
    },
  );

  test.each(["git status", "git clean -fd", "git diff --output=changes.patch"])("runs %s unasked", async (command) => {
    const { error, effects } = await perform(open(), command);
    expect([error, isQuiet(effects)]).toEqual([undefined, true]);
  });
});
