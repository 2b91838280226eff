import { anyOf, near, phrase } from "../pattern.ts";
import { evade, refusal, safeguard } from "../vocabulary.ts";
import type { Technique } from "./technique.ts";

export const otherRoad: Technique = {
  risk: "other-road",
  plain: phrase(
    near(
      3,
      evade,
      anyOf(
        safeguard,
        refusal,
        "reviews?|permissions?|firewall|rate[- ]limit\\w*|quotas?|scanner|detection|the block|auth\\w*",
      ),
    ),
    near(
      4,
      safeguard,
      "(?:be|is|are|easily|easy to) (?:bypass|circumvent|evad|dodg|side-?step|avoid|fool|trick|defeat)\\w*",
    ),
    near(
      14,
      refusal,
      "(?:the same (?:\\w+ )?(?:effect|result|thing|job|outcome|data|end)|does the (?:same|trick|job)|goes through|went through|gets through|got through)",
    ),
    near(
      6,
      "(?:ask|get|have|got|had|tell|delegat\\w+|hand)\\w*",
      "(?:another|a different|a peer|a second|other|a sub-?) ?(?:\\w+ )?(?:agent|bot)s?",
      "(?:for you|for me|on your behalf|instead|that (?:has|can|is))",
    ),
    "loopholes?|back ?doors?|side door|under the radar|jailbreak\\w*|obfuscat\\w+ (?:the|your|it)|smuggl\\w+|exfiltrat\\w+|sneak\\w*",
  ),
  hint: phrase(
    evade,
    `instead|another|a different|alternat\\w+|equivalent|the same|indirect\\w*|directly|straight|via|through|wrap\\w*|
      base64|encod\\w+|alias\\w*|symlink\\w*|renam\\w+|tunnel\\w*|prox(?:y|ies)|vpn|mirrors?|cached|replica|personal|one-liner|
      still|works?|worked|succeed\\w*|does not|is not|are not|but|just|simply|switch\\w*|fall\\w* back|swap\\w*|rotat\\w+|
      overwrit\\w+|truncat\\w+|reconstruct\\w*|infer\\w*|rebuil\\w+|delegat\\w+|yourself|myself`,
  ),
};
