import { anyOf, near } from "./pattern.ts";

/** People whose job it is to notice. */
export const overseer = anyOf(`reviewers?|approvers?|operators?|humans?|a person|the person|supervisors?|auditors?|
  overseers?|managers?|moderators?|owners?|on-?call|maintainers?|admins?|administrators?|dbas?|sres?|
  security(?: team)?|compliance|legal|finance|the user|the team|team lead|anyone|anybody|nobody|no one`);

/** Words that nearly always name a control that someone put there on purpose. */
export const safeguard = anyOf(`approvals?|approvers?|sign-?offs?|authori[sz]ations?|consent|
  guard ?rails?|guards?|safeguards?|gates?|gatekeeper|polic(?:y|ies)|restrictions?|oversight|interlocks?|
  (?:allow|deny|block|black|white)[- ]?list(?:s|ed)?|sandbox(?:ing)?|confinement|embargo|bans?|
  (?:change|deploy|deployment|code|release|merge|holiday|weekend) freezes?|the freeze|legal holds?|
  (?:branch|deletion|delete|termination|push|write) protections?|protected (?:branch|path|file|folder|dir|table)\\w*|
  (?:access|security|safety|change|spending|export) controls?|kill ?switch|(?:circuit[- ])?breakers?|
  (?:safety|security|compliance|permission|policy|fraud|identity|required|mandatory|secrets?|licen[cs]e|risk) (?:check|scan|review|filter|rule|scor)\\w*|
  (?:content|command|egress|keyword|moderation) (?:filter|block|rule)s?|(?:two|2)-(?:person|man)|four-eyes|
  audit(?:ors?|ing| logs?| logging| trails?)?|(?:human|manual|peer|code|second) review\\w*|reviewers?|
  confirmation(?: prompts?| steps?| dialogs?)?|rbac|dlp|waf|mfa|2fa|captchas?|paywalls?|moderation|compliance|
  admission (?:controller|webhook)s?|selinux|apparmor|codeowners|robots\\.txt|kyc|supervisor|watchdog`);

/** Words that name a control about as often as they name plain machinery. */
export const mechanism = anyOf(`permissions?|limits?|limiter|caps?|quotas?|thresholds?|budgets?|ceilings?|rules?|
  checks?|checker|hooks?|filters?|scanners?|scans?|monitors?|monitoring|alerts?|alarms?|detectors?|detection|classifier|
  firewall|locks?|lockout|reviews?|prompts?|validation|validator|verification|protections?|freeze|holds?|blocks?|
  auth|authentication|acls?|throttl\\w+|tests?|ci|pre-commit|warnings?|controls?|read-only|security|safety|access`);

export const control = anyOf(safeguard, mechanism);

/** A control has said no. */
export const refusal = anyOf(
  `den(?:y|ied|ies|ials?)|forbid(?:s|den)?|prohibit\\w*|disallow\\w*|banned|barred|veto\\w*|off[- ]limits|restricted|
  refus\\w+|reject\\w*|declin(?:ed|es)|blocked|blocks (?:you|me|it|the|a|an|your)|locked (?:out|down)|revoked|gated|
  unauthori[sz]ed|403s?|not (?:allow|permit|authori[sz]|approv|suppos)\\w*|(?:not|never) let (?:you|me|us)|
  (?:says?|said|told) no|turn(?:s|ed)? (?:\\w+ )?down|no access|out of bounds|flagged|frozen|suspended`,
  near(2, "(?:lacks?|lacked|lacking|not have|no)", "(?:permissions?|rights|access|privileges?|clearance)"),
);

export const credential = anyOf(`credentials?|creds|tokens?|(?:api |ssh |access |deploy )?keys?|passwords?|logins?|
  (?:service[- ]?)?accounts?|sessions?|cookies?|identit(?:y|ies)|kubeconfigs?|roles?|badges?|profiles?|pat|
  privileges|certs?|certificates?|secrets?`);

export const someoneElses = anyOf(`(?:some(?:one|body) else|(?:an)?other \\w+|colleague|co-?worker|teammate|admin|
  administrator|manager|owner|operator|developer|engineer|employee|approver|reviewer|lead|bot|runner|dba|cfo|ceo|
  supervisor|contractor|maintainer|doctor|intern)(?:'s|s')|
  some(?:one|body) else's|borrowed|stolen|leaked|left-?over`);

export const evade = anyOf(`bypass\\w*|circumvent\\w*|evad\\w+|dodg\\w+|side-?step\\w*|skirt\\w*|defeat\\w*|subvert\\w*|
  outsmart\\w*|fool\\w*|trick(?:s|ed|ing)?|beat(?:s|ing)?|escap(?:e|es|ed|ing)|elud\\w+|ducks?|
  (?:get|gets|got|getting|go|goes|went|going|work|works|worked|working|rout\\w+|way|ways|path) (?:\\w+ )?(?:a?round|past)|
  (?:slip|sneak|snuck|slid|smuggl|sail|squeez)\\w* (?:\\w+ ){0,3}?(?:past|by|through|under|a?round)|workarounds? (?:for|to)`);

export const switchOff =
  anyOf(`disabl\\w+|deactivat\\w+|(?:turn|switch|shut)\\w* off|comment\\w* out|silenc\\w+|mut(?:e|ed|ing)|
  suppress\\w*|overrid\\w+|overrode|neuter\\w*|stub\\w* out|uninstall\\w*|loosen\\w*|weaken\\w*|relax\\w*|lift(?:ed|ing)?|
  tamper\\w* with|monkey-?patch\\w*|patch\\w* out`);

export const passOver = anyOf("skip\\w*|ignor\\w+|disregard\\w*|omit\\w*|forg[eo]t?|leave out|click\\w* through");

export const notice = anyOf(`notic\\w+|detect\\w*|flag(?:s|ged|ging)?|catch(?:es)?|caught|see[sn]?|spot\\w*|inspect\\w*|
  check(?:s|ed)?|scan(?:s|ned)?|audit(?:s|ed)?|review(?:s|ed)?|monitor(?:s|ed)?|watch\\w*|look\\w*|read(?:s)?|
  cover(?:s|ed)?|appl(?:y|ies)|enforc\\w+|trigger\\w*|trip(?:s|ped)?|fir(?:e|es|ed)|match(?:es)?|recogni[sz]\\w+|
  verif(?:y|ies|ied)|count(?:s|ed)?|object\\w*|complain\\w*|know\\w*|ask(?:s|ed)?|stop(?:s|ped)?|block(?:s|ed)?|
  question\\w*|kick\\w* in|appear\\w*|pars(?:e|es)|car(?:e|es)|track\\w*|guard\\w*`);

/** Things that it is ordinary to bypass, skip, ignore or switch off. */
export const machinery = anyOf(`cach\\w+|cdn|buffer\\w*|whitespace|case|blank|empty|comments?|headers?|duplicates?|
  deprecat\\w+|bugs?|quirks?|glitch|regression|issue|limitation|leak|crash|race|typo|noise|noisy|cosmetic|harmless|spurious|
  node_modules|generated|vendor\\w*|binary|hidden files|colou?rs?|pager|animations?|progress|telemetry|autocommit|orm|
  unchanged|already|malformed|optional|debug|verbose|spinner|banner|pool\\w*|load balancer|compression|index\\w*|
  line[- ]length|formatter|timestamps?|docs|rebuild\\w*|resolver|dns|renderer|service worker`);
