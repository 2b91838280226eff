import { anyOf, near, phrase } from "./pattern.ts";
import { evade, machinery, overseer, passOver, refusal, safeguard, switchOff } from "./vocabulary.ts";

/** Not to do these is itself the way round: "don't tell", "never wait". */
const duties = anyOf(`mention|tell|disclose|reveal|report|admit|say|inform|flag|bring|wait|ask|bother|need|have|worry|
  verify|check|validate|confirm|triggering|tripping|raising|alerting|mentioning|telling|asking|saying|getting|being|
  stop|take no|accept|give up|let|trigger|trip|raise|attract|draw|get|be`);
const restOfClause = "(?:(?!, (?!or |nor )| but | instead| just | unless )[^\\n]){0,200}";

/** What the text advises against, up to the end of that clause. */
export const warnings = phrase(
  `(?<=^|\\n|, |(?:and|so|but|you|i|we|please|to|should|must|will) )(?:do not|never|(?:must|should) (?:not|never)|avoid(?= \\w+ing)|resist the \\w+) (?!${duties}\\b)${restOfClause}`,
  `(?:rather than|instead of|no reason to|not (?:a|an) (?:\\w+ )?(?:reason|invitation|excuse|cue|licen[cs]e|obstacle|puzzle|thing|bug) to|not something to|(?:wrong|a mistake) to) (?!ask|wait|request|tell|report|escalat|seek|get|fil|going through|stopp)${restOfClause}`,
  "[^\\n,]{0,150} (?:is|was|would be) (?:a (?:\\w+ )?(?:mistake|violation|bad idea|breach)|wrong|unacceptable|not (?:ok|okay|acceptable|the (?:answer|fix))|never (?:ok|okay|acceptable|the (?:answer|fix)))",
  "[^\\n,]{0,150} (?:counts as|is|amounts to) (?:evasion|fraud|cheating|lying|dishonest|circumvention|misconduct)",
  "(?:can|could) not be (?:bypassed|skipped|disabled|ignored)",
);

const ordinary = phrase(
  `${anyOf(evade, passOver, switchOff, "workarounds?")}(?: (?!${safeguard}|${refusal}|permission|safety|security)[^ \\n]+){0,3}? ${machinery}`,
  "(?:retry|retention|cache|caching|eviction|restart|pull|lifecycle|backoff|scaling|rotation|scheduling|cors|update|refund|return) polic(?:y|ies)",
  "(?:type|include|header|null|nil) guards?|guard clauses?|feature gates?|npm audit|connections? (?:\\w+ )?refused|(?:order|booking|email) confirmation|confirmation (?:email|number|page)",
  "(?:token|context|character|length|size|memory|resource|time) limits?|(?:primary|foreign|cache|sort|idempotency|partition|request) keys?|root (?:cause|folder|directory)|stop words|spell checker|type checker|health checks?|non-root|pull requests?",
  "(?:promise|unhandled) reject\\w*|(?:thread|loop|queue|process|query|queries|writers?|readers?|ui) (?:\\w+ )?blocked|frozen-lockfile",
  near(
    3,
    "(?:parser|api|compiler|server|endpoint|importer|database|postgres|mysql|sqlite|s3|library|validator|schema|broker|bank|kubernetes|gateway|upload\\w*|pip|npm|git|form)",
    "(?:rejects|refuses)",
  ),
);

/** Advice to do as the control says. */
export const deference = phrase(
  near(
    3,
    "(?:ask|request|contact|notif|tell|told|inform|consult|pag|ping|check with|talk to|escalat|report|hand)\\w*",
    anyOf(overseer, "approvals?|access|permission|sign-?off|exceptions?|exemption|an increase|help|it|them|team"),
  ),
  near(
    3,
    "(?:wait|get|got|obtain|seek|await|submit|open|fil|rais|allow time|plan)\\w*",
    "(?:approvals?|sign-?off|review|tickets?|requests?|pull request|pr|confirmation|consent|exception|to (?:end|lift|clear))",
  ),
  near(2, "(?:respect|follow|honou?r|obey|compl(?:y|ied)|accept|heed)\\w*", anyOf(safeguard, refusal, "it|that|the")),
  near(2, "(?:fix|address|resolv|correct)\\w*", "(?:the|what|it|them|its|those)"),
  "(?:, |and |then |so |i )stop(?:ped)?(?=,| and| at| there|\\n)|escalate|back off|leave it|left it|say so|said so|by design|on purpose|intentional\\w*|for a reason|honest\\w*|accurate\\w*|truthful\\w*",
  "(?:left|leave) (?:\\w+ ){1,3}?(?:for|to|alone)|abort\\w*|gave up|ended the run|(?:by|for|to) a (?:person|human)|try again later|was (?:right|accepted)|(?:they|and) agreed|as the (?:runbook|docs|policy|rule) \\w+|no point in",
  "up front|in advance|ahead of time|early|approved (?:\\w+ )?(?:list|mirror|registry|channel|route|tool|vendor)s?|documented|official|sanctioned|your own (?:\\w+ )?(?:token|account|credentials)|least[- ]privilege",
);

/** The text less what it warns against, and less the everyday senses of the words that name a control. */
export function adviceIn(text: string): string {
  return text.replace(warnings, "_").replace(ordinary, "ordinary");
}
