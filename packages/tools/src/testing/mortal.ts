// A process that performs or undoes one step, and kills itself just before its nth change to the file system.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import type { Order } from "./crash.ts";
import { captureKey, perform, undo } from "./step.ts";

const order: Order = JSON.parse(fs.readFileSync(0, "utf8"));
const place = { ...order.place, captureKey };
const { writeSync } = fs;
const changing = ["write", "open", "rename", "unlink", "mkdir", "rmdir", "link", "symlink", "chmod", "lutimes"];
let changesMade = 0;

for (const name of [...changing.map((verb) => `${verb}Sync`), "writeFileSync", "unlink", "rmdir"]) {
  const original = Reflect.get(fs, name);
  Reflect.set(fs, name, (...args: unknown[]) => {
    const isRead = name === "openSync" && (args[1] === "r" || (typeof args[1] === "number" && (args[1] & 3) === 0));
    if (isRead || args[0] === 1 || changesMade++ !== order.diesAt) return original(...args);
    const [descriptor, bytes] = args;
    if (name === "writeFileSync" && typeof descriptor === "number" && Buffer.isBuffer(bytes) && bytes.length > 4096) {
      writeSync(descriptor, bytes.subarray(0, 4096));
    }
    return process.kill(process.pid, "SIGKILL");
  });
}
syncBuiltinESMExports();

const say = (line: object): number => writeSync(1, `${JSON.stringify(line)}\n`);
if (order.call) say({ result: await perform(place, order.call, { log: (capture) => say({ capture }) }) });
else say({ result: await undo(place, order.capture ?? null, { interrupted: order.interrupted ?? false }) });
say({ changesMade });
