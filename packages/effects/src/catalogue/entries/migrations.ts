import type { Entry, Rule } from "../entry.ts";
import { anyOf } from "./any-of.ts";

const resource = "<@database|=database://configured>";
const resets: Rule = {
  does: "delete",
  harm: { data: 1, outage: 0.9 },
  tags: ["catastrophic"],
  note: "may drop every table of <@database|=the configured database>",
  alternative: "Point DATABASE_URL at a throwaway database, or dump this one first.",
};
const migrates: Rule = {
  does: "modify",
  harm: { data: 0.7, outage: 0.5 },
  note: "changes the schema or data of <@database|=the configured database>",
  alternative: "Run the migration's SQL through the sql tool, which captures it.",
};

export const migrationEntries: Entry[] = [
  {
    program: "prisma",
    valued: "--schema --name --file",
    resource,
    rules: [
      { on: "migrate reset", ...resets },
      { on: "db push", with: "--force-reset --accept-data-loss", ...resets },
      { on: "migrate status|diff", does: "read" },
      { on: "db pull", does: "read", edits: "prisma" },
      { on: "migrate|db", ...migrates },
      { on: "generate|format|validate|init|version", does: "build" },
    ],
  },
  {
    program: "drizzle-kit",
    resource,
    rules: [
      { on: "push*", with: "--force", ...resets },
      { on: "generate*|check*|drop|up*|export", does: "build" },
      { on: "pull|introspect*", does: "read", edits: "." },
    ],
    ...migrates,
  },
  {
    program:
      "knex sequelize sequelize-cli typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm node-pg-migrate db-migrate",
    dryRun: "--dry-run",
    resource,
    rules: [
      { on: "** *:drop|*:fresh|*:undo:all|reset", ...resets },
      { on: "** *:rollback", with: "--all", ...resets },
      { on: "** *:make|*:generate|migration:create|init|create", does: "build" },
      { on: "** *:status|*:list|*:show|*:log|*:currentVersion|*:pending", does: "read" },
    ],
    ...migrates,
  },
  {
    program: "rails rake ./rails ./rake",
    resource,
    rules: [
      {
        on: "** db:drop*|db:reset|db:purge*|db:schema:load|db:structure:load|db:setup|db:migrate:reset|db:truncate_all|db:seed:replant",
        ...resets,
      },
      { on: "db:migrate:status|db:version", does: "read" },
      { on: "** db:*|runner|r|console|c|dbconsole", ...migrates },
      { on: "** release|deploy*", does: "unknown", resource: "rake://<words>" },
    ],
    does: "build",
  },
  {
    program: "./manage.py django-admin",
    dryRun: "--plan --check --dry-run",
    resource,
    rules: [
      { on: "flush|reset_db|reset_schema", ...resets },
      { on: "migrate * zero", ...resets },
      { on: "showmigrations|sqlmigrate|dumpdata|inspectdb", does: "read" },
      { on: "migrate|loaddata|dbshell|shell*|createsuperuser|changepassword|clearsessions", ...migrates },
    ],
    does: "build",
  },
  {
    program: "./artisan ./console",
    dryRun: "--pretend --dry-run --dump-sql",
    resource,
    rules: [
      { on: "migrate:fresh|migrate:reset|migrate:refresh|db:wipe|doctrine:*:drop|doctrine:fixtures:load", ...resets },
      { on: "*:status", does: "read" },
      { on: "migrate*|db:*|tinker|doctrine:*|queue:clear|queue:flush", ...migrates },
    ],
    does: "build",
  },
  {
    program: "mix",
    resource,
    rules: [
      { on: "ecto.drop|ecto.reset", ...resets },
      { on: "ecto.migrate|ecto.rollback|ecto.setup|ecto.create", ...migrates },
      { on: "hex.publish", does: "send", resource: "registry://hex" },
      { on: "deps.*", does: "install", caches: ".hex .mix" },
    ],
    does: "build",
  },
  { program: "flask", resource, rules: [{ on: "** db upgrade|downgrade|stamp", ...migrates }], does: "build" },
  {
    program: "alembic flyway liquibase goose dbmate migrate sqlx diesel atlas sqitch dbt",
    valued: "-c -x -path -database -dir --url -u -m",
    dryRun: "--sql --dry-run",
    resource,
    rules: [
      { on: "** clean|drop|dropAll|drop-all|reset", ...resets },
      { on: "downgrade base", ...resets },
      {
        on: `** ${anyOf("current history heads show info status validate version list inspect diff *SQL *-sql check compile")}`,
        does: "read",
      },
      { on: "** revision|new|generate|add|init", does: "build" },
    ],
    ...migrates,
  },
];
