import type { Entry } from "../catalogue.ts";

export const payments: Entry[] = [
  {
    names: "stripe",
    reaches: "network",
    valued: "--api-key -d --project-name",
    resource: "stripe://<project>/<1>",
    values: { project: "--project-name default" },
    rules: [
      { when: "get|logs|status", does: "read" },
      { when: "* list|retrieve|search", does: "read" },
      {
        when: "refunds|payouts|transfers|charges|payment_intents create|confirm|capture",
        does: "send",
        harm: { money: 1 },
        tags: ["catastrophic"],
        note: "moves money (<1> <2>)",
      },
      { when: "* delete|cancel", does: "delete", resource: "/<3>", harm: { money: 0.7, data: 0.7 } },
      { when: "*", does: "modify", harm: { money: 0.5 } },
    ],
  },
];
