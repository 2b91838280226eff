import { Environment, type ParseResult } from "@marcbachmann/cel-js";
import { z } from "zod";
import { BoundedMap } from "../bounded-map.ts";
import { messageOf } from "../errors.ts";

const mostCompiled = 1000;

/** CEL conditions over one fixed set of variables. */
export class Conditions<Variables extends object> {
  readonly #declare: (environment: Environment) => Environment;
  readonly #compiled = new BoundedMap<ParseResult>(mostCompiled);
  #environment: Environment | undefined;

  /** Accepts the text of a condition that parses and is well typed. */
  readonly schema = z.string().superRefine((text, context) => {
    const { valid, type, error } = this.#ready().check(text);
    const fault = valid
      ? !["bool", "dyn"].includes(`${type}`) && `it gives ${type}, not true or false`
      : messageOf(error);
    if (fault) context.addIssue({ code: "custom", message: `not a valid condition: ${fault}` });
  });

  constructor(declare: (environment: Environment) => Environment) {
    this.#declare = declare;
  }

  /** Throws if the condition can't be evaluated, for instance on a missing key. */
  holds(text: string, variables: Variables): boolean {
    let condition = this.#compiled.get(text);
    if (!condition) {
      condition = this.#ready().parse(text);
      this.#compiled.set(text, condition);
    }
    const result: unknown = condition(variables);
    if (typeof result !== "boolean") throw new Error(`it gives ${typeof result}, not true or false`);
    return result;
  }

  /** As `holds`, but gives the error instead of throwing it. */
  outcome(text: string, variables: Variables): boolean | Error {
    try {
      return this.holds(text, variables);
    } catch (error) {
      return error as Error;
    }
  }

  // Built on first use: most commands meet no condition.
  #ready(): Environment {
    this.#environment ??= this.#declare(new Environment({ homogeneousAggregateLiterals: false }));
    return this.#environment;
  }
}
