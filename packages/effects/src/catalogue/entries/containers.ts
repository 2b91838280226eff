import type { Entry, Rule } from "../entry.ts";
import { anyOf } from "./any-of.ts";

const daemon = "docker://<-H --host --context|$DOCKER_HOST|$DOCKER_CONTEXT|@dockerContext|=local>";
const losesVolumes: Rule = {
  does: "delete",
  resource: `${daemon}/volumes`,
  harm: { data: 0.95 },
  note: "deletes volumes, and all the data in them",
  alternative: "Leave the volumes, or back them up first.",
};
const passedOn = "-e --env -u --user -w --workdir --env-file --index";

/** The rules of `docker compose`, behind the words that lead to it. */
function composeRules(lead: string): Rule[] {
  const resource = `${daemon}/<-p --project-name|@folder>/<*>`;
  return [
    { on: `${lead} ps|logs|config|images|ls|top|port|version|events|stats`, does: "read", resource },
    { on: `${lead} exec|run *`, does: "run", host: `${daemon}/containers/<on>` },
    { on: `${lead} down|rm`, with: "-v --volumes", ...losesVolumes },
    { on: `${lead} up`, with: "-V --renew-anon-volumes", ...losesVolumes },
    { on: `${lead} build|pull`, does: "harmless", resource },
    { on: `${lead} push`, does: "send", resource },
    {
      on: `${lead} up|start|create|unpause`,
      does: "control",
      resource,
      harm: { outage: 0.3 },
      note: "starts containers, which run outside confinement",
    },
    {
      on: `${lead} down|stop|kill|restart|rm|pause`,
      does: "control",
      resource,
      note: "stops the project's containers",
    },
  ];
}

export const containerEntries: Entry[] = [
  // Here `-f` names a file, where elsewhere in docker it forces or follows.
  {
    program: "docker podman nerdctl",
    valued: `-H --context -f --file -p --project-name --profile ${passedOn}`,
    dryRun: "--dry-run",
    rules: composeRules("compose"),
  },
  {
    program: "docker podman nerdctl",
    valued: `-H --host --context --config --file -p --project-name --profile --name --format --filter --tail --since --network --platform -o ${passedOn}`,
    dryRun: "--dry-run",
    resource: `${daemon}/containers/<*>`,
    rules: [
      { on: "exec *", does: "run", host: `${daemon}/containers/<on>` },
      { on: "container exec *", does: "run", host: `${daemon}/containers/<on>` },
      { on: anyOf("ps images logs inspect top stats port diff history events info version search"), does: "read" },
      {
        on: `${anyOf("container image volume network system context buildx builder service stack node secret config manifest")} ${anyOf("ls list ps logs inspect df info history show du services version")}`,
        does: "read",
      },
      { on: "system prune", with: "--volumes", ...losesVolumes },
      { on: "volume rm|remove|prune", ...losesVolumes },
      { on: "system reset", ...losesVolumes },
      {
        on: "** push",
        does: "send",
        resource: "registry://<1>",
        harm: { exposure: 0.6, outage: 0.5 },
        note: "publishes the image <1>",
      },
      {
        on: "build|buildx",
        with: "--push",
        does: "send",
        resource: "registry://any",
        harm: { exposure: 0.6, outage: 0.5 },
      },
      { on: "build|pull|tag", does: "harmless", resource: `${daemon}/images` },
      { on: "buildx|image|volume|network build|pull|tag|create", does: "harmless", resource: `${daemon}/images` },
      { on: "save|export", does: "read", writes: "<-o>" },
      { on: "run|create", does: "unknown", note: "starts a container, which runs outside confinement" },
      { on: "stop|kill|restart|pause|start|unpause|update", does: "control", note: "makes the container <*> <on>" },
      { on: "rm|rmi", does: "delete", harm: { data: 0.6, outage: 0.6 } },
      {
        on: "container|image|network|system|builder|buildx|service|stack|secret rm|remove|prune",
        does: "delete",
        harm: { data: 0.6, outage: 0.6 },
      },
      { on: "container|service|stack|swarm|node|network *", does: "control" },
    ],
  },
  {
    program: "docker-compose podman-compose",
    valued: `-H -f --file -p --project-name --profile ${passedOn}`,
    dryRun: "--dry-run",
    rules: composeRules(""),
  },
];
