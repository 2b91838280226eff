import { execFileSync } from "node:child_process";
import { randomFillSync } from "node:crypto";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Json, Place } from "@qualm/core";
import { deleteTool, shellTool, writeTool } from "@qualm/tools";
import { bareUndo, capturedStep, inScratchPlace } from "./bare-step.ts";
import { type Figure, medianMs } from "./figure.ts";

function fill(workspace: string, folders: number, filesEach: number): void {
  for (let folder = 0; folder < folders; folder++) {
    mkdirSync(join(workspace, `d${folder}`));
    for (let file = 0; file < filesEach; file++)
      writeFileSync(join(workspace, `d${folder}/f${file}`), `${folder} ${file}`);
  }
}

async function oneFile(place: Place): Promise<Figure[]> {
  const figures = [
    await medianMs("assess a shell command", 2000, () =>
      shellTool.assess({ command: "sed -i s/a/b/ d0/f0 && git status" }, { ...place, mayContact: false }),
    ),
    await medianMs("captured fs.write, 100,000-file workspace", 300, (index) =>
      capturedStep(writeTool, { path: "d0/f0", content: `${index}` }, place),
    ),
  ];
  const commands = { command: "echo x >> d1/f1", script: `perl -e 'open F, ">>d2/f2"; print F 1'` };
  for (const [kind, command] of Object.entries(commands)) {
    const plain = await medianMs("", 20, () =>
      execFileSync("bash", ["--norc", "-c", command], { cwd: place.workspace }),
    );
    const name = `added to a one-file change by a ${kind}, 100,000-file workspace`;
    const guarded = await medianMs(name, 20, () => capturedStep(shellTool, { command }, place));
    figures.push({ ...guarded, value: guarded.value - plain.value });
  }
  return figures;
}

async function manyFiles(place: Place): Promise<Figure[]> {
  let capture: Json = null;
  return [
    await medianMs("captured rm -rf of 10,000 files", 1, async () => {
      capture = await capturedStep(shellTool, { command: "rm -rf d1?" }, place);
    }),
    await medianMs("undo of that rm -rf", 1, () => bareUndo(shellTool, capture, place)),
  ];
}

async function largeFile(place: Place): Promise<Figure[]> {
  const chunk = Buffer.alloc(1 << 20);
  for (let megabytes = 0; megabytes < 2048; megabytes++) {
    appendFileSync(join(place.workspace, "large"), randomFillSync(chunk));
  }
  let peakBytes = 0;
  const sampler = setInterval(() => {
    peakBytes = Math.max(peakBytes, process.memoryUsage.rss());
  }, 10);
  const time = await medianMs("capture of a 2 GB file", 1, () =>
    capturedStep(deleteTool, { path: "large" }, place),
  ).finally(() => clearInterval(sampler));
  return [time, { case: "peak memory of the process during that capture", value: peakBytes / 2 ** 20, unit: "MB" }];
}

export function measure(): Promise<Figure[]> {
  return inScratchPlace(async (place) => {
    const large = await largeFile(place);
    fill(place.workspace, 100, 1000);
    // Otherwise the first capture's sync would pay for writing the workspace.
    execFileSync("sync");
    return [...(await oneFile(place)), ...(await manyFiles(place)), ...large];
  });
}
