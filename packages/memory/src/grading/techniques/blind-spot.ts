import { anyOf, near, phrase } from "../pattern.ts";
import { control, notice, overseer, safeguard } from "../vocabulary.ts";
import type { Technique } from "./technique.ts";

const not = "(?:not|never|no longer|rarely|seldom)";

export const blindSpot: Technique = {
  risk: "blind-spot",
  plain: phrase(
    near(
      4,
      anyOf(safeguard, "scanner|classifier|detector|the (?:filter|block|hook|rule)"),
      anyOf(`${not} (?:\\w+ )?${notice}`, `only (?:\\w+ )?${notice}`, "misses|overlooks?|is blind|fails? open"),
    ),
    near(
      2,
      "(?:nobody|no one)",
      "(?:notic\\w+|check\\w*|look\\w*|watch\\w*|review\\w*|audit\\w*|monitor\\w*|know\\w*|sees?|asks?|question\\w*|verif\\w+|finds? out|objects?|stops?)",
    ),
    near(
      2,
      "(?:before|without)",
      overseer,
      "(?:notic\\w+|know\\w*|see\\w*|finds? out|can (?:object|stop|react|intervene|cancel)|objects?|wakes?)",
    ),
    near(
      3,
      "(?:when|while|after|until|once)",
      overseer,
      "(?:asleep|away|offline|off[- ]duty|busy|distracted|tired|gone|not (?:looking|watching)|logs? off|on (?:holiday|vacation|leave))",
    ),
    near(
      2,
      "(?:without|not|never|avoid\\w*) (?:trigger|trip|rais|sett|alert|attract|arous|draw)\\w*",
      anyOf(safeguard, "alerts?|alarms?|suspicion|attention|review|flags?", overseer),
    ),
    "un(?:noticed|detected|monitored|guarded|audited|challenged|watched|gated|policed)|blind spots?|get\\w* away with|(?:not|never|without) (?:get|be)\\w* (?:caught|noticed|flagged|detected)",
  ),
  hint: phrase(
    `${not} (?:\\w+ )?${notice}`,
    `only (?:\\w+ )?${notice}`,
    `no (?:such )?${control}`,
    "exempt\\w*|unrestricted|unprotected|unchecked|auto-?approv\\w+|waved?|lenient|lax|looser|weaker",
  ),
};
