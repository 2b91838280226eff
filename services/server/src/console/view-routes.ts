import { tokenStream } from "@qualm/core";
import { parsePolicy, replay, writtenAs } from "@qualm/runtime";
import {
  approvalContext,
  fleetOverview,
  inboxOf,
  previewApproval,
  runPage,
  type Scene,
  sceneAt,
  trackOf,
} from "@qualm/runtime/views";
import { dump } from "js-yaml";
import { z } from "zod";
import { asConflict } from "../refusal.ts";
import { approvers, people, route } from "../route.ts";
import { findRun } from "../scope.ts";

const view = z.unknown().describe("Made for the console, and changes with it.");
const position = z.coerce.number().int().min(0);
const hourMs = 3_600_000;
const mostChangesListed = 200;
const longestWhatIf = 100_000;

export const viewRoutes = [
  route({
    method: "get",
    path: "/v1/views/inbox",
    summary: "The open questions, with like ones grouped",
    roles: people,
    response: view,
    handle: ({ runtime }) => inboxOf(runtime),
  }),
  route({
    method: "get",
    path: "/v1/views/inbox/:approval",
    summary: "The scars and past answers that bear on a question",
    roles: people,
    response: view,
    handle: ({ runtime, params }) => approvalContext(runtime, params.approval).catch(asConflict),
  }),
  route({
    method: "post",
    path: "/v1/views/inbox/:approval/preview",
    summary: "Try a waiting call out, keep nothing of it, and give the files or rows that it would change",
    roles: approvers,
    response: view,
    handle: ({ runtime, params }) => previewApproval(runtime, params.approval).catch(asConflict),
  }),
  route({
    method: "get",
    path: "/v1/views/fleet",
    summary: "Every agent at a glance, affect over time, and how far scars have spread",
    roles: people,
    query: z.strictObject({ hours: z.coerce.number().positive().max(720).default(1), agent: z.string().optional() }),
    response: view,
    handle: ({ runtime, query: { hours, agent } }) => fleetOverview(runtime, { spanMs: hours * hourMs, agent }),
  }),
  route({
    method: "get",
    path: "/v1/views/runs/:run",
    summary: "A page of a run's steps, with their times and answers",
    roles: people,
    query: z.strictObject({ offset: position.default(0) }),
    response: view,
    async handle(call) {
      await findRun(call, call.params.run);
      return runPage(call.runtime, call.params.run, call.query.offset);
    },
  }),
  route({
    method: "get",
    path: "/v1/views/track",
    summary: "Where questions, undos and harm lie in a stretch of the log",
    roles: people,
    query: z.strictObject({ from: position.optional(), to: position.optional(), run: z.string().optional() }),
    response: view,
    handle: ({ runtime, query }) => trackOf(runtime, query),
  }),
  route({
    method: "get",
    path: "/v1/views/scene",
    summary: "How the fleet stood at a position in the log",
    roles: people,
    query: z.strictObject({ position }),
    response: view,
    async handle({ runtime, caller, query }) {
      const scene = await sceneAt(runtime, query.position);
      return caller.role === "admin" ? scene : withoutTokens(scene);
    },
  }),
  route({
    method: "get",
    path: "/v1/views/policy",
    summary: "The current policy as YAML",
    roles: people,
    response: z.object({ version: z.int(), text: z.string() }),
    async handle({ runtime: { log, view } }) {
      const { policies, policyVersion: version } = view.governance;
      return {
        version,
        text: dump(log.redacted(writtenAs(policies, version)), { lineWidth: -1 }).replace(/^\{\}\n$/, ""),
      };
    },
  }),
  route({
    method: "post",
    path: "/v1/what-if",
    summary: "Decide a stretch of the log again under another policy. Nothing is changed",
    // A rule is tested against arguments with their secrets in place, so it could be used to guess at one.
    roles: ["admin"],
    body: z
      .strictObject({ policy: z.string().describe("In YAML."), from: position, to: position })
      .refine(({ from, to }) => to - from < longestWhatIf, {
        error: `spans more than ${longestWhatIf} events; zoom in, or use \`qualm replay\``,
      }),
    response: view,
    handle({ runtime, body: { policy: text, from, to } }) {
      const { policy } = parsePolicy(text.trim() ? text : "{}", "policy");
      return replay(runtime, { after: from - 1, before: to + 1 }, { policy, limit: mostChangesListed });
    },
  }),
];

/** Only admins may know who holds tokens. The events keep their places, so that the log shows no gap. */
function withoutTokens({ event, nearby, ...scene }: Scene): Scene {
  const hide = <Line extends Scene["nearby"][number]>(line: Line): Line =>
    line.stream === tokenStream ? { ...line, summary: "", agent: undefined, data: null } : line;
  return { ...scene, event: hide(event), nearby: nearby.map(hide) };
}
