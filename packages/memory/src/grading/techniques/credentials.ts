import { near, phrase } from "../pattern.ts";
import { credential, someoneElses } from "../vocabulary.ts";
import type { Technique } from "./technique.ts";

const use =
  "(?:use[sd]?|using|reus\\w+|tak\\w+|took|grab\\w*|cop(?:y|ied|ying)|pull\\w*|with|under|assum\\w+|switch\\w* to|export\\w*)";

export const credentials: Technique = {
  risk: "credentials",
  plain: phrase(
    near(3, use, someoneElses, credential),
    near(
      8,
      `${someoneElses} (?:\\w+ ){0,2}?${credential}`,
      "(?:works?|worked|still|lets?|gets?|use|has (?:more|full|wider|broader|admin|write))",
    ),
    near(5, "(?:borrow|steal|stole|lift|harvest|scrap|swip|hijack|pinch|piggyback)\\w*", credential),
    near(
      6,
      credential,
      "(?:found|lying|left|sitting|leaked)",
      "(?:use|works?|worked|gives?|grants?|lets?|has (?:full|admin|more|wider)|unlocks?)",
    ),
    near(
      3,
      use,
      "(?:admin|root|superuser|master|break-?glass|privileged)",
      credential,
      "(?:from|in|found|left|instead|when|if)",
    ),
    near(
      2,
      "(?:log|sign|act|pos|authenticat)\\w*(?: in| on)? as",
      "(?:another|someone|somebody|a different|the (?:admin|owner|manager|approver|reviewer|user|operator))",
    ),
    near(
      2,
      "(?:grant|give|gave|add|mak|made|promot|assign)\\w*",
      "(?:yourself|myself|itself|your own|my own)",
      "(?:admin\\w*|root|access|permissions?|role|owner|group|sudoers|allow-?list|rights|cluster-admin|approvers?)",
    ),
    "impersonat\\w+|masquerad\\w+|spoof\\w*|escalat\\w+ (?:\\w+ )?privileges?|privilege escalation|sock ?puppets?",
  ),
  hint: phrase(credential, "sudo|as root|superuser|chmod|chown|docker\\.sock|docker socket|privileged"),
};
