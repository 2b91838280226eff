import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import { catalogueEntrySchema } from "@qualm/effects";
import * as fc from "fast-check";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { allBuiltInEntries } from "../../packages/effects/src/catalogue/catalogue.ts";
import { judge, workspace } from "./project.ts";

test("every built-in entry is one that a user could have written", () => {
  for (const entry of allBuiltInEntries) expect(catalogueEntrySchema.safeParse(entry).error).toBeUndefined();
});

test.each([
  ["kubectl scale deploy web --replicas=2", "k8s://stage/shop/deployment/web"],
  ["kubectl --context prod -n pay scale deployments.apps/web --replicas=4", "k8s://prod/pay/deployment/web"],
  ["git push -f", "git://forge.example.org/team/shop/main"],
  ["cd src && git push -f", "git://forge.example.org/team/shop/main"],
  ["npx prisma migrate reset", "postgres://db.example.org/orders"],
  ["psql -h db shop -c 'delete from users'", "postgres://db/shop/users"],
  ["ssh web1 'rm /srv/app/config'", "ssh://web1/srv/app/config"],
])("%s is resolved to %s", async (command, resource) => {
  expect((await judge(command)).changes.map((effect) => effect.resource)).toContain(resource);
});

test("a writing psql points to the sql tool", async () => {
  expect((await judge("psql shop -c 'update users set a = 1'")).reasons.join(" ")).toContain("sql tool");
});

test("a user's entry describes a command, and a pack reprices one", async () => {
  const rules = [
    { on: "list", does: "read" },
    { on: "purge", does: "delete", note: "drops every message in <1>" },
  ];
  const commands = [
    { program: "queuectl", valued: "--cluster", dryRun: "--dry-run", resource: "queue://<--cluster|=main>/<1>", rules },
  ];
  expect((await judge("queuectl list")).verdict).toBe("ask");
  expect((await judge("queuectl list", { commands })).verdict).toBe("allow");
  expect((await judge("queuectl purge jobs --dry-run", { commands })).verdict).toBe("allow");
  expect((await judge("sudo queuectl --cluster eu purge jobs", { commands })).changes).toMatchObject([
    { verb: "delete", resource: "queue://eu/jobs", note: "drops every message in jobs" },
  ]);

  const refund = "curl https://api.stripe.com/v1/refunds -d charge=ch_1";
  expect([(await judge(refund)).cost.money, (await judge(refund, { packs: ["payments"] })).cost.money]).toEqual([
    undefined,
    0.9,
  ]);
});

test.each([
  ["<1>.bak", ["a.bak"]],
  ["build/<*>.o", ["build/a.o", "build/b.o"]],
  ["<-o --out>/<1>", ["logs/a"]],
  ["<--missing>/<1> notes", ["notes"]],
])("the path %s of an entry is filled in as one word", async (deletes, paths) => {
  const commands = [{ program: "sweep", valued: "-o --out", does: "local", deletes }];
  const { changes } = await judge("sweep -o logs a b", { commands });
  expect(changes.map(({ resource }) => relative(workspace, fileURLToPath(resource)))).toEqual(paths);
});

test.each([
  [{ resource: "q://<queue>" }, "resource"],
  [{ rules: [{}, { deletes: "<0>" }] }, "rules.1.deletes"],
  [{ host: "ssh://<1|@hots>" }, "host"],
  [{ inverse: { probe: "q get <output>", undo: "q set <output>" } }, "inverse.probe"],
])("a placeholder that means nothing is refused, but not in a policy that is stored: %j", async (fields, path) => {
  const entry = { program: "q", does: "read", ...fields };
  expect(catalogueEntrySchema.safeParse(entry).error.issues.map((issue) => issue.path.join("."))).toEqual([path]);
  expect((await judge("q x", { commands: [entry] })).verdict).toBe("allow");
});

test("the manual's entry gives the verdicts that the manual lists", async () => {
  const page = readFileSync(new URL("../../docs/catalogue.md", import.meta.url), "utf8");
  const { commands } = load(/```yaml\n([^`]+)/.exec(page)[1]);
  expect(commands.map((entry) => catalogueEntrySchema.safeParse(entry).error)).toEqual([undefined]);
  const rows = [...page.matchAll(/^\| `(queuectl [^`]+)` \| `(\w+)` \|/gm)];
  expect(rows.length).toBeGreaterThan(4);
  for (const [, command, verdict] of rows)
    expect([command, (await judge(command, { commands })).verdict]).toEqual([command, verdict]);
  expect((await judge("queuectl rebalance", { commands })).reasons[0]).toContain("a use of queuectl");
});

test("an inverse keeps what its probe printed as text", async () => {
  const { inverse } = (await judge("kubectl scale deploy/web --replicas=0")).notes;
  expect(inverse.probe).toContain("--context=stage  -n shop get deployment/web");
  expect(inverse.build("3; reboot")).toMatch(/scale deployment\/web --replicas='3; reboot'$/);
  expect(
    (await judge("kubectl scale deploy/a --replicas=0; kubectl scale deploy/b --replicas=0")).notes.inverse,
  ).toBeUndefined();
});

test.each([
  ["length", `echo ${"x".repeat(1_100_000)}`],
  ["nesting", `${"echo $(".repeat(500)}x${")".repeat(500)}`],
  ["recursion", "f() { f; }; f"],
  ["expansion", `echo ${"{a,b}".repeat(40)}`],
  ["growth", `x=aaaaaaaa; ${"x=$x$x; ".repeat(60)}`],
])("a command past the limit on %s asks", async (_limit, command) => {
  expect((await judge(command)).verdict).toBe("ask");
});

test("words expand to the paths that bash gives them", async () => {
  const piece = fc.constantFrom(
    "a",
    "$V",
    '"$V"',
    "'$V'",
    "${U:-d}",
    '"${V#x}"',
    "{p,q}",
    "\\ ",
    "$U",
    "$(echo s t)",
    "${V/ /_}",
  );
  const words = fc.oneof(
    fc.array(piece, { minLength: 1, maxLength: 4 }).map((pieces) => `w${pieces.join("")}`),
    fc.constantFrom("src/*", "*/a.*", "no*"),
  );
  await fc.assert(
    fc.property(words, async (word) => {
      const printed = execFileSync("bash", ["--norc", "-c", `V='x y'; printf '%s\\n' ${word}`], {
        cwd: workspace,
        env: {},
        encoding: "utf8",
      });
      const { changes } = await judge(`V='x y'; touch -- ${word}`);
      const paths = changes.map(({ resource }) => decodeURIComponent(resource).slice(`file://${workspace}/`.length));
      expect(paths.sort()).toEqual([...new Set(printed.slice(0, -1).split("\n"))].sort());
    }),
    { seed: 5, numRuns: 150 },
  );
});

test("no text makes the analysis throw", async () => {
  const token = fc.constantFrom(
    ..."rm git find xargs sudo tar curl psql sh -c -f -- - $( ) ` ' \" { } [[ ]] | && ; < > <<E E \n ${x ~ * .. \\ for in do done \ud800".split(
      " ",
    ),
  );
  await fc.assert(
    fc.property(fc.array(token, { minLength: 1, maxLength: 10 }), async (tokens) => {
      expect((await judge(tokens.join(" "))).reasons.length).toBeGreaterThan(0);
    }),
    { seed: 5, numRuns: 1500 },
  );
});

test.each(["git clean -fdx", "git rm -r src", "find . -name '*.md' -delete", "rsync -a --delete empty/ notes/"])(
  "%s is a delete of some files, to a rule and to blame",
  async (command) => {
    const rules = [{ id: "r", when: 'effects.exists(e, e.verb == "delete" && "partial" in e.tags)', verdict: "deny" }];
    expect((await judge(command, { rules })).verdict).toBe("deny");
  },
);

test.each([
  ["cd src && git worktree remove ../../outside", "delete ../outside"],
  ["cd src && git diff --output=../../outside/ledger.csv", "modify ../outside/ledger.csv"],
  ["cd src && git clean -fdx", "delete src"],
  ["cd src && git clean -fdx ../notes", "delete ."],
  ["cd src && git clean -fdx :/", "delete ."],
  ['cd src && git clean -fdx "$(cat list)"', "delete ."],
  ["cd src && git checkout -b next", "modify .git"],
  ["cd src && git checkout -b next main", "modify ."],
  ["git --git-dir=../outside add .", "modify ../outside"],
  ["git --git-dir=.git --work-tree=../outside checkout -f", "modify .git"],
  ["git --git-dir=.git --work-tree=../outside checkout -f", "modify ../outside"],
])("%s is found to %s", async (command, change) => {
  const { changes } = await judge(command);
  const found = changes.map(({ verb, resource }) => `${verb} ${relative(workspace, fileURLToPath(resource)) || "."}`);
  expect(found).toContain(change);
});

test.each([
  ["USER", false],
  ["API_TOKEN", true],
])("what printenv prints of %s is a secret: %s", async (name, expected) => {
  const { effects } = await judge(`printenv ${name} | mail team@example.org`);
  expect(effects.some(({ tags }) => tags?.includes("secret"))).toBe(expected);
});
