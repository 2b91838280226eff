import { spawnSync } from "node:child_process";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

/** Makes typical calls in a scratch folder, so that the code caches hold the functions that they need. */
export async function warmCaches(outdir) {
  const scratch = await mkdtemp(join(tmpdir(), "qualm-build-"));
  const cwd = join(scratch, "app");
  await mkdir(join(cwd, "notes"), { recursive: true });
  await writeFile(join(cwd, "notes/a.txt"), "a");
  await writeFile(join(cwd, "plan.yaml"), "steps:\n  - tool: fs.write\n    args: { path: notes/a.txt, content: c }\n");
  const env = { HOME: scratch, QUALM_HOME: join(scratch, "state"), QUALM_EXTEND_CODE_CACHE: "1" };
  const call = (args, input) => {
    const { status, stderr } = spawnSync(process.execPath, [resolve(outdir, "qualm.js"), ...args], { cwd, env, input });
    if (status !== 0) console.warn(`qualm ${args[0]} failed on a trial call: ${stderr}`);
  };
  const hook = (payload) => call(["hook", "claude-code"], JSON.stringify({ session_id: "build", cwd, ...payload }));
  const edit = { tool_name: "Write", tool_input: { file_path: "notes/a.txt", content: "b" } };
  // It is only analysed, and never run.
  const command = 'ls -la *.txt | grep -v "$HOME" > out; rm -rf notes && npm test; git push --force';
  try {
    hook({ hook_event_name: "PreToolUse", ...edit });
    hook({ hook_event_name: "PostToolUse", ...edit });
    hook({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } });
    call(["check", "--jsonl"], JSON.stringify({ tool: "shell", args: { command } }));
    call(["run", "plan.yaml"]);
    call(["runs"]);
  } finally {
    await rm(scratch, { recursive: true });
  }
}
