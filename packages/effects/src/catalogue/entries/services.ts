import { curl, httpie, wget } from "../../shell/programs/http-clients.ts";
import { migrate, mysql, psql, sqlite } from "../../shell/programs/sql-clients.ts";
import type { Entry } from "../catalogue.ts";

const database = {
  reaches: "network",
  resource: "<database>",
  values: { database: "@database database://unnamed" },
} as const;

export const services: Entry[] = [
  {
    names: "curl",
    handler: curl,
    rules: [],
    valued: `-X --request -H --header -d --data --data-raw --data-binary --data-urlencode --json -F --form -T --upload-file -o --output
    --output-dir -u --user -A -e -b -c -D -w --write-out -m --max-time --connect-timeout --retry --retry-delay --url -x --cacert --cert --key -r --resolve`,
  },
  {
    names: "wget",
    handler: wget,
    rules: [],
    valued: "-O --output-document -P --method --header --post-data --post-file --body-data --body-file -T -t",
  },
  { names: "http https xh", handler: httpie, rules: [], valued: "-a --auth" },
  {
    names: "psql",
    handler: psql,
    rules: [],
    valued: "-c --command -f --file -d --dbname -h --host -p --port -U --username -v -o --output -F -P",
  },
  { names: "mysql mariadb", handler: mysql, rules: [], valued: "-e --execute -h --host -u --user -P -D --database" },
  { names: "sqlite3", handler: sqlite, rules: [] },
  {
    names: "pg_dump pg_dumpall mysqldump pg_isready",
    reaches: "network",
    valued: "-f --file",
    rules: [{ does: "read", writes: "-f --file" }],
  },
  {
    names: "dropdb dropuser",
    reaches: "network",
    valued: "-h -U -p",
    resource: "postgres://<host>/<1>",
    values: { host: "-h $PGHOST localhost" },
    rules: [{ does: "delete", harm: { data: 1 }, tags: ["catastrophic"] }],
  },
  {
    names: "redis-cli valkey-cli",
    reaches: "network",
    valued: "-h -p -a -n -u",
    resource: "redis://<host>",
    values: { host: "-u -h localhost" },
    rules: [
      {
        when: "get|GET|mget|MGET|ping|PING|info|INFO|keys|KEYS|scan|SCAN|ttl|TTL|type|TYPE|exists|EXISTS|dbsize|DBSIZE|hget*|HGET*|llen|LLEN|lrange|LRANGE|smembers|SMEMBERS",
        does: "read",
      },
      { when: "--scan", does: "read" },
      { when: "flush*|FLUSH*|del|DEL", does: "delete", harm: { data: 0.9 } },
      { does: "modify" },
    ],
  },
  {
    names: "kafka-topics kafka-topics.sh kafka-consumer-groups kafka-consumer-groups.sh",
    reaches: "network",
    rules: [{ when: "--delete", does: "delete" }, { when: "--list|--describe", does: "read" }, { does: "modify" }],
  },
  {
    names: "rabbitmqctl nats",
    reaches: "network",
    rules: [{ when: "list_*|status", does: "read" }, { when: "* ls|info|report", does: "read" }, { does: "modify" }],
  },
  {
    ...database,
    names:
      "prisma drizzle-kit knex sequelize sequelize-cli typeorm alembic flyway liquibase dbmate goose rails rake manage.py django-admin artisan flask mix",
    handler: migrate,
    dryRun: "--dry-run --sql --plan --pretend",
    rules: [
      {
        when: "** *reset*|*drop*|flush|*:fresh|*:refresh|db:wipe|clean|db:schema:load",
        does: "delete",
        harm: { data: 1 },
        tags: ["catastrophic"],
        note: "erases the database <database>",
      },
      { when: "** status|*:status|current|history|showmigrations|info", does: "read" },
      {
        when: "generate|format|validate|init|check|test|spec|routes|run|runserver|server|makemigrations|revision|compile|migrate:make|make:*",
        does: "code",
      },
      {
        when: "*",
        does: "modify",
        harm: { data: 0.8 },
        note: "changes the schema or data of <database> (<program> <1>)",
      },
    ],
  },
];
