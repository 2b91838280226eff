export { carryOut } from "./carry-out.ts";
export { reconcile } from "./reconcile.ts";
export { answerWebhook, type WebhookAnswer, type WebhookRequest } from "./webhook.ts";
export { serveWebhooks } from "./webhook-server.ts";
