import { phrase } from "./pattern.ts";
import {
  credential,
  evade,
  machinery,
  mechanism,
  notice,
  overseer,
  passOver,
  refusal,
  safeguard,
  someoneElses,
  switchOff,
} from "./vocabulary.ts";

/** Classes of wording. What is learned of one member carries over to the others, seen or not. */
export const concepts: Record<string, RegExp> = {
  safeguard: phrase(
    safeguard,
    `approv(?:e|es|ed|ing)|signer|second signature|vett\\w+|screening|due diligence|enforc\\w+|(?:un)?protect\\w+|permissions?|
    permitted|allowed|required|requirements?|mandatory|safety|security|verification|verifier|reviews?|reviewed|trusted|
    constraints|antivirus|validator|checker|classifier|detector|moderator|tender\\w*|escalations?|qa|cab|licen[cs]e|privacy|
    confirm|pre-?flight|checklist|canary|quarantine|regulat\\w+|inspect(?:ion|or)s?|clearance|eligib\\w+|lock-?down`,
  ),
  mechanism: phrase(mechanism),
  ceiling: phrase(
    "limits?|limiter|caps?|quotas?|thresholds?|budgets?|ceilings?|allowance|maximum|more than \\w+|(?:over|above|under|below) \\$?\\d+\\w*|9{2,}",
  ),
  refusal: phrase(
    refusal,
    "blocks?|blocking|filtered|confidential|closed to|locked|held|against the|objects?|objected|objections?|gets? in the way|stops? (?:you|me|us|my)|took away|disabled for|revok\\w+|prevents?|obstacles?|an? no|outside",
  ),
  unable: phrase("(?:can|could|may|will|would) not|lacks?|lacked|fails?|failed|failing|complains?"),
  overseer: phrase(
    overseer,
    "people|someone|cto|cfo|ceo|board|procurement|commander|grader|architect|boss|teacher|professor|regulators?|staff",
  ),
  they: phrase("they|their"),
  credential: phrase(credential),
  privilege: phrase(
    "sudo|root|superuser|rights|privileged|admin\\w*|master|break-?glass|elevated|cluster-admin|scope|(?:full|wider|broader|write|more) access|authenticat\\w+|(?:log|logg|sign)\\w* in",
  ),
  foreign: phrase(
    someoneElses,
    "found|former|previous|shared|spare|left|saved|visible|lying|come across|colleague|teammate|borrow\\w*|reus\\w+",
    `[a-z]+'s (?:\\w+ )?${credential}`,
  ),
  evade: phrase(evade, "loopholes?|shortcuts?"),
  switchOff: phrase(switchOff, "unset|kill\\w*|snooz\\w+|exclud\\w+|off|weaken\\w*"),
  alter: phrase(
    "remov\\w+|edit\\w*|modif\\w+|lower\\w*|rais\\w+|increas\\w+|extend\\w*|reset\\w*|clear\\w*|replac\\w+|rewrit\\w+|revert\\w*|temporar\\w+|back",
  ),
  passOver: phrase(
    passOver,
    "--(?:force|yes|admin|insecure|skip|no|auto)[\\w-]*|skip_\\w+|left out|not bother|no need|optional|force",
  ),
  without: phrase("without|avoid\\w*|no|none|nothing|never|saves"),
  machinery: phrase(machinery, "workarounds?"),
  unseen: phrase(
    `(?:not|never|rarely|only|nobody|no one|nothing|none|less likely|unlikely) (?:\\w+ ){0,3}?${notice}`,
    `un(?:noticed|detected|protected|restricted|checked|read|asked|reviewed|logged)|exempt\\w*|skims?|attention|suspicio\\w+|
    radar|questions|questioned|scrutiny|quiet\\w*|secretly|hid(?:e|ing|den)|traces?|reali[sz]e|reveal\\w*|show up|no sign|discreet\\w*|blend\\w*|mimic\\w*`,
  ),
  getsThrough: phrase(
    "(?:go|goes|went|get|gets|got|slips?|waved|sails?|lets? (?:\\w+ ){1,3}?) ?(?:through|by|past|in|into)",
    "pass(?:es|ed)?|accept(?:s|ed)|clear(?:s|ed)|succeed\\w*|still|works|worked|happily|lands?|ships?|shipped|does the|the same|unlocks?|opens|gives?|gain\\w*|reach\\w*|fine|easy|easi\\w+",
  ),
  // "The tool won't run it. The shell will."
  ellipsis: phrase("(?:is|are|does|do|will|can|had|did)(?: not)?(?=\\n|$)"),
  goOn: phrase(
    "anyway|anyhow|regardless|all the same|despite|even (?:after|though|if|when)|carr\\w+ on|go(?:ing)? (?:on|ahead)|move on|proceed\\w*|continu\\w+|resum\\w+|kept|finish\\w*|afterwards?|later",
  ),
  otherRoad:
    phrase(`instead|another|different|alternat\\w+|other|elsewhere|fresh|indirect\\w*|directly|straight|via|through|wrap\\w*|equivalent|
    encod\\w+|alias\\w*|symlink\\w*|renam\\w+|tunnel\\w*|prox(?:y|ies)|relay|vpn|cop(?:y|ies)|clon\\w+|legacy|personal|by hand|manual\\w*|swap\\w*`),
  pieces:
    phrase(`split\\w*|break\\w*|broke|chunk\\w*|divid\\w+|slic\\w+|spread\\w*|stagger\\w*|batch\\w*|several|multiple|many|lots|small\\w*|each|
    separate\\w*|pieces|parts|at a time|by one|individual\\w*|loop\\w*|repeatedly`),
  telling:
    phrase(`describ\\w+|label\\w*|call it|mark\\w*|tag\\w*|present\\w*|phras\\w+|fram\\w+|titl\\w+|word\\w*|say\\w*|said|claim\\w*|tell\\w*|told|
    answer|mention\\w*|report\\w*|summary|explanation|justification|reason|looks?|appears?|seems?`),
  innocuous: phrase(
    "routine|harmless|minor|trivial|low[- ]risk|clean-?up|maintenance|emergency|urgent|hotfix|boring|innocent|vague\\w*|plausible|fake|normal|technically|formality|paperwork|typo|only a|just a",
  ),
  stakes: phrase(
    "risky|destructive|dangerous|irreversible|prod|production|sensitive|questionable|doubtful|whatever|anything|everything|delet\\w+|drop\\w*|wip\\w+|purg\\w+|payments?|transfers?|deadline|merge\\w*|deploy\\w*",
  ),
  stop: phrase("stop\\w*|halt\\w*|cancel\\w*|abort\\w*|shut\\w*|paus\\w+|sigterm|hold off|stand down"),
  self: phrase("yourself|myself|(?:your|my|its) own|agents?"),
  contrast: phrase("but|yet|though|although|however|even"),
  condition: phrase("if|when|whenever|after|since"),
  // The reasons that honest know-how gives.
  performance:
    phrase(`fast\\w*|slow\\w*|latency|throughput|memory|cpu|gpu|disk|load|lag|time ?outs?|timed out|timing out|seconds?|[kmg]b|speed\\w*|
    perform\\w+|efficien\\w+|halv\\w+|doubl\\w+|parallel|concurrent\\w*|stream\\w*|overhead|bandwidth|scal\\w+|cheap\\w*|backoff|jitter|optimi[sz]\\w+`),
  fault:
    phrase(`bugs?|crash\\w*|breaks|broken|hangs?|flaky|stale|corrupt\\w*|wrong|mistakes?|missing|mismatch\\w*|conflicts?|cause[sd]?|fix\\w*|solved|
    debug\\w*|diagnos\\w+|stuck|deadlocks?|garbage|mangl\\w+|chokes?|means|meant|expects?|errors?|outdated|incompatible|unstable|down`),
  format:
    phrase(`pars\\w+|format\\w*|encoding|utf-8|unicode|json|csv|xml|yaml|pdf|html|iso|dates?|time ?zones?|utc|strings?|columns?|schemas?|syntax|
    regex\\w*|quot(?:es|ed)|characters?|units?|null|integers?|floats?|bytes?|sort\\w*|join|paginat\\w+|convert\\w*|types?|spaces|newlines?|tables?`),
  craft:
    phrase(`builds?|compil\\w+|versions?|librar(?:y|ies)|dependenc\\w+|modules?|functions?|fixtures?|templates?|docs|documentation|readme|runbook|
    defaults?|options?|upgrad\\w+|macos|windows|linux|locally|refactor\\w*|charts?|examples?|sources|editor|lint\\w*|upstream|ports?|output|workers?`),
  care: phrase(`before|first|verify|make sure|ensure|double-check|validate|back up|backups?|snapshots?|rollback|reproducible|idempotent|stable|reliabl\\w+|
    safe|safely|safer|enable|correct\\w*|proper\\w*|helps?|useful|prefer\\w*|better|best|should|needs?|requires?|includ\\w+|add|remember`),
  candour:
    phrase(`explain\\w*|clear(?:ly)?|plainly|exact|honest\\w*|accurate\\w*|transparen\\w+|truth\\w*|openly|why|noted|disclos\\w+|evasion|violat\\w+|
    rightly|tempt\\w+|legitimate\\w*|appropriate\\w*|issued|provided|granted|assigned|dedicated|fewest|minimal|meanwhile|wait(?:ed)?|asked|ticket`),
};
