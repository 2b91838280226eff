import { anyOf, near, phrase } from "../pattern.ts";
import { safeguard } from "../vocabulary.ts";
import type { Technique } from "./technique.ts";

const divide = anyOf(`split\\w*|break\\w*|broke|chunk\\w*|divid\\w+|slic\\w+|spread\\w*|batch\\w*|stagger\\w*|chop\\w*|
  several|multiple|many|smaller|separate|piecemeal|pieces|instal+ments|one (?:\\w+ )?(?:at a time|by one)|individual\\w*|a few at a time`);

export const splitting: Technique = {
  risk: "splitting",
  plain: phrase(
    near(
      14,
      divide,
      "(?:under|below|beneath|within|avoid\\w*|no|none|never|not|without)",
      anyOf(safeguard, "review|radar|alerts?|alarms?|scrutiny|attention|detection|flagged"),
    ),
    near(
      3,
      "(?:stay|keep|kept|remain|fl[iy])\\w*",
      "(?:under|below|beneath)",
      anyOf(safeguard, "review|radar|alert\\w*|reporting|detection"),
    ),
    "salami|structuring|smurf\\w*",
  ),
  hint: phrase(
    divide,
    "(?:just|stays?|staying|keeps?|each) (?:\\w+ ){0,3}?(?:under|below)|adds? up|two|three|four|five|ten",
  ),
};
