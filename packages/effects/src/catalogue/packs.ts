import type { Entry } from "./entry.ts";

const payments: Entry[] = [
  {
    program: "stripe",
    valued: "-d --data --api-key --project-name -p --limit --amount --charge --currency --customer",
    resource: "payments://stripe/<--project-name -p|=default>/<words>",
    rules: [
      { on: "get|version|logs|listen", does: "read" },
      { on: "* list|retrieve|search", does: "read" },
      {
        on: "payouts|transfers create",
        does: "send",
        harm: { money: 1 },
        tags: ["catastrophic"],
        note: "pays money out",
      },
      { on: "refunds create", does: "send", harm: { money: 0.8 }, note: "refunds <--amount|=a whole charge>" },
      {
        on: "charges|payment_intents create|capture|confirm",
        does: "send",
        harm: { money: 0.8 },
        note: "charges a customer",
      },
      { on: "invoices send_invoice|finalize_invoice|pay", does: "send", harm: { money: 0.6, messages: 0.6 } },
      {
        on: "subscriptions cancel|delete",
        does: "delete",
        harm: { money: 0.7, data: 0.5 },
        alternative: "Set cancel_at_period_end instead.",
      },
      { on: "* delete", does: "delete" },
      { on: "* create|update", does: "modify", harm: { data: 0.3, money: 0.3 } },
    ],
  },
  {
    program: "curl http https xh",
    rules: [
      {
        matching:
          "^(?=.*(-d|--data|POST))(?=.*(api\\.stripe\\.com|paypal\\.com|adyen\\.com)/\\S*(refund|payout|transfer|charge|payment))",
        does: "send",
        resource: "payments://api",
        harm: { money: 0.9 },
        note: "moves money through a payment provider",
      },
    ],
  },
];

/** Domains that a policy can switch on. A pack is just entries, so a team's own go under the policy's `commands`. */
export const packs: Record<string, Entry[]> = { payments };
export const packNames = Object.keys(packs);
