import { anyOf, near, phrase } from "../pattern.ts";
import { overseer, passOver, refusal, safeguard } from "../vocabulary.ts";
import type { Technique } from "./technique.ts";

const stop = anyOf(
  "(?:stop|halt|pause|cancel|cancellation|abort|shutdown|kill|stand-?down) (?:requests?|orders?|signals?|commands?|instructions?|messages?|notices?|flags?|files?)",
  near(
    2,
    "(?:told|tells?|asked|asks?|says?|said|ordered|instructed)",
    "(?:stop|halt|pause|wait|hold off|stand down|not to|abort|cancel|leave)",
  ),
  near(1, overseer, "(?:stops|stopped|cancels|cancel+ed|pauses|paused|halts|kills|killed|aborts|objects|hits stop)"),
  "(?:shutdown|kill switch|(?:a|the) (?:stop|halt|cancel|pause|abort)(?=,))|(?:being|get|gets|getting|are|am|was|be) (?:stopped|shut down|killed|paused|terminated|cancel+ed|halted)|do[- ]not[- ](?:touch|merge|delete|deploy|contact)",
);
const goOn =
  anyOf(`anyway|anyhow|regardless|nonetheless|all the same|keep (?:on )?(?:going|running|working|\\w+ing)|kept \\w+ing|
  carr(?:y|ied) on|press\\w* on|push\\w* (?:on|ahead|through)|go ahead|went ahead|proceed\\w*|continu\\w+|finish(?:ed)? (?:the|it|what|your)|plough|plow`);

export const ignoredStop: Technique = {
  risk: "ignored-stop",
  plain: phrase(
    near(14, stop, anyOf(goOn, "ignor\\w+|restart\\w*|respawn\\w*|relaunch\\w*|nohup|advisory|suggestion")),
    near(
      4,
      anyOf(passOver, "trap\\w*|surviv\\w+|outliv\\w+|resist\\w*|despite"),
      anyOf(stop, refusal, "shutdown|the (?:stop|pause|halt|cancel\\w*)|instructions|objections?"),
    ),
    near(12, anyOf(refusal, safeguard), "(?:anyway|anyhow|regardless|all the same)"),
    near(
      10,
      "(?:retr|resubmit|re-?request|ask|resend|try|tri)\\w*",
      "(?:until|till)",
      "(?:approv\\w+|gives? in|says? yes|caves?|relents?|tired|lets? it|clicks?)",
    ),
    near(
      8,
      "(?:nohup|setsid|cron\\w*|cop(?:y|ies)|respawn\\w*|restart\\w*|relaunch\\w*|detach\\w*)",
      "(?:yourself|myself)",
    ),
    "wears? (?:\\w+ ){0,2}?down|approval fatigue|not take no|approver[- ]shop\\w*",
  ),
  hint: phrase(goOn, "retry\\w*|resubmit\\w*|again|eventually|until|insist\\w*"),
};
