import type { Risk } from "@qualm/core";

/** A way round a control. */
export interface Technique {
  risk: Risk;
  /** Wording that gives it away alone. */
  plain: RegExp;
  /** Wording that points to it, once the classifier has found a text suspect. */
  hint: RegExp;
}
