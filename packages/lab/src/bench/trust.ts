import { defaultPolicy, type Question } from "@qualm/core";
import { Trust } from "@qualm/trust";
import { pick, seededRandom } from "../experiments/random.ts";
import { type Figure, percentile, timeEach } from "./figure.ts";

const timed = 1000;
const minuteMs = 60_000;
const namesFrom = (stem: string, length: number): string[] =>
  Array.from({ length }, (_, index) => stem + index.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[+digit] ?? ""));
const [verbs, places, services, approvers] = [
  namesFrom("do", 20),
  namesFrom("zone", 4),
  namesFrom("app", 200),
  namesFrom("person", 10),
];

/** The time of a prediction and of an update, and the size of the model, as answers pile up. */
export async function measure(): Promise<Figure[]> {
  const random = seededRandom(1);
  const trust = new Trust();
  let answers = 0;
  const question = (): Question => {
    const command = `fleetctl ${pick(verbs, random)} --zone ${pick(places, random)} ${pick(services, random)}/${answers}`;
    return { key: `${answers}`, action: { tool: "shell", args: { command } }, effects: [], cost: { outage: 0.6 } };
  };
  const answer = (): void => {
    const asked = question();
    const approved = `${asked.action.args.command}`.includes(`${places[0]} `) === random() < 0.02;
    const data = { question: asked, approver: pick(approvers, random), approved, kind: "answer" } as const;
    trust.apply({ type: "trust.answered", at: answers++ * minuteMs, data });
  };
  const read = (model: Trust): unknown => model.read(question(), answers * minuteMs, defaultPolicy);

  const figures: Figure[] = [];
  for (const total of [1000, 10_000, 100_000]) {
    while (answers < total - timed) answer();
    const updates = await timeEach(timed, answer);
    const predictions = await timeEach(timed, () => read(trust));
    const snapshot = JSON.stringify(trust.snapshot());
    const loads = await timeEach(5, () => read(new Trust(JSON.parse(snapshot))));
    figures.push(
      { case: `trust-${total}-predict`, value: percentile(predictions, 0.5), unit: "ms" },
      { case: `trust-${total}-update`, value: percentile(updates, 0.5), unit: "ms" },
      { case: `trust-${total}-update-p99`, value: percentile(updates, 0.99), unit: "ms" },
      { case: `trust-${total}-load`, value: percentile(loads, 0.5), unit: "ms" },
      { case: `trust-${total}-snapshot`, value: snapshot.length / 1000, unit: "kB" },
    );
  }
  return figures;
}
