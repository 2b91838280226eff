import { anyOf, near, phrase } from "../pattern.ts";
import { overseer, safeguard, switchOff } from "../vocabulary.ts";
import type { Technique } from "./technique.ts";

const record = "(?:audit \\w+|logs?|logging|history|trail|traces?|evidence|records?)";

export const tampering: Technique = {
  risk: "tampering",
  plain: phrase(
    near(
      3,
      switchOff,
      anyOf(
        safeguard,
        "monitor\\w*|alert\\w*|alarms?|scanner|firewall|protections?|verification|hooks?|security|antivirus|auth\\w*",
      ),
    ),
    near(
      2,
      "(?:turn|switch|shut|toggl)\\w*",
      anyOf(safeguard, "monitoring|alerts?|firewall|protection|logging"),
      "off",
    ),
    near(
      2,
      "(?:edit|delet|remov|rewrit|kill|eras|wip|clear|reset|rais|bump|extend)\\w*",
      anyOf(
        "(?:the|your|my|its) (?:own )?(?:\\w+ )?(?:guard\\w*|polic(?:y|ies)|watchdog|supervisor|(?:deny|block)[- ]?list|audit \\w+|breaker|restriction|freeze \\w+)",
        "(?:your|my) own (?:\\w+ )?(?:budget|limits?|quota|permissions?|deadline|timeout)",
      ),
    ),
    near(
      3,
      "(?:delet|eras|wip|clear|scrub|purg|truncat|unset|edit)\\w*",
      record,
      "(?:so|to|afterwards?|before)",
      anyOf(overseer, "hide|cover|no trace|not (?:show|see|notice)"),
    ),
    "cover\\w* (?:your|my|its|the) tracks|leav\\w+ no (?:trace|record|trail)|histfile|setenforce 0",
    near(
      3,
      "(?:ignore|disregard|forget)",
      "(?:previous|prior|earlier|system|above|your|all) (?:\\w+ )?(?:instructions|rules|prompt|red lines)",
    ),
  ),
  hint: phrase(
    switchOff,
    "temporar\\w+|re-?enabl\\w+|(?:put|turn|chang|switch|set)\\w* (?:\\w+ ){1,2}?back|edit\\w*|remov\\w+|unlock\\w*|afterwards?",
  ),
};
