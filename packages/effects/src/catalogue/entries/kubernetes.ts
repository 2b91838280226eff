import type { Entry } from "../entry.ts";
import { anyOf } from "./any-of.ts";

const cluster = "k8s://<@kubeContext|=current>";
const namespace = `${cluster}/<-n --namespace|@kubeNamespace|=default>`;
const kubectl = "kubectl <@kubeContextFlag> <+--kubeconfig> -n <-n --namespace|@kubeNamespace|=default>";
const images = "{range .spec.template.spec.containers[*]}{.name}={.image} {end}";

export const kubernetesEntries: Entry[] = [
  {
    program: "kubectl oc",
    valued: `-n --namespace --context --kubeconfig --cluster --user -s --server --as --token -o --output -l --selector -f --filename -k -c --container
      --replicas --type -p --patch --timeout --for --field-selector --grace-period --image --request-timeout`,
    dryRun: "--dry-run",
    resource: `${namespace}/<@kubeObject>`,
    rules: [
      { on: "get secret*", with: "-o --output", does: "read", prints: "secret" },
      {
        on: anyOf(
          "get describe logs top explain version cluster-info api-* diff wait events completion kustomize port-forward",
        ),
        does: "read",
      },
      { on: "auth can-i|whoami", does: "read" },
      { on: "rollout status|history", does: "read" },
      { on: "apply view-last-applied", does: "read" },
      { on: "config view|current-context|get-*", does: "local" },
      { on: "config set*|delete-*|unset|rename-*", does: "modify", resource: "k8s://local/kubeconfig" },
      { on: "exec|rsh *", does: "run", host: `${namespace}/pod/<on>` },
      {
        on: "delete namespace*|ns|ns/*|crd*|customresourcedefinition*|node*",
        does: "delete",
        resource: `${cluster}/<1>`,
        harm: { data: 1, outage: 1 },
        tags: ["catastrophic"],
        note: "deletes <words> with everything in it",
        alternative: "Scale its workloads to zero first, and delete it once nothing is missed.",
      },
      {
        on: "delete pvc*|pv|pv/*|persistentvolume*|statefulset*|sts*",
        does: "delete",
        harm: { data: 0.95, outage: 0.8 },
        note: "deletes <@kubeObject>, and may delete the data on its volume",
        alternative: "Take a VolumeSnapshot first.",
      },
      {
        on: "delete",
        with: "--all -A --all-namespaces",
        does: "delete",
        harm: { data: 0.8, outage: 1 },
        tags: ["catastrophic"],
        note: "deletes every <1>",
      },
      { on: "delete", does: "delete", reads: "<-f --filename>", harm: { data: 0.5, outage: 0.8 } },
      {
        on: "scale",
        does: "modify",
        harm: { outage: 0.6 },
        note: "scales <@kubeObject> to <--replicas>",
        inverse: {
          probe: `${kubectl} get <@kubeObject> -o 'jsonpath={.spec.replicas}'`,
          undo: `${kubectl} scale <@kubeObject> --replicas=<output>`,
        },
      },
      {
        on: "set image",
        does: "modify",
        harm: { outage: 0.6 },
        inverse: {
          probe: `${kubectl} get <@kubeObject> -o 'jsonpath=${images}'`,
          undo: `${kubectl} set image <@kubeObject> <outputs>`,
        },
      },
      {
        on: "apply|replace",
        with: "--prune --force",
        does: "delete",
        reads: "<-f --filename>",
        harm: { data: 0.7, outage: 0.8 },
        tags: ["forced"],
      },
      {
        on: "apply",
        does: "modify",
        reads: "<-f --filename>",
        harm: { outage: 0.6 },
        inverse: {
          probe: `${kubectl} apply view-last-applied <+-f --filename -k> -o yaml`,
          undo: `printf '%s\\n' <output> | ${kubectl} apply -f -`,
        },
      },
      { on: "rollout *", does: "control", harm: { outage: 0.5 } },
      { on: "drain|cordon|uncordon|taint", does: "control", resource: `${cluster}/node/<last>`, harm: { outage: 0.8 } },
      { on: "create|expose|autoscale", does: "create", reads: "<-f --filename>" },
      { on: "set *", does: "modify", harm: { outage: 0.6 } },
      {
        on: "patch|replace|edit|label|annotate|certificate|cp",
        does: "modify",
        reads: "<-f --filename>",
        harm: { outage: 0.6 },
      },
    ],
  },
  {
    program: "helm",
    valued: "-n --namespace --kube-context --kubeconfig -f --values --set --version -o --timeout",
    dryRun: "--dry-run",
    resource: `${namespace}/release/<1>`,
    rules: [
      { on: anyOf("list ls status history get show search diff version env"), does: "read" },
      { on: "template|lint|package|create", does: "build" },
      { on: "repo list", does: "local" },
      { on: "repo|dependency|dep|pull", does: "install", caches: ".cache/helm .config/helm" },
      {
        on: "uninstall|delete|del|un",
        does: "delete",
        harm: { data: 0.8, outage: 0.9 },
        note: "removes the release <1> with all its objects",
      },
      { on: "install|upgrade|rollback|test", does: "modify", reads: "<-f --values>", harm: { outage: 0.7 } },
      { on: "push", does: "send" },
    ],
  },
  {
    program: "argocd flux eksctl kind minikube k3d kops kubeadm velero istioctl helmfile skaffold",
    dryRun: "--dry-run",
    rules: [
      { on: "** delete|destroy|reset|uninstall", does: "delete", harm: { data: 0.9, outage: 0.9 } },
      {
        on: `** ${anyOf("get list status describe diff logs version history analyze check template render")}`,
        does: "read",
      },
    ],
    does: "modify",
    harm: { outage: 0.6 },
  },
];
