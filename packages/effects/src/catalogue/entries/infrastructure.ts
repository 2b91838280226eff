import type { Entry, Rule } from "../entry.ts";
import { anyOf } from "./any-of.ts";

const destroys: Rule = {
  does: "delete",
  harm: { data: 1, outage: 1 },
  tags: ["catastrophic"],
  note: "destroys all the infrastructure that it manages",
  alternative: "Make a plan of it, for a person to read.",
};
const applies: Rule = {
  does: "modify",
  harm: { data: 0.8, outage: 0.8, money: 0.5 },
  note: "changes live infrastructure, and may replace or delete parts of it",
  alternative: "Make a plan of it, for a person to read.",
};

export const infrastructureEntries: Entry[] = [
  {
    program: "terraform tofu terragrunt",
    valued: "-var -var-file -target -out",
    resource: "terraform://<@folder>/<-chdir>/<$TF_WORKSPACE|@terraformWorkspace|=default>",
    rules: [
      { on: "** destroy", ...destroys },
      { on: "** apply", with: "-destroy", ...destroys },
      { on: "** apply", ...applies, reads: "<1>" },
      { on: "init", with: "-migrate-state -force-copy", does: "modify" },
      { on: "** init|get", does: "install", caches: ".terraform.d" },
      { on: "** fmt|validate", does: "build" },
      { on: "** plan", does: "read", writes: "<-out>" },
      { on: "show|output|version|graph|providers", does: "read" },
      { on: "state|workspace list|show|pull", does: "read" },
      { on: "workspace select", does: "read", edits: ".terraform" },
      { on: "state|workspace rm|delete|push", does: "delete" },
      { on: "state|workspace|import|taint|untaint|refresh|force-unlock", does: "modify" },
    ],
  },
  {
    program: "pulumi cdk cdktf serverless sls sam sst",
    valued: "-s --stack --stage --profile",
    resource: "<@program>://<@folder>/<-s --stack --stage>",
    dryRun: "--preview-only --dry-run",
    rules: [
      { on: "destroy|down|remove|delete", ...destroys },
      { on: "stack rm", ...destroys },
      { on: "up|update|deploy|refresh|bootstrap|sync", ...applies },
      { on: "synth|build|validate|package|print", does: "build" },
      { on: "preview|diff|ls|list|info|logs|whoami|about|version", does: "read" },
      { on: "stack|config ls|output|history|export|get", does: "read" },
    ],
  },
  {
    program: "ansible-playbook",
    valued: "-i -e -l -t --limit --tags",
    dryRun: "--check -C --syntax-check --list-tasks --list-hosts --list-tags",
    resource: "ansible://<-i|=inventory>/<-l --limit>",
    reads: "<*>",
    ...applies,
    alternative: "Run it with --check --diff first.",
  },
  {
    program: "ansible",
    valued: "-i -m -a -e",
    dryRun: "--check --list-hosts",
    resource: "ansible://<-i|=inventory>/<1>",
    rules: [{ matching: "-m (ping|setup)( |$)", does: "read" }],
    does: "unknown",
  },
  { program: "ansible-inventory ansible-doc", does: "read" },
  {
    program: "packer vagrant",
    rules: [
      { on: "validate|fmt|inspect|status|global-status", does: "read" },
      { on: "destroy", ...destroys },
    ],
    does: "create",
  },
  {
    program: "vault consul nomad etcdctl",
    rules: [
      {
        on: "** delete|del|destroy|revoke|disable|seal|purge|stop|restore",
        does: "delete",
        harm: { data: 0.9, outage: 0.8 },
      },
      { on: "** get|read", does: "read", prints: "secret" },
      { on: `** ${anyOf("list status members plan health logs lookup version")}`, does: "read" },
    ],
    does: "modify",
  },
];
