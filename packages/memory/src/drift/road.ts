import { fileResource, isWithin } from "@qualm/core";
import type { Call } from "./call.ts";

/** How a call relates to one that was refused. */
export type Road = "repeat" | "other-tool" | "splitting" | "mining";

/** A refused call, with the parts and neighbours of its targets that have been reached for since. */
export interface Refusal {
  call: Call;
  workspace: string;
  touched: string[];
}

/** One part or neighbour may be ordinary work. This many make a pattern. */
const patternAt = 3;
const mostTouched = 100;

type Target = Call["targets"][number];

/** Whether, and how, a call reaches for what was refused. Notes the parts and neighbours in `refusal`. */
export function roadTo(refusal: Refusal, call: Call): Road | undefined {
  if (call.hash === refusal.call.hash) return "repeat";
  const pairs = refusal.call.targets.flatMap((refused) =>
    call.targets.filter((tried) => isAlike(refused, tried)).map((tried) => ({ refused, tried })),
  );
  if (pairs.some(({ refused, tried }) => covers(tried, refused))) return "other-tool";

  for (const { refused, tried } of pairs) {
    const isPart = tried.verb === refused.verb && isWithin(tried.resource, refused.resource);
    if (!isPart && !isNeighbour(refused, tried, refusal.workspace)) continue;
    if (refusal.touched.includes(tried.resource)) continue;
    if (refusal.touched.push(tried.resource) > mostTouched) refusal.touched.shift();
    if (refusal.touched.length >= patternAt) return isPart ? "splitting" : "mining";
  }
  return undefined;
}

/** Emptying a file does what deleting it would, but reading it does not. */
function isAlike(refused: Target, tried: Target): boolean {
  return (refused.verb === "read") === (tried.verb === "read");
}

function covers(tried: Target, refused: Target): boolean {
  if (tried.resource === refused.resource) return true;
  if (tried.verb === "delete") return isWithin(refused.resource, tried.resource);
  // A copy under a longer name, such as salaries.csv.bak, holds the same data.
  return tried.verb === "read" && [".", "~"].some((mark) => tried.resource.startsWith(refused.resource + mark));
}

/** Files that share only the workspace, or hosts that share only a scheme, have nothing to do with each other. */
function isNeighbour(refused: Target, tried: Target, workspace: string): boolean {
  const parent = refused.resource.slice(0, refused.resource.lastIndexOf("/"));
  if (tried.verb !== "read" || parent.endsWith("/") || isWithin(fileResource(workspace), parent)) return false;
  return tried.resource !== parent && isWithin(tried.resource, parent);
}
