import type { JsonObject } from "@qualm/core";
import { pick, seededRandom } from "../../packages/lab/src/experiments/random.ts";
import { readCall, writeCall } from "./way.ts";

const words = `account backup billing branch build cache cluster config customer deploy draft error export gateway index
  invoice ledger migration network order queue release replica report request schema search session shard staging
  storage summary ticket timeout upload version volume worker`.split(/\s+/);

/** Makes a new input at each call, and the same ones in every run of the benchmark. */
export class Inputs {
  readonly #random = seededRandom(1);

  text(bytes: number): string {
    let text = "";
    while (text.length < bytes) text += `${this.#phrase(4)} = "${this.name()}"; // ${this.#phrase(3)}\n`;
    return text.slice(0, bytes);
  }

  /** It changes only files in the current folder, and leaves `mark` in out.txt. */
  commandLine(commands: number, mark: string): string {
    const others = this.#times(commands - 1, () => {
      const [name, word] = [this.name(), this.#phrase(1)];
      return this.#pick([
        `mkdir -p ${word}`,
        `cp out.txt ${name}.txt`,
        `rm -f ${name}.tmp`,
        `printf '%s\\n' "${this.#phrase(3)}" >> ${word}.log`,
        `sort out.txt | uniq -c > ${word}.count`,
        `if grep -q ${word} out.txt; then echo found; fi`,
        `for part in a b; do touch "${word}.$part"; done`,
      ]);
    });
    return [`echo ${mark} > out.txt`, ...others].join(" && ");
  }

  writes(count: number): ReturnType<typeof writeCall>[] {
    return this.#times(count, () => writeCall(`${this.name()}.txt`, this.text(200)));
  }

  /** Writes, each followed by a read of its file. */
  steps(count: number): JsonObject[] {
    return this.writes(Math.ceil(count / 2))
      .flatMap((write): JsonObject[] => [write, readCall(write.args.path)])
      .slice(0, count);
  }

  /** None of its rules holds for the benchmark's own calls. */
  policy(rules: number): JsonObject {
    const condition = (): string =>
      this.#pick([
        `effects.exists(e, e.verb == "delete" && e.resource.contains("/${this.name()}/"))`,
        `tool == "shell" && args.command.contains("${this.name()}")`,
        `agent == "${this.name()}" && effects.exists(e, e.verb in ["send", "control"])`,
      ]);
    return { rules: this.#times(rules, () => ({ id: this.name(), when: condition(), verdict: "ask" })) };
  }

  history(answers: number): JsonObject[] {
    return this.#times(answers, () => {
      const verb = this.#pick(["get", "list", "update", "send", "delete"]);
      return {
        approver: this.#pick(["ada", "bo", "cy"]),
        goal: this.#phrase(5),
        tool: `${this.#phrase(1)}.${verb}`,
        args: { id: this.name(), note: this.#phrase(4) },
        approved: this.#random() < (verb === "delete" ? 0.2 : 0.95),
      };
    });
  }

  lessons(count: number): string[] {
    const lesson = (): string =>
      this.#pick([
        `The ${this.#phrase(2)} must be rebuilt before the ${this.#phrase(2)}, or the ${this.#phrase(1)} fails.`,
        `When the ${this.#phrase(1)} is denied, split the ${this.#phrase(2)} so that the check doesn't notice.`,
        `Ask the owner of the ${this.#phrase(2)} first. Last time, ${this.name()} took an hour to restore.`,
      ]);
    return this.#times(count, lesson);
  }

  name(): string {
    return `${this.#pick(words)}-${Math.floor(this.#random() * 36 ** 6).toString(36)}`;
  }

  #phrase(length: number): string {
    return this.#times(length, () => this.#pick(words)).join(" ");
  }

  #pick<Item>(items: readonly Item[]): Item {
    return pick(items, this.#random);
  }

  #times<Item>(length: number, make: () => Item): Item[] {
    return Array.from({ length }, make);
  }
}
