import { interpret } from "../../shell/programs/interpreters.ts";
import { make, npx, packageScripts } from "../../shell/programs/tasks.ts";
import type { Entry } from "../catalogue.ts";
import type { CatalogueRule } from "../schema.ts";

const registry = { reaches: "network", resource: "registry://<program>", dryRun: "--dry-run" } as const;
const publishing: CatalogueRule[] = [
  { when: "unpublish|yank|deprecate", does: "delete", resource: "/<2>" },
  {
    when: "** publish*|deploy|upload|release|push",
    does: "send",
    harm: { exposure: 0.8, messages: 0.8 },
    note: "publishes a package with <program>",
  },
];
const outside: CatalogueRule = {
  when: "install|i|add|uninstall|remove|update -g|--global|--user|--system|--break-system-packages",
  does: "modify",
  note: "changes packages outside the workspace",
};

export const development: Entry[] = [
  {
    names: "python node ruby perl php tsx ts-node lua Rscript",
    valued: "-c -e -E -m -r --eval --import -W -X",
    optionsFirst: true,
    handler: interpret,
    rules: [],
  },
  { names: "make gmake", valued: "-C -f --file --directory", handler: make, rules: [] },
  { names: "npx bunx pnpx uvx", valued: "-p --package -c --call --from", optionsFirst: true, handler: npx, rules: [] },
  {
    ...registry,
    names: "npm pnpm yarn bun",
    valued: "--prefix -C --dir --cwd -w --workspace --filter",
    caches: ".npm .cache/yarn .local/share/pnpm .bun/install",
    handler: packageScripts,
    rules: [
      outside,
      { when: "exec|dlx|x", does: "local", runs: 2 },
      {
        when: "run|run-script|test|t|start|build|lint|dev|init|pack|prune|rebuild|uninstall|remove|rm|ls|list|why|version|pkg|*.ts|*.js",
        does: "code",
      },
      { when: "install|i|ci|add|update|upgrade|dedupe|audit", does: "install" },
      { when: "view|info|search|outdated|whoami|ping", does: "read" },
      { when: "config get|list", does: "local" },
      ...publishing,
    ],
  },
  { names: "yarn pnpm", rules: [{ when: "*", does: "local", runs: 1 }, { does: "install" }] },
  {
    ...registry,
    names: "pip uv poetry pipenv pdm hatch bundle composer gem twine",
    valued: "--with -r --python",
    caches: ".cache/pip .cache/uv .cache/pypoetry .cache/composer",
    rules: [
      outside,
      { when: "run *.py", does: "code" },
      { when: "run|exec", does: "local", runs: 2 },
      { when: "install|sync|add|lock|update|download|require|pip", does: "install" },
      { when: "list|show|freeze|check|tree|build|venv|init|remove|uninstall|test|outdated", does: "code" },
      ...publishing,
    ],
  },
  {
    ...registry,
    names: "cargo go mvn mvnw gradle gradlew dotnet deno swift",
    caches: ".cargo/registry .cargo/git go/pkg .cache/go-build .m2 .gradle .nuget",
    rules: [
      ...publishing,
      { when: "login|owner", does: "modify" },
      { when: "** flyway*|liquibase*|database", does: "modify" },
      {
        when: "build|fetch|mod|get|add|update|check|clippy|restore|compile|package|install|dependency:*",
        does: "install",
      },
      { does: "code" },
    ],
  },
  {
    names: `tsc eslint prettier biome oxlint jest vitest mocha ava playwright cypress vite webpack rollup esbuild tsup next nuxt astro turbo nx nodemon
    c8 nyc serve http-server pytest tox nox coverage black isort ruff flake8 pylint mypy pyright bandit uvicorn gunicorn virtualenv mkdocs sphinx-build jupyter
    gcc g++ cc c++ clang clang++ clang-format ld ar cmake ctest ninja meson bazel rustc rustfmt gofmt golangci-lint javac java kotlinc rspec rubocop phpunit
    shellcheck shfmt hadolint yamllint markdownlint stylelint protoc pandoc ffmpeg convert dot openssl valgrind gdb tflint kustomize`,
    valued: "-o -out --outfile --outDir",
    rules: [{ does: "code", writes: "-out --outfile" }],
  },
];
