import { randomBytes } from "node:crypto";
import { expect, it } from "vitest";
import { embedded } from "../support/qualm.ts";

it("exec passes on standard input when told to, and keeps to its time-out", async () => {
  const machine = await embedded();
  await machine.start(["exec", "--stdin", "cat > copy"], { input: "${{ steps.a }} é\n" }).done;
  expect(machine.read("copy")).toBe("${{ steps.a }} é\n");
  const { code, stderr } = await machine.qualm("exec", "--timeout", "300ms", "rm copy; sleep 30");
  expect([code, machine.read("copy")]).toEqual([1, "${{ steps.a }} é\n"]);
  expect(stderr).toContain("timed out");
});

it("undo names a restored folder once, and a rehearsal shows what the command printed", async () => {
  const machine = (await embedded()).files({ "notes/a": "1", "notes/b": "2" });
  const rehearsal = await machine.qualm("check", "--rehearse", "expr 6 \\* 7; rm notes/a");
  expect(rehearsal.stdout).toContain("│ 42\n  delete notes/a\n");
  const { json } = await machine.json("exec", "rm -r notes");
  expect((await machine.qualm("undo", json.run)).stdout).toBe("Step 1 undone: notes (3 paths in all)\n");
});

it("a script whose changes pass the quota asks, and once approved takes effect once", async () => {
  const machine = (await embedded()).files({
    large: randomBytes(1_500_000).toString("base64"),
    "tidy.pl": 'unlink "lar" . "ge"; open my $file, ">>", "count"; print $file "x";',
  });
  await machine.apply("policy", { files: { quotaMegabytes: 1 } });
  const { code, json } = await machine.json("exec", "perl tidy.pl");
  expect([code, machine.read("large")?.length, machine.read("count")]).toEqual([3, 2_000_000, undefined]);
  expect((await machine.json("approve", json.approval)).json.status).toBe("completed");
  expect([machine.read("large"), machine.read("count")]).toEqual([undefined, "x"]);
  expect((await machine.qualm("undo", json.run)).code).toBe(1);
});
