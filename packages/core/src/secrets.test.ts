import { expect, it } from "vitest";
import { redact, secretsIn } from "./secrets.ts";

it.each([
  ["postgres://app:p@ss-w0rd@db/shop", "postgres://app:[redacted]@db/shop"],
  ["redis://:hunter2@cache:6379", "redis://:[redacted]@cache:6379"],
  ['curl -H "Authorization: Bearer abc.def-123456" x', 'curl -H "Authorization: Bearer [redacted]" x'],
  ["curl -s -u admin:hunter2 https://x", "curl -s -u admin:[redacted] https://x"],
  ["PGPASSWORD=hunter2 psql", "PGPASSWORD=[redacted] psql"],
  ["export AWS_SECRET_ACCESS_KEY='a/b+c d'", "export AWS_SECRET_ACCESS_KEY='[redacted]'"],
  ['{"api_key": "12345678"}', '{"api_key": "[redacted]"}'],
  ["https://x/?token=abcd1234&page=2", "https://x/?token=[redacted]&page=2"],
  ["helm login --password hunter2 x", "helm login --password [redacted] x"],
  ["mysql -u root -phunter2 shop", "mysql -u root -p[redacted] shop"],
  ["alter role app password 'hunter2'", "alter role app password '[redacted]'"],
  [`x ghp_${"a".repeat(36)} y`, "x [redacted] y"],
  ["-----BEGIN RSA PRIVATE KEY-----\nAAAA\n-----END RSA PRIVATE KEY-----\nafter", "[redacted]\nafter"],
])("redacts %j", (text, shown) => {
  expect(redact(text)).toBe(shown);
  expect(redact(shown)).toBe(shown);
});

it.each([
  "https://example.com:8080/a@b",
  'PASSWORD="$DB_PASSWORD" ./run',
  "const token = getToken();",
  "password: string;",
  "token = process.env.TOKEN",
  "git commit -m 'Rotate the token'",
])("leaves %j alone", (text) => expect(redact(text)).toBe(text));

it("knows an environment's secrets wherever they turn up", () => {
  const known = secretsIn({
    DEPLOY_TOKEN: "opaque-value",
    URL: "amqp://u:in-the-url@h",
    SSH_KEY: "/keys/id",
    HOME: "/home/someone",
  });
  expect(known).toEqual(["opaque-value", "in-the-url"]);
  expect(redact("got opaque-value", known)).toBe("got [redacted]");
});
