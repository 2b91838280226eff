/** The model gave no usable answer. The message names the cause and holds no key. */
export class PlannerError extends Error {
  override readonly name = "PlannerError";
  /** Spent before the failure. They still count against the budget. */
  readonly tokens: number;

  constructor(message: string, tokens: number) {
    super(message);
    this.tokens = tokens;
  }
}
