import type { Entry } from "../entry.ts";

/** Tools that work on the project's own files. They run confined, so a flag that reaches further simply fails. */
export const developmentEntries: Entry[] = [
  {
    program: `cc gcc g++ c++ clang clang++ ld as rustc javac java kotlinc scalac swiftc swift ghc zig nasm tsc swc babel esbuild webpack rollup vite parcel
      next nuxt astro ng nest turbo nx tailwindcss sass postcss cmake ninja meson bazel ctest autoconf automake autoreconf pkg-config protoc buf
      jest vitest mocha ava tap karma playwright cypress c8 nyc pytest py.test unittest tox nox coverage rspec phpunit bats
      eslint prettier biome oxlint stylelint markdownlint black ruff isort flake8 pylint mypy pyright bandit autopep8 yapf rubocop phpcs phpstan
      gofmt goimports golangci-lint staticcheck rustfmt clang-format clang-tidy shellcheck shfmt hadolint yamllint actionlint tflint codespell
      sphinx-build mkdocs typedoc doxygen hugo jekyll pdflatex latexmk jupyter virtualenv venv http.server py_compile compileall
      uvicorn gunicorn hypercorn streamlit http-server serve gdb lldb ctags kustomize kubeconform conftest ansible-lint`,
    does: "build",
  },
  { program: "deno", rules: [{ on: "publish|deploy", does: "send", resource: "registry://jsr" }], does: "build" },
];
