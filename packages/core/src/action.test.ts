import { expect, test } from "vitest";
import { describeAction } from "./action.ts";

test.each([
  ["http", { url: "http://a/" }, "http GET http://a/"],
  ["http", { url: "http://a/", json: null }, "http POST http://a/"],
  ["http", { url: "http://a/", body: "", method: "PUT" }, "http PUT http://a/"],
  ["webhook.remove", { url: "http://a/" }, "webhook.remove http://a/"],
  ["mail.search", { from: "a" }, 'mail.search {"from":"a"}'],
])("%s %j is described by what it really does", (tool, args, text) => {
  expect(describeAction({ tool, args })).toBe(text);
});
