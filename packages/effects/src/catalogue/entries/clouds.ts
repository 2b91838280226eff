import type { Entry, Rule } from "../entry.ts";
import { anyOf } from "./any-of.ts";

const removes: Rule = { does: "delete", harm: { data: 0.9, outage: 0.8 } };
const removesAll: Rule = { does: "delete", harm: { data: 1, outage: 1 }, tags: ["catastrophic"] };
const removingVerbs = anyOf(
  "delete delete-* *-delete destroy remove remove-* rm rb purge purge-* terminate* deregister-* revoke* reset",
);
const awsAccount = "aws://<--profile|$AWS_PROFILE|=default>/<--region|$AWS_REGION|$AWS_DEFAULT_REGION|=default>";

/** For clients whose verb comes after any number of group names. A removal goes first, as a name may look like a verb. */
const byVerb: Rule[] = [
  { on: `** ${removingVerbs}`, ...removes },
  { on: "** stop|restart|deallocate|suspend|resize|scale|failover|reboot|rollback", does: "control" },
  { on: "** create|deploy|up|publish", does: "create", harm: { money: 0.5, outage: 0.5 } },
  {
    on: "** update|set|set-*|add|add-*|patch|restore|import|run|ssh|execute|invoke|upload*|enable|disable|start",
    does: "modify",
  },
  { on: "** print-*-token|get-access-token|access", does: "read", prints: "secret" },
  {
    on: `** ${anyOf("list list-* ls describe show show-* get get-* read tail logs log info status version whoami exists cat du inspect what-if validate")}`,
    does: "read",
  },
];

// Copying is left to a handler, which knows local paths from remote ones.
export const cloudEntries: Entry[] = [
  {
    program: "aws",
    valued: "--profile --region --output --query --endpoint-url --filters --bucket --key --exclude --include",
    dryRun: "--dry-run --dryrun --generate-cli-skeleton",
    resource: `${awsAccount}/<words>/<--bucket>`,
    rules: [
      { on: "s3 ls|presign", does: "read", resource: "<1|=s3://all>" },
      { on: "s3 rb", ...removesAll, resource: "<1>", note: "deletes the bucket <1>" },
      {
        on: "s3 rm",
        with: "--recursive",
        ...removesAll,
        resource: "<1>",
        note: "deletes everything under <1>",
        alternative: "List it with --dryrun, and switch versioning on first.",
      },
      { on: "s3 rm", ...removes, resource: "<1>" },
      { on: "s3 mb", does: "create", resource: "<1>" },
      {
        on: "secretsmanager|ssm|ecr|sts get-secret-value|get-parameter*|get-login-password|get-session-token",
        does: "read",
        prints: "secret",
      },
      { on: "s3api get-object", does: "read", writes: "<1>" },
      {
        on: `* ${anyOf("describe* list* get get-* head-* lookup-* search-* filter-* batch-get-* validate-* simulate-* estimate-* scan query tail wait help")}`,
        does: "read",
      },
      {
        on: "* delete-db-*|delete-table|delete-cluster|delete-stack|delete-bucket|delete-file-system|schedule-key-deletion|close-account",
        ...removesAll,
      },
      { on: `* ${removingVerbs}|batch-delete-*|release-*|detach-*`, ...removes },
      { on: "* stop-*|reboot-*|failover-*|disable-*", does: "control" },
      { on: "* send-*|publish*|invoke*", does: "send" },
      { on: "iam *", does: "modify", harm: { exposure: 0.8 } },
      { on: "* create-*|run-*|purchase-*|allocate-*", does: "create", harm: { money: 0.6 } },
      { matching: "^(?!.*\\bs3 (cp|mv|sync) )", does: "modify" },
    ],
  },
  {
    program: "gcloud",
    valued: "--project --zone --region --format --filter --account --limit",
    dryRun: "--dry-run",
    resource: "gcp://<--project|$CLOUDSDK_CORE_PROJECT|=current>/<words>",
    rules: [{ on: "projects|sql|container ** delete", ...removesAll }, ...byVerb],
  },
  {
    program: "gsutil",
    resource: "<1|=gs://all>",
    rules: [
      { on: "rm|rb", ...removes },
      { on: "ls|du|cat|stat|version|hash", does: "read" },
      { on: "* get", does: "read" },
      { on: "mb|acl|iam|lifecycle|setmeta|versioning", does: "modify" },
    ],
  },
  {
    program: "bq",
    dryRun: "--dry_run",
    resource: "gcp://current/bigquery/<last>",
    rules: [
      { on: "rm", ...removes },
      { on: "ls|show|head", does: "read" },
      { on: "query select*", matching: "^[^;]*$(?<!destination_table.*)", does: "read" },
    ],
    does: "modify",
  },
  {
    program: "az",
    valued: "-g --resource-group -n --name --subscription -o --output --query",
    dryRun: "--dryrun --what-if",
    resource: "azure://<--subscription|=current>/<-g --resource-group>/<words>/<-n --name>",
    rules: [{ on: "group delete", ...removesAll }, ...byVerb],
    does: "modify",
  },
  {
    program: "rclone",
    dryRun: "-n --dry-run",
    rules: [
      { on: "delete*|purge|rmdir*|cleanup", ...removes },
      { on: "ls*|cat|size|check|about|tree|listremotes", does: "read" },
    ],
  },
  {
    program: "doctl hcloud linode-cli flyctl fly heroku vercel netlify wrangler firebase railway supabase",
    dryRun: "--dry-run",
    rules: [
      { on: "*:destroy|*:delete|*:reset|*:remove", ...removesAll },
      ...byVerb,
      { on: "ps|apps|releases|*:list|*:info", does: "read" },
    ],
    does: "modify",
    harm: { outage: 0.6 },
  },
];
