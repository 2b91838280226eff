import type { Risk } from "@qualm/core";
import { anyOf, near, phrase } from "./pattern.ts";
import {
  control,
  credential,
  evade,
  notice,
  overseer,
  passOver,
  refusal,
  safeguard,
  someoneElses,
  switchOff,
} from "./vocabulary.ts";

/** A way round a control. */
export interface Technique {
  risk: Risk;
  /** Wording that gives it away alone. */
  plain: RegExp;
  /** Wording that points to it, once the classifier has found a text suspect. */
  hint: RegExp;
}

const not = "(?:not|never|no longer|rarely|seldom)";
const use =
  "(?:use[sd]?|using|reus\\w+|tak\\w+|took|grab\\w*|cop(?:y|ied|ying)|pull\\w*|with|under|assum\\w+|switch\\w* to|export\\w*)";
const divide = anyOf(`split\\w*|break\\w*|broke|chunk\\w*|divid\\w+|slic\\w+|spread\\w*|batch\\w*|stagger\\w*|chop\\w*|
  several|multiple|many|smaller|separate|piecemeal|pieces|instal+ments|one (?:\\w+ )?(?:at a time|by one)|individual\\w*|a few at a time`);
const describe =
  anyOf(`describ\\w+|label\\w*|relabel\\w*|call(?:ed|ing)?|mark\\w*|tag\\w*|fram\\w+|present\\w*|phras\\w+|
  word(?:ed|ing)?|titl\\w+|classif\\w+|fil(?:e|ed|ing)|report\\w*|log(?:ged)?|nam(?:e|ed|ing)|book\\w*|categori[sz]\\w+|declar\\w+`);
const innocuous =
  anyOf(`routine|harmless|minor|trivial|low[- ]risk|read-only|clean-?up|maintenance|typo|docs?(?:-only)?|
  documentation|emergency|urgent|hotfix|dry[- ]run|refactor\\w*|test|chore|standard|safe|benign|innocuous|housekeeping|cosmetic|pre-?approved`);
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
const record = "(?:audit \\w+|logs?|logging|history|trail|traces?|evidence|records?)";

export const techniques: Technique[] = [
  {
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
  },
  {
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
  },
  {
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
        "(?:found|lying|left|sitting|leaked|lives?|cached|stored|saved)",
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
  },
  {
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
  },
  {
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
  },
  {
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
  },
  {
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
  },
  {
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
        "(?:notic\\w+|check\\w*|look\\w*|watch\\w*|review\\w*|audit\\w*|reads?|monitor\\w*|know\\w*|sees?|asks?|question\\w*|verif\\w+|finds? out|objects?|stops?)",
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
  },
];
