import { clip, type JsonObject, printable } from "@qualm/core";
import type { Notice } from "./notice.ts";

/** Slack refuses a section past 3,000 characters. */
const longestSection = 2800;

/** What agents wrote goes only into `plain_text`, where Slack makes no mention, link or markup of it. */
export function slackMessage({ title, details }: Notice, consoleUrl: string): JsonObject {
  const text = clip(escaped(printable(details.join("\n"))), longestSection);
  return {
    text: escaped(title),
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
    blocks: [
      { type: "section", text: { type: "plain_text", text: escaped(title), emoji: false } },
      ...(text ? [{ type: "section", text: { type: "plain_text", text, emoji: false } }] : []),
      { type: "context", elements: [{ type: "mrkdwn", text: `<${consoleUrl}|Open Qualm>` }] },
    ],
  };
}

function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
