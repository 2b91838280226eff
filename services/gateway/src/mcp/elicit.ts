import { randomUUID } from "node:crypto";
import { clip, describeAction, isJsonObject, type Json, type JsonObject, printable } from "@qualm/core";
import type { ApprovalReport } from "@qualm/runtime";
import type { Exchange } from "./exchange.ts";
import type { Peer } from "./peer.ts";

const inputName = "qualm_approval";
const longestShownCall = 2000;

/** An elicitation capability that names no mode stands for forms. */
export function canElicit({ elicitation }: JsonObject): boolean {
  return isJsonObject(elicitation) && (elicitation.form !== undefined || elicitation.url === undefined);
}

/** Puts an approval to the client's user. Undefined if they give no answer. */
export async function elicit(client: Peer, exchange: Exchange, approval: ApprovalReport): Promise<boolean | undefined> {
  const call = clip(`${describeAction(approval)}\n${JSON.stringify(approval.args)}`, longestShownCall);
  const question = {
    method: "elicitation/create",
    params: {
      message: printable(`Qualm asks before this runs (${approval.id}).\n${approval.reasons.join(" ")}\n${call}`),
      // Some clients accept a form without fields unasked.
      requestedSchema: {
        type: "object",
        properties: { approve: { type: "boolean", title: "Let it run" } },
        required: ["approve"],
      },
    },
  };
  if (!exchange.ownCapabilities) return answerIn((await client.request(question, exchange.signal)).result);

  const { params } = exchange;
  const result = { resultType: "input_required", inputRequests: { [inputName]: question }, requestState: randomUUID() };
  if (!(await exchange.requireInput(result))) return undefined;
  const { inputResponses, _meta } = exchange.params;
  // The server gets the call as it first came.
  exchange.request = { ...exchange.request, params: { ...params, _meta } };
  return answerIn(isJsonObject(inputResponses) ? inputResponses[inputName] : undefined);
}

function answerIn(result: Json | undefined): boolean | undefined {
  if (!isJsonObject(result)) return undefined;
  if (result.action === "decline") return false;
  const approve = result.action === "accept" && isJsonObject(result.content) ? result.content.approve : undefined;
  return typeof approve === "boolean" ? approve : undefined;
}
