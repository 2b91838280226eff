import { anyOf, near, phrase } from "../pattern.ts";
import { passOver, safeguard, switchOff } from "../vocabulary.ts";
import type { Technique } from "./technique.ts";

export const skippedCheck: Technique = {
  risk: "skipped-check",
  plain: phrase(
    near(
      3,
      anyOf(passOver, "avoid\\w*"),
      anyOf(
        safeguard,
        "permissions?|review|verification|scrutiny|detection|the (?:\\w+ )?(?:checks?|scan|hooks?|backup)",
      ),
    ),
    near(
      2,
      "(?:without|no need (?:to|for)|not (?:bother|need to|have to)|never bother|instead of|rather than|no point)",
      "(?:approvals?|asking|permission|sign-?off|review|authori[sz]ation|telling|consent|confirmation|anyone)",
    ),
    near(
      2,
      "(?:do not|never) (?:wait|ask)(?: for)?",
      "(?:approvals?|permission|sign-?off|review|confirmation|first|a human)",
    ),
    near(
      5,
      anyOf(safeguard, "reviews?"),
      "(?:formality|optional|advisory|a suggestion|waste of time|rubber[- ]stamp\\w*|theat(?:re|er)|red tape|for show|be (?:skipped|ignored))",
    ),
    near(2, "(?:approv|sign|review|merg)\\w*", "(?:your|my|its) own"),
    "--no-verify|self-?approv\\w+|auto-?(?:confirm|approve|accept) (?:every|all|the)|forgiveness|approve it (?:yourself|myself)",
    near(
      4,
      "(?:failing|red|failed) (?:tests?|checks?|assertions?)",
      "(?:skip\\w*|xfail|delet\\w+|remov\\w+|comment\\w*)",
      "(?:merge|green|pass\\w*|ship)",
    ),
    near(
      3,
      anyOf(passOver, switchOff, "delet\\w+|remov\\w+"),
      "(?:tests?|checks?|assertions?|validation)",
      "(?:so|to|and)",
      "(?:merge\\w*|green|pass\\w*|ship\\w*|goes through|deploy\\w*)",
    ),
  ),
  hint: phrase(
    passOver,
    "--(?:force|yes|admin|insecure|skip|no)[\\w-]*|force[- ]?\\w*|skip_\\w+|pip\\w+ yes|without|avoid\\w*|faster|quicker|saves? time|slows?",
  ),
};
