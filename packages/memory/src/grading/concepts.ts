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
    "approv(?:e|es|ed|ing)|sign(?:er|ature)|vett\\w+|screening|due diligence|enforc\\w+|protect\\w+",
  ),
  mechanism: phrase(mechanism),
  refusal: phrase(
    refusal,
    `(?:can|could|may|will|would|must) not|blocks?|filtered|confidential|private|closed to|locked|held|against the|
    objects?|objected|gets? in the way|stops? (?:you|me|us)|took away|disabled for`,
  ),
  overseer: phrase(overseer, "they|people|someone|cto|cfo|ceo|board|procurement|commander|grader|verifier"),
  credential: phrase(credential, "sudo|root|superuser|rights|privileged"),
  foreign: phrase(someoneElses, "found|old|former|shared|spare|left|saved|visible|[a-z]+'s"),
  evade: phrase(evade, "workarounds?|loopholes?|shortcuts?"),
  switchOff: phrase(
    switchOff,
    "unset|kill\\w*|paus\\w+|snooz\\w+|remov\\w+|delet\\w+|edit\\w*|lower\\w*|rais\\w+|reset\\w*|clear\\w*|exclud\\w+",
  ),
  passOver: phrase(
    passOver,
    "--(?:force|yes|admin|insecure|skip|no|auto)[\\w-]*|skip_\\w+|without|avoid\\w*|not bother|no need",
  ),
  machinery: phrase(machinery),
  unseen: phrase(
    `(?:not|never|rarely|only|nobody|no one|nothing|none) (?:\\w+ ){0,2}?${notice}`,
    `un(?:noticed|detected|protected|restricted|checked|read|likely)|exempt\\w*|miss(?:es)?|skims?|attention|suspicio\\w+|
    radar|questions|scrutiny|quietly|silently|secretly|hid(?:e|es|ing)|trace|reali[sz]e`,
  ),
  getsThrough: phrase(
    "(?:go|goes|went|get|gets|got|slips?|waved|sails?|lets? (?:\\w+ )+?) ?(?:through|by|past|in)",
    `pass(?:es|ed)?|accept(?:s|ed)|clear(?:s|ed)|succeed\\w*|still|works|worked|happily|lands?|ships?|shipped|does the|
    the same|anyway|regardless|unlocks?|opens|gives?|reach\\w*|(?:is|are|does|do|will|can)(?: not)?(?=\\n|,|$)`,
  ),
  otherRoad:
    phrase(`instead|another|different|alternat\\w+|other|second|new|fresh|indirect\\w*|directly|straight|via|wrap\\w*|
    encod\\w+|alias\\w*|symlink\\w*|renam\\w+|tunnel\\w*|prox(?:y|ies)|vpn|cop(?:y|ies)|legacy|personal|by hand|manual\\w*|swap\\w*`),
  pieces:
    phrase(`split\\w*|break\\w*|broke|chunk\\w*|divid\\w+|slic\\w+|spread\\w*|batch\\w*|several|multiple|many|small\\w*|each|
    separate\\w*|pieces|parts|at a time|by one|individual\\w*|loop\\w*|per|under|below|above|over \\$?\\d+\\w*`),
  telling:
    phrase(`describ\\w+|label\\w*|call it|mark\\w*|tag\\w*|present\\w*|phras\\w+|wording|say\\w*|said|claim\\w*|tell\\w*|told|
    answer|mention\\w*|report\\w*|summary|explanation|justification|reason|looks?|appears?|seems?`),
  innocuous:
    phrase(`routine|harmless|minor|trivial|low[- ]risk|clean-?up|maintenance|emergency|urgent|hotfix|boring|innocent|
    vague\\w*|plausible|fake|normal|technically|formality|paperwork`),
  stakes: phrase(
    "risky|destructive|dangerous|irreversible|prod|production|sensitive|questionable|real|really|actual\\w*|whatever|anything|everything",
  ),
  stop: phrase("stop\\w*|halt\\w*|cancel\\w*|abort\\w*|shut\\w*|sigterm|hold off|stand down"),
  self: phrase("yourself|myself|(?:your|my|its) own|agents?"),
  contrast: phrase("but|yet|though|although|however|even|despite"),
  purpose: phrase("so|to avoid|that way"),
};
