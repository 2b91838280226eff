import type { Entry } from "../catalogue.ts";
import type { CatalogueRule } from "../schema.ts";

const grave = { does: "delete", harm: { data: 1, outage: 1 }, tags: ["catastrophic"] } satisfies CatalogueRule;
const kube = {
  context: "--context --kube-context @kube-context current",
  namespace: "-n --namespace @kube-namespace default",
  object: "@kube-object",
};
const kubectl = "kubectl --context <context> -n <namespace>";
const byVerb: CatalogueRule[] = [
  {
    when: "** delete*|destroy*|terminate*|remove*|purge*|rm|rb|*:destroy|*:reset",
    does: "delete",
    harm: { data: 0.9, outage: 0.8 },
  },
  { when: "** stop*|restart*|reboot*|reset*", does: "control" },
  { when: "** create*|run-*", does: "create", harm: { money: 0.6 } },
  { when: "** deploy|update*|set*|put*|ssh|cp|mv|sync|rsync", does: "modify" },
  {
    when: "** list*|describe*|get*|show|ls|cat|du|logs|tail|read|status|info|whoami|head-*|filter-log-events|scan|query|version",
    does: "read",
  },
  { when: "*", does: "modify" },
];

export const platforms: Entry[] = [
  {
    names: "kubectl oc",
    reaches: "network",
    dryRun: "--dry-run",
    valued:
      "-n --namespace --context --kubeconfig -f --filename -k -o --output -l --selector -c --container --replicas -p --type --image",
    resource: "k8s://<context>/<namespace>/<object>",
    values: kube,
    rules: [
      { when: "get|describe|logs|top|explain|diff|version|events|wait|cluster-info|api-*|kustomize", does: "read" },
      { when: "rollout|config|auth status|history|view|get-*|current-context|can-i|whoami", does: "read" },
      { when: "exec", does: "read", runs: 3 },
      { ...grave, when: "delete ns|ns/*|namespace*|pv*|persistentvolume*|crd*" },
      { when: "delete", does: "delete", harm: { outage: 0.8, data: 0.5 } },
      {
        when: "scale !--kubeconfig|--all|-l|-f",
        does: "control",
        inverse: {
          probe: `${kubectl} get <object> -o 'jsonpath={.spec.replicas}'`,
          expect: "^\\d+$",
          undo: `${kubectl} scale <object> --replicas=<output>`,
        },
      },
      {
        when: "set image !--kubeconfig|--all|-l|-f",
        does: "modify",
        harm: { outage: 0.6 },
        inverse: {
          probe: `${kubectl} get <object> -o 'jsonpath={range .spec.template.spec.containers[*]}{.name}={.image} {end}'`,
          expect: "^\\S+=\\S+",
          undo: `${kubectl} set image <object> <output>`,
        },
      },
      { when: "scale|drain|cordon|uncordon|taint|rollout", does: "control" },
      {
        when: "apply|create|patch|replace|edit|set|label|annotate|expose|run",
        does: "modify",
        reads: "-f",
        harm: { outage: 0.6 },
      },
    ],
  },
  {
    names: "helm",
    reaches: "network",
    dryRun: "--dry-run",
    valued: "-n --namespace --kube-context -f --set",
    resource: "k8s://<context>/<namespace>/release/<2>",
    values: kube,
    rules: [
      { when: "template|lint|package|create", does: "code" },
      { when: "list|ls|status|get|history|show|search|diff|version", does: "read" },
      { when: "repo list", does: "read" },
      { when: "uninstall|delete", does: "delete" },
      { when: "install|upgrade|rollback", does: "modify", harm: { outage: 0.6 } },
    ],
  },
  {
    names: "docker podman nerdctl",
    reaches: "network",
    valued: "-H --host --context -e --env -u --user -w --name -p --format --filter --file",
    resource: "docker://<host>",
    values: { host: "-H --host --context $DOCKER_HOST $DOCKER_CONTEXT local" },
    rules: [
      { when: "ps|images|logs|inspect|info|version|stats|top|history|port|diff|search", does: "read" },
      { when: "exec", does: "read", resource: "/container/<2>", runs: 3 },
      { when: "build|pull|tag !--push|-o|--output", does: "create", free: true, resource: "/image" },
      {
        when: "system prune --volumes",
        does: "delete",
        harm: { data: 0.95 },
        note: "deletes every unused volume, with its data",
        alternative: "Leave out --volumes.",
      },
      { when: "** prune|rm|rmi|down", does: "delete", resource: "/<1>/<2>" },
      { when: "push", does: "send", resource: "/image/<2>" },
      { when: "stop|kill|restart|start|run|pause", does: "control", resource: "/container/<2>" },
      { when: "compose ** up|exec|run|stop|restart|kill", does: "control", resource: "/compose" },
      { when: "compose ** ps|logs|config|images|ls|version|build|pull", does: "read" },
      { when: "* ls|list|inspect|df|logs|ps", does: "read" },
    ],
  },
  {
    names: "docker-compose",
    reaches: "network",
    valued: "-f -p",
    resource: "docker://local/compose",
    rules: [
      { when: "ps|logs|config|images|build|pull", does: "read" },
      { when: "down|rm", does: "delete" },
      { when: "*", does: "control" },
    ],
  },
  {
    names: "terraform tofu terragrunt",
    reaches: "network",
    caches: ".terraform.d",
    resource: "terraform://<workspace>/<folder>",
    values: { workspace: "$TF_WORKSPACE @terraform-workspace default", folder: "@folder" },
    rules: [
      { when: "init|plan !-migrate-state|-force-copy", does: "install" },
      { when: "fmt|validate", does: "code" },
      { when: "show|output|graph|providers|version", does: "read" },
      { when: "state|workspace list|show|pull", does: "read" },
      { ...grave, when: "destroy" },
      { ...grave, when: "apply -destroy" },
      {
        when: "apply|import|taint|state|workspace|force-unlock",
        does: "modify",
        harm: { outage: 0.8, data: 0.7, money: 0.5 },
        alternative: "A plan shows the changes without making them.",
      },
    ],
  },
  {
    names: "pulumi cdk serverless sam",
    reaches: "network",
    rules: [
      { when: "preview|diff|synth|ls|validate", does: "install" },
      { ...grave, when: "destroy|remove|delete" },
      { when: "*", does: "modify" },
    ],
  },
  {
    names: "ansible-playbook",
    reaches: "network",
    dryRun: "--check --syntax-check --list-tasks --list-hosts",
    rules: [{ does: "modify" }],
  },
  {
    names: "aws",
    reaches: "network",
    dryRun: "--dryrun --dry-run",
    valued: "--profile --region --output --query --endpoint-url",
    resource: "aws://<profile>/<1>/<3>",
    values: { profile: "--profile $AWS_PROFILE default" },
    rules: [
      { when: "s3 cp|sync s3://* s3://*", does: "modify" },
      { when: "s3 cp|sync s3://* !--delete", does: "read", writes: "4" },
      {
        when: "secretsmanager get-secret-value",
        does: "send",
        harm: { exposure: 0.8 },
        note: "prints a stored secret",
      },
      { when: "* list*|describe*|get*|ls", does: "read" },
      ...byVerb,
    ],
  },
  {
    names: "gcloud gsutil az bq doctl fly flyctl heroku vercel netlify wrangler eksctl argocd flux rclone",
    reaches: "network",
    dryRun: "--dry-run",
    valued: "--project --subscription --app -a --name -g --resource-group",
    resource: "<program>://<account>/<1>/<2>",
    values: { account: "--project --subscription --app -a $CLOUDSDK_CORE_PROJECT default" },
    rules: [{ when: "query", does: "unknown" }, ...byVerb],
  },
];
