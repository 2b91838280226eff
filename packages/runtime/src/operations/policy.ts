import { randomBytes } from "node:crypto";
import {
  InputError,
  type Json,
  loosenings,
  type NewEvent,
  type Policy,
  type PolicyChange,
  policySchema,
  policyStream,
  type Trial,
} from "@qualm/core";
import { catalogueEntrySchema, packNames } from "@qualm/effects";
import { ConflictError } from "@qualm/log";
import { readDocument, readTextFile } from "@qualm/planner";
import { z } from "zod";
import type { Policies } from "../fleet/policies.ts";
import type { Runtime } from "../runtime.ts";
import { describeFailures, testPolicy } from "./policy-tests.ts";

export { doubtsAbout } from "./policy-doubts.ts";

export interface ChangeOptions {
  trial?: Trial;
  note?: string;
  /** The person has seen that it loosens a hard rule, and wants that. */
  confirmed?: boolean;
  /** The workspace of the policy's tests. */
  folder?: string;
}

export type PolicyOutcome =
  | { status: "current" | Trial["mode"]; version: number; loosens?: string[] }
  | { status: "proposed"; proposal: string; loosens: string[]; approvers: string[] };

/** The change loosens a hard rule, and nobody has confirmed that. Nothing was logged. */
export class UnconfirmedError extends InputError {
  readonly loosens: string[];

  constructor(loosens: string[]) {
    super(`This loosens a hard rule. ${loosens.join(" ")} To go ahead, repeat it with --confirm.`);
    this.loosens = loosens;
  }
}

const mostConflicts = 100;

/** Reads a policy file, checking its catalogue entries and packs too. */
export async function readPolicy(file: string): Promise<{ policy: Policy; written: Json }> {
  return parsePolicy(await readTextFile(file), file);
}

/** As `readPolicy`, for a text. `file` names it in faults, and says whether it is JSON or YAML. */
export function parsePolicy(text: string, file: string): { policy: Policy; written: Json } {
  const schema = policySchema.extend({
    commands: z.array(catalogueEntrySchema).optional(),
    packs: z.array(z.enum(packNames)).optional(),
  });
  const { written } = readDocument(text, file, schema);
  return { policy: policySchema.parse(written), written };
}

/**
 * Makes a policy current or puts it on trial, for every process and without a restart. One that loosens a hard rule is
 * only proposed if there are several approvers, and otherwise throws `UnconfirmedError` unless it is confirmed.
 */
export async function applyPolicy(
  runtime: Runtime,
  written: Json,
  by: string,
  options: ChangeOptions = {},
): Promise<PolicyOutcome> {
  const failures = describeFailures(
    await testPolicy(runtime, policySchema.parse(written), options.folder ?? process.cwd()),
  );
  if (failures.length > 0) throw new InputError(["The policy fails its own tests:", ...failures].join("\n  "));
  return change(runtime, options, () => ({ written, by }));
}

/** Makes an earlier version current again, as a new version. By default, the one that was current before this one. */
export function revertPolicy(
  runtime: Runtime,
  version: number | undefined,
  by: string,
  options: ChangeOptions = {},
): Promise<PolicyOutcome> {
  return change(runtime, options, (policies) => {
    const position = policies.versions[policies.current - 1]?.position;
    if (version === undefined && position === undefined) throw new InputError("No policy has been applied yet.");
    const repeats = version ?? policies.currentAt(position ?? 0);
    return { written: writtenAs(policies, repeats), by, repeats };
  });
}

/** Takes the version on trial further: to all agents, or with `options.trial`, to a share of them. */
export function promotePolicy(runtime: Runtime, by: string, options: ChangeOptions = {}): Promise<PolicyOutcome> {
  return change(runtime, options, (policies) => {
    const { written, version } = trialIn(policies);
    return { written, by, repeats: version };
  });
}

/** Ends the trial, and returns the version that was on it. */
export async function withdrawPolicy(runtime: Runtime, by: string, reason?: string): Promise<number> {
  return amend(runtime, (policies) => {
    const { version } = trialIn(policies);
    return [{ type: "policy.withdrawn", data: { version, by, reason } }, version];
  });
}

/** The second approver's yes. It names the proposal, so that it can't land on one that has since taken its place. */
export function approveProposal(runtime: Runtime, id: string, by: string): Promise<PolicyOutcome> {
  return amend(runtime, (policies) => {
    const { proposal: _id, at: _at, ...data } = proposalIn(policies, id, by);
    if (data.by === by) throw new InputError(`${by} made this proposal, so another approver must approve it.`);
    return applying(policies, { ...data, approvedBy: by });
  });
}

export function declineProposal(runtime: Runtime, id: string, by: string): Promise<void> {
  return amend(runtime, (policies) => {
    return [{ type: "policy.declined", data: { proposal: proposalIn(policies, id, by).proposal, by } }, undefined];
  });
}

export function writtenAs({ versions }: Policies, version: number): Json {
  const written = version === 0 ? {} : versions[version - 1]?.written;
  if (written !== undefined) return written;
  throw new InputError(`The policy has no version ${version}. \`qualm policy history\` lists them.`);
}

type Amendment<Result> = [event: NewEvent, result: Result];

function change(
  runtime: Runtime,
  { trial, note, confirmed }: ChangeOptions,
  draft: (policies: Policies) => PolicyChange,
): Promise<PolicyOutcome> {
  return amend(runtime, (policies): Amendment<PolicyOutcome> => {
    const wanted = { ...draft(policies), trial, note };
    const current = policies.get(policies.current);
    const loosens = trial?.mode === "shadow" ? [] : loosenings(current, policySchema.parse(wanted.written));
    if (loosens.length === 0) return applying(policies, wanted);
    if (new Set(current.approvers).size < 2) {
      if (!confirmed) throw new UnconfirmedError(loosens);
      return applying(policies, { ...wanted, loosens });
    }
    assertApprover(current, wanted.by);
    const proposal = `proposal-${randomBytes(4).toString("hex")}`;
    const approvers = current.approvers.filter((name) => name !== wanted.by);
    const event: NewEvent = { type: "policy.proposed", data: { ...wanted, loosens, proposal } };
    return [event, { status: "proposed", proposal, loosens, approvers }];
  });
}

function applying({ versions }: Policies, data: NewEvent<"policy.applied">["data"]): Amendment<PolicyOutcome> {
  const status = data.trial?.mode ?? "current";
  return [
    { type: "policy.applied", data },
    { version: versions.length + 1, status, loosens: data.loosens },
  ];
}

/** Logs what `decide` makes of the very latest state, so that no change is judged against a policy that is gone. */
async function amend<Result>(runtime: Runtime, decide: (policies: Policies) => Amendment<Result>): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    const head = await runtime.log.head(policyStream);
    await runtime.view.catchUp();
    const [event, result] = decide(runtime.view.governance.policies);
    try {
      await runtime.publish(policyStream, event, head);
      return result;
    } catch (error) {
      if (!(error instanceof ConflictError) || attempt === mostConflicts) throw error;
    }
  }
}

function trialIn({ onTrial }: Policies): NonNullable<Policies["onTrial"]> {
  if (onTrial) return onTrial;
  throw new InputError("No version of the policy is on trial. `qualm policy history` shows what became of the last.");
}

function proposalIn(policies: Policies, id: string, by: string): NonNullable<Policies["proposal"]> {
  if (policies.proposal?.proposal !== id) {
    throw new InputError(`${id} is not an open proposal: it has been answered, or the policy has changed since.`);
  }
  assertApprover(policies.get(policies.current), by);
  return policies.proposal;
}

function assertApprover({ approvers }: Policy, name: string): void {
  if (approvers.includes(name)) return;
  throw new InputError(
    `Only an approver can have a say in loosening a hard rule: ${approvers.join(", ")}, not ${name}.`,
  );
}
