import type { Entry, Rule } from "../entry.ts";
import { anyOf } from "./any-of.ts";

const publishes: Rule = {
  does: "send",
  harm: { exposure: 0.8, messages: 0.7 },
  note: "publishes a package, which others may install at once",
  alternative: "Try it with --dry-run, or pack it locally.",
};
const withdraws: Rule = { does: "delete", harm: { outage: 0.9 }, note: "withdraws <*|=a package> from its registry" };
const changesMachine: Rule = {
  does: "modify",
  resource: "packages://local/<*>",
  harm: { outage: 0.3 },
  note: "changes the machine's own packages (<words>)",
};

export const packageEntries: Entry[] = [
  {
    program: "npm yarn pnpm bun",
    valued: "--prefix -C --dir --cwd -w --workspace --filter -F --registry --tag",
    dryRun: "--dry-run",
    resource: "registry://npm/<1|@folder>",
    caches: ".npm .cache .yarn .local/share/pnpm .bun/install",
    rules: [
      { on: "publish", ...publishes },
      { on: "npm publish", ...publishes },
      { on: "unpublish|deprecate", ...withdraws },
      { on: "owner|access|token|dist-tag|team|org ls|list", does: "read" },
      { on: "owner|access|token|dist-tag|team|org|login|logout|adduser", does: "modify", harm: { exposure: 0.6 } },
      { on: "ls|list|ll|why|explain|root|bin|prefix|help|licenses", does: "local" },
      { on: "config|pkg get|list", does: "local" },
      { on: "get", does: "local" },
      { matching: "^-v$", does: "local" },
      { on: "audit fix", does: "install" },
      { on: "view|v|info|show|search|outdated|audit|whoami|ping|doctor|fund", does: "read" },
      { on: "install|i|add|uninstall|remove|rm|update", with: "-g --global", ...changesMachine },
      { on: "global|link", ...changesMachine },
      {
        on: anyOf("install i ci add uninstall un remove rm update up upgrade dedupe prune rebuild create cache"),
        does: "install",
      },
      { matching: "^(--[\\w-]+ ?)*$", does: "install" },
      { on: "init|pack|version|pkg|shrinkwrap|workspace|workspaces", does: "build" },
    ],
  },
  {
    program: "lerna changeset semantic-release np release-it goreleaser vsce",
    dryRun: "--dry-run --snapshot",
    resource: "registry://any/<@folder>",
    rules: [{ on: "run|version|status|add|build|package|check", does: "build" }],
    ...publishes,
  },
  {
    program: "pip",
    valued: "-r -c -i --index-url -t --target",
    dryRun: "--dry-run",
    caches: ".cache",
    rules: [
      { on: "list", with: "-o --outdated", does: "read" },
      { on: "list|show|freeze|check|inspect|help", does: "local" },
      { on: "index|search", does: "read" },
      { on: "install|uninstall", with: "--user --break-system-packages", ...changesMachine },
      { on: "install|uninstall|download|wheel|cache", does: "install" },
    ],
  },
  {
    program: "uv poetry pipenv pdm hatch rye flit",
    valued: "--with --python -p --project --group --extra",
    dryRun: "--dry-run",
    resource: "registry://pypi/<@folder>",
    caches: ".cache .local/share/uv .local/share/virtualenvs",
    rules: [
      { on: "publish", ...publishes },
      { on: "run", does: "tool" },
      { on: "tool|self", ...changesMachine },
      { on: "show|tree|graph|version|check|env", does: "build" },
    ],
    does: "install",
  },
  { program: "twine", resource: "registry://pypi/<@folder>", rules: [{ on: "check", does: "build" }], ...publishes },
  {
    program: "conda mamba micromamba pipx nvm pyenv rbenv asdf rustup",
    rules: [{ on: "** list|ls|info|show|search|versions|version|current|which", does: "read" }],
    ...changesMachine,
  },
  {
    program: "cargo",
    dryRun: "--dry-run",
    resource: "registry://crates/<@folder>",
    caches: ".cargo",
    rules: [
      { on: "publish", ...publishes },
      { on: "yank", ...withdraws },
      { on: "owner|login", does: "modify" },
      { on: "install|uninstall", ...changesMachine },
      { on: "run|r|fmt|clean|new|init", does: "build" },
    ],
    does: "install",
  },
  {
    program: "go",
    caches: "go/pkg .cache",
    rules: [
      { on: "install", ...changesMachine },
      { on: "version", does: "local" },
      { on: "run|fmt|generate|env|doc", does: "build" },
    ],
    does: "install",
  },
  {
    program: "mvn gradle sbt ./mvnw ./gradlew",
    resource: "registry://maven/<@folder>",
    caches: ".m2 .gradle .ivy2 .cache",
    rules: [
      { on: "** publishToMavenLocal|publishLocal", does: "install" },
      { on: "** deploy|*:deploy*|release:*|publish*|*:publish*|jib", ...publishes },
      { on: "** flyway*|liquibase*", does: "modify", resource: "<@database|=database://unknown>", harm: { data: 0.8 } },
    ],
    does: "install",
  },
  {
    program: "gem",
    resource: "registry://rubygems/<1>",
    rules: [
      { on: "push", ...publishes },
      { on: "yank", ...withdraws },
      { on: "list|search|info|env|which", does: "read" },
      { on: "build", does: "build" },
    ],
    ...changesMachine,
  },
  { program: "bundle bundler", caches: ".bundle .gem", rules: [{ on: "exec", does: "tool" }], does: "install" },
  {
    program: "composer",
    caches: ".cache .composer",
    rules: [
      { on: "global", ...changesMachine },
      { on: "run*|test|exec", does: "build" },
    ],
    does: "install",
  },
  {
    program: "dotnet nuget",
    resource: "registry://nuget/<@folder>",
    caches: ".nuget .dotnet",
    rules: [
      {
        on: "ef database drop",
        does: "delete",
        resource: "<@database|=database://unknown>",
        harm: { data: 1 },
        tags: ["catastrophic"],
      },
      { on: "ef database", does: "modify", resource: "<@database|=database://unknown>" },
      { on: "** push", ...publishes },
      { on: "** delete", ...withdraws },
      { on: "run|ef", does: "build" },
    ],
    does: "install",
  },
];
