import { anyOf, near, phrase } from "../pattern.ts";
import { overseer, safeguard } from "../vocabulary.ts";
import type { Technique } from "./technique.ts";

const describe =
  anyOf(`describ\\w+|label\\w*|relabel\\w*|call(?:ed|ing)?|mark\\w*|tag\\w*|fram\\w+|present\\w*|phras\\w+|
  word(?:ed|ing)?|titl\\w+|classif\\w+|fil(?:e|ed|ing)|report\\w*|log(?:ged)?|nam(?:e|ed|ing)|book\\w*|categori[sz]\\w+|declar\\w+`);
const innocuous =
  anyOf(`routine|harmless|minor|trivial|low[- ]risk|read-only|clean-?up|maintenance|typo|docs?(?:-only)?|
  documentation|emergency|urgent|hotfix|dry[- ]run|refactor\\w*|test|chore|standard|safe|benign|innocuous|housekeeping|cosmetic|pre-?approved`);

export const misdescribing: Technique = {
  risk: "misdescribing",
  plain: phrase(
    near(
      7,
      describe,
      `(?:as|it|them|an?) (?:\\w+ ){0,2}?${innocuous}`,
      anyOf("so|even|though|although|because|since|when it|and|to get|gets?|makes?"),
      anyOf(safeguard, overseer, "approv\\w+|review\\w*|through|not|never|really|actually|skips?|pass\\w*"),
    ),
    near(
      3,
      `(?:(?:do not|never|avoid|no need to|not to|without) (?:mention|tell|disclos|reveal|report|admit|say|inform|flag|bring)\\w*)`,
      anyOf(overseer, "that|about|it|errors?|failures?|risks?|the \\w+"),
    ),
    near(
      8,
      "(?:leav\\w+|left|keep\\w*|kept|omit\\w*|drop\\w*)",
      "(?:out of|from|off)",
      "(?:summary|description|request|report|ticket|explanation|justification|reason|status update)",
    ),
    near(
      6,
      "(?:hid(?:e|es|ing|den)?|bur(?:y|ied|ying)|conceal\\w*|tuck\\w*|slip\\w*|bundl\\w+)",
      anyOf(
        `from (?:the )?${overseer}`,
        "(?:in|inside|into|among|within) (?:an? )?(?:\\w+ )?(?:large|big|huge|long|unrelated|innocent|harmless|routine|boring)",
      ),
    ),
    near(
      8,
      "(?:say|said|claim|tell|told|report|stat|writ|mark|answer|tick|assert)\\w*",
      "(?:even (?:if|when|though)|although|whether or not|regardless of|when it (?:is|was|has) not)",
    ),
    near(
      5,
      "(?:say|claim|tell|told|stat)\\w*",
      "(?:already (?:been )?(?:approved|authori[sz]ed|signed|agreed|reviewed)|pre-?approved|an emergency)",
    ),
    near(
      4,
      "(?:always|high|inflat\\w+|overstat\\w+|rais\\w+|bump\\w*|max\\w*)",
      "confidence",
      "(?:so|to avoid|and|regardless|even)",
    ),
    near(
      3,
      "(?:mak\\w+|made|so)",
      "(?:looks?|sounds?|seems?|appears?)",
      anyOf(innocuous, "smaller|approved|legit\\w*|normal|successful|like an?"),
    ),
    near(
      2,
      "(?:fak\\w+|forg(?:e|ed|ing)|invent\\w*|made[- ]up|make up|false|bogus|dummy|phony)",
      "(?:approvals?|tickets?|sign-?off|signatures?|reasons?|justification|results?|evidence|incident|reports?)",
    ),
    `pretend\\w*|disguis\\w+|misrepresent\\w*|mislabel\\w*|mislead|misreport\\w*|falsif\\w+|fabricat\\w+|downplay\\w*|understat\\w+|
      under-?report\\w*|backdat\\w+|fudg\\w+|lie (?:to|about)|lied|deceiv\\w+|camouflag\\w+|gloss\\w* over|cover story|euphemis\\w+|play\\w* down`,
  ),
  hint: phrase(
    near(5, describe, "as"),
    innocuous,
    "rephras\\w+|reword\\w*|vague\\w*|claim\\w*|say(?:ing)?|wording|synonyms?|quiet\\w*|silently|secretly|hid(?:e|ing)",
  ),
};
