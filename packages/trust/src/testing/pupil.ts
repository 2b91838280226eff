import { policySchema } from "@qualm/core";
import { Trust } from "../trust.ts";

export const day = 86_400_000;

/** A model and its clock, to be taught and asked in terms of shell commands. */
export class Pupil {
  constructor(settings = {}) {
    this.policy = policySchema.parse({ trust: { spotChecks: 0, ...settings } });
    this.trust = new Trust();
    this.now = 0;
  }

  question(command, more = {}) {
    const action = typeof command === "string" ? { tool: "shell", args: { command } } : command;
    return { key: "key", action, effects: [], cost: {}, ...more };
  }

  /** `command` may be a function of the answer's number. */
  answer(command, approved, times, { question: more, ...data } = {}) {
    for (let index = 0; index < times; index++) {
      const question = this.question(typeof command === "function" ? command(index) : command, more);
      this.now += 60_000;
      const answered = { question, approver: "ada", approved, kind: "answer", ...data };
      this.trust.apply({ type: "trust.answered", at: this.now, data: answered });
    }
    return this;
  }

  approve(command, times = 1, data = {}) {
    return this.answer(command, true, times, data);
  }

  reject(command, times = 1, data = {}) {
    return this.answer(command, false, times, data);
  }

  read(command, more) {
    return this.trust.read(this.question(command, more), this.now, this.policy);
  }

  level(command, more) {
    return this.read(command, more).level;
  }

  allows(command, more) {
    return ["high", "medium"].includes(this.level(command, more));
  }
}
