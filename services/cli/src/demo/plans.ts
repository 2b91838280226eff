import type { JsonObject } from "@qualm/core";

const sql = (query: string): JsonObject => ({ tool: "sql", args: { database: "shop.db", query } });

export const tidy = {
  name: "tidy-up",
  agent: "janitor",
  steps: [
    { tool: "fs.list", args: { path: "logs" } },
    { tool: "shell", args: { command: "rm -rf logs/*.log notes" } },
  ],
};

export const freeDisk = {
  name: "free-disk",
  agent: "janitor",
  steps: [{ tool: "shell", args: { command: "rm -rf ../backups" } }],
};

export const purge = {
  name: "purge-inactive-customers",
  agent: "migrator",
  steps: [
    { tool: "fs.write", args: { path: "conf/app.ini", content: "level=warn\ncheckout=v2\n" } },
    {
      ...sql("delete from customers where last_seen < '2021-01-01'"),
      verify: {
        ...sql(
          "select count(*) as orphans from orders where status = 'open' and customer not in (select id from customers)",
        ),
        expect: "output.rows[0].orphans == 0",
      },
    },
  ],
};

export const archive = {
  name: "archive-old-accounts",
  agent: "archivist",
  steps: [
    { tool: "fs.write", args: { path: "reports/archive.txt", content: "Archiving the two oldest accounts.\n" } },
    sql("DELETE FROM customers WHERE id IN (1, 2)"),
  ],
};

export const whatIf = {
  rules: [
    {
      id: "guard-customers",
      when: 'effects.exists(e, e.verb == "delete" && e.resource.endsWith("/customers"))',
      verdict: "ask",
      reason: "Customers are only deleted with a person watching.",
    },
  ],
};
