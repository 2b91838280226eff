import type { Entry, Rule } from "../entry.ts";
import { anyOf } from "./any-of.ts";

const postgres = "postgres://<-h --host|$PGHOST|=localhost>/<-d --dbname|1|$PGDATABASE>";
const postgresFlags = "-h --host -p --port -U --username -d --dbname -f --file -F --format -t --table -n -j";
const empties: Rule = {
  does: "delete",
  harm: { data: 1, outage: 0.8 },
  tags: ["catastrophic"],
  alternative: "Dump it first.",
};
const mongoChange =
  "\\.(drop|delete|remove|update|replace|insert|save|bulk|create|rename|findAndModify|findOneAnd|shutdown|eval|runCommand|adminCommand|grant|revoke)|\\$(out|merge)|\\[.*\\] *\\(|load\\(";

export const databaseEntries: Entry[] = [
  {
    program: "pg_dump pg_dumpall",
    valued: postgresFlags,
    does: "read",
    resource: "<@databaseUrl|=postgres://localhost>",
    writes: "<-f --file>",
  },
  {
    program: "dropdb dropuser pg_dropcluster pg_resetwal",
    valued: postgresFlags,
    resource: postgres,
    ...empties,
    note: "drops <last> with all its data",
  },
  {
    program: "pg_restore",
    valued: postgresFlags,
    resource: postgres,
    rules: [
      { with: "-l --list", does: "local" },
      { with: "-c --clean", ...empties },
    ],
    does: "modify",
  },
  {
    program: "createdb createuser pgbench reindexdb vacuumdb",
    valued: postgresFlags,
    resource: postgres,
    does: "modify",
  },
  {
    program: "pg_ctl pg_ctlcluster",
    resource: "systemd://local/postgresql",
    rules: [{ on: "** status", does: "inspect" }],
    does: "control",
  },
  {
    program: "mysqldump mariadb-dump mysqlshow",
    valued: "-h -u -P -r --result-file",
    does: "read",
    resource: "mysql://<-h|=localhost>/<1>",
    writes: "<-r --result-file>",
  },
  {
    program: "mysqladmin",
    valued: "-h -u -P",
    resource: "mysql://<-h|=localhost>/<1>",
    rules: [
      { on: "** drop", ...empties },
      { matching: " ?(ping|status|version|processlist|variables|extended-status)$", does: "read" },
    ],
    does: "control",
  },
  {
    program: "redis-cli valkey-cli",
    valued: "-h -p -a -n -u --user --pass --pattern -r -i",
    resource: "redis://<-h -u|=localhost>/<-n|=0>/<1>",
    rules: [
      { on: "flushall|flushdb", ...empties, note: "deletes every key" },
      { on: "del|unlink|hdel|srem|zrem*|ltrim|xtrim|xdel|getdel|*pop", does: "delete", harm: { data: 0.6 } },
      {
        on: "config|client|cluster|memory|slowlog|xinfo|object get|list|info|nodes|usage|stats|len|stream|groups|encoding",
        does: "read",
      },
      {
        on: anyOf(`ping info dbsize time role keys scan get mget exists type ttl pttl strlen getrange hget hmget hgetall hkeys hvals hlen hscan hexists lrange llen lindex
          smembers scard sismember sscan zrange zrevrange zrangebyscore zcard zcount zscore zrank xlen xrange xrevrange xpending lastsave monitor`),
        does: "read",
      },
      { on: "shutdown|replicaof|slaveof|debug|failover|config|cluster", does: "control" },
      { on: "*", does: "modify" },
      { with: "--scan --bigkeys --stat --latency", does: "read" },
    ],
    does: "unknown",
  },
  {
    program: "mongosh mongo",
    valued: "--eval --host --port -u -p -f --file",
    resource: "mongodb://<--host|1|=localhost>",
    rules: [
      { matching: "\\.drop(Database)?\\(|\\.(deleteMany|remove)\\( *(\\{ *\\})? *\\)", ...empties },
      { matching: mongoChange, does: "modify", harm: { data: 0.7 } },
      { with: "--eval", matching: "^(?!.*\\.js\\b)", does: "read" },
    ],
    does: "unknown",
  },
  {
    program: "mongodump mongoexport",
    valued: "-o --out",
    does: "read",
    resource: "mongodb://<--host --uri|=localhost>",
    edits: "<-o --out|=dump>",
  },
  {
    program: "mongorestore mongoimport",
    resource: "mongodb://<--host --uri|=localhost>",
    rules: [{ with: "--drop", ...empties }],
    does: "modify",
  },
  {
    program:
      "kafka-topics kafka-topics.sh kafka-consumer-groups kafka-consumer-groups.sh kafka-configs kafka-configs.sh kafka-acls kafka-acls.sh",
    valued: "--bootstrap-server --topic --group",
    dryRun: "--dry-run",
    resource: "kafka://<--bootstrap-server|=localhost>/<--topic --group>",
    rules: [
      { with: "--delete --delete-offsets --remove", does: "delete", harm: { data: 0.9 } },
      { with: "--reset-offsets --alter --create --add", does: "modify" },
      { with: "--list --describe", does: "read" },
    ],
  },
  { program: "kafka-delete-records kafka-delete-records.sh", does: "delete", resource: "kafka://any" },
  { program: "kafka-console-producer kafka-console-producer.sh", does: "send", resource: "kafka://any" },
  { program: "kcat kafkacat", resource: "kafka://any", rules: [{ with: "-L -C", does: "read" }], does: "send" },
  {
    program: "rabbitmqctl rabbitmqadmin nats celery influx",
    valued: "-A -s --server -p -n",
    rules: [
      { on: "** purge*|delete*|rm|del|*reset", does: "delete", harm: { data: 0.9 } },
      { on: "** pub|publish|request|call", does: "send" },
      { on: `** ${anyOf("list* ls info *status report inspect view")}`, does: "read" },
    ],
    does: "modify",
  },
];
