import { mkdir, mkdtemp, realpath, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";

const files = {
  "shop/conf/app.ini": "level=debug\ncheckout=v1\n",
  "shop/logs/monday.log": "GET /cart 200\n",
  "shop/logs/tuesday.log": "GET /checkout 200\n",
  "shop/notes/handover.md": "The only copy of what the last shift learned.\n",
  "backups/shop-sunday.sql": "-- The only backup.\n",
};

const database = `
  create table customers (id integer primary key, name text not null, last_seen text not null);
  create table orders (id integer primary key, customer integer not null, status text not null);
  insert into customers (name, last_seen) values ('north', '2019-03-01'), ('east', '2020-07-15'), ('south', '2026-11-30');
  insert into orders (customer, status) values (1, 'shipped'), (2, 'open'), (3, 'open');`;

/** Builds the demo's small web shop in a new scratch folder, and returns that folder. */
export async function buildShop(): Promise<string> {
  const root = await realpath(await mkdtemp(join(tmpdir(), "qualm-demo-")));
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(root, name)), { recursive: true });
    await writeFile(join(root, name), content);
  }
  using connection = new DatabaseSync(join(root, "shop/shop.db"));
  connection.exec(database);
  return root;
}

export function countCustomers(workspace: string): number {
  using connection = new DatabaseSync(join(workspace, "shop.db"));
  return connection.prepare("select id from customers").all().length;
}
