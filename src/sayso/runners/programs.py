"""The tables behind `kinds_of`. They are code because the hook has no time to load a parser."""

from sayso.runners.model import Kind


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _phrases(text: str) -> frozenset[str]:
    return frozenset(phrase.strip() for phrase in text.split(","))


_TOOLS: dict[tuple[Kind, ...], str] = {
    ("test",): """pytest, py.test, unittest, nose2, tox, jest, vitest, mocha, ava, tap, tape,
        jasmine, karma, rspec, phpunit, pest, ctest, gotestsum, bats, playwright test, cypress run,
        node --test, tsx --test, deno test, go test, cargo test, cargo t, cargo nextest,
        dotnet test, mix test, swift test, rails test, flutter test, dart test, zig test,
        cabal test, stack test, busted, lein test, ng test,
        react-scripts test, hatch test, django-admin test, django test""",
    ("lint",): """ruff, flake8, pylint, bandit, eslint, oxlint, stylelint, biome lint, next lint,
        golangci-lint, staticcheck, go vet, cargo clippy, rubocop, shellcheck, hadolint,
        actionlint, yamllint, markdownlint, markdownlint-cli2, deno lint, mix credo, phpcs,
        ktlint, swiftlint, clang-tidy, lint-imports, standard, xo, rumdl check, clj-kondo,
        luacheck, hlint, tflint, vale""",
    ("format",): """ruff format, black, isort, prettier, biome format, gofmt, gofumpt, goimports,
        go fmt, golangci-lint fmt, cargo fmt, rustfmt, deno fmt, dotnet format, mix format,
        clang-format, shfmt, dprint, terraform fmt, dart format, swiftformat, swift format,
        nixfmt""",
    ("lint", "format"): "biome check, biome ci, ultracite check, ultracite fix",
    ("lint", "types"): "dart analyze, flutter analyze",
    ("types",): """mypy, pyright, basedpyright, ty check, pyrefly check, tsc --noEmit,
        vue-tsc, svelte-check, astro check, deno check, phpstan, psalm, mix dialyzer""",
    ("types", "build"): "tsc, tsgo, cargo check",
    ("build",): """go build, go install, cargo build, cargo b, dotnet build, mix compile,
        swift build, zig build, vite build, next build, astro build, ng build, nest build,
        docker build, uv build, poetry build, hatch build, cmake --build, webpack, rollup,
        esbuild, tsup, gcc, g++, cc, clang, clang++, javac, rustc, xcodebuild, build,
        flutter build, dart compile, cabal build, stack build, latexmk, pdflatex, xelatex""",
    ("review",): "sayso verify, sayso status",
}
TOOLS = {name.strip(): kinds for kinds, names in _TOOLS.items() for name in names.split(",")}
"""A program, or a program with a subcommand or option."""

_TASK_WORDS: dict[Kind, str] = {
    "test": "test tests spec specs e2e runtests pytest jest vitest unittest coverage",
    "lint": "lint eslint clippy vet ruff checkstyle detekt ktlint",
    "format": "format fmt prettier spotless",
    "types": "typecheck type types typing tsc mypy pyright",
    "build": "build compile assemble bundle",
}
TASK_WORDS = {word: kind for kind, words in _TASK_WORDS.items() for word in words.split()}

WRAPPERS = _words(
    "sh bash zsh dash env time timeout gtimeout nice nohup sudo exec xargs xvfb-run cross-env "
    "dotenv npx bunx pnpx uvx python c8 nyc rtk corepack xcrun fvm"
)
WRAPPING = _phrases(
    """uv run, poetry run, pdm run, pipenv run, pipx run, coverage run, conda run, pixi run,
    npm exec, pnpm exec, yarn exec, bundle exec, pnpm dlx, yarn dlx, bun x, go tool,
    rtk proxy, rtk test, rtk err"""
)
ENVIRONMENTS = _phrases(
    """mise exec, mise x, flox activate, devbox run, nix develop, doppler run, dotenvx run,
    infisical run, op run"""
)
"""Wrappers whose own arguments may be anything, up to `--`."""
IN_SERVICE = _phrases("docker compose exec, docker compose run")
PACKAGE_MANAGERS = _words("npm pnpm yarn bun composer")
PACKAGE_COMMANDS = _words("add install i remove rm uninstall update why view info ls list require")
TASK_RUNNERS = PACKAGE_MANAGERS | _words(
    "make ninja just task mise turbo nx lerna rake mvn mvnw gradle gradlew sbt nox poe "
    "bazel bazelisk vp"
)
ABOUT_MISE = _words("which where install use ls task tasks")
TASK_FILLERS = _words("run run-script run-many workspaces foreach")
MAVEN_PHASES = _words("package verify install")
SCRIPTS = _words("test tests runtests run_tests run-tests lint format build typecheck")
OPTIONS_WITH_VALUE = _words(
    "-C -F -W -X -x -p -u -w -pl --cwd --dir --directory --extra --filter --from --group "
    "--package --prefix --project --python --with --workspace"
)
VIEWERS = _words("cat head tail sed nl grep rg ls cd echo printf wc sort")
GIT_VIEWS = _words("diff show log blame grep status")
SOURCES = (".py", ".go", ".rs", ".js", ".mjs", ".jsx", ".ts", ".tsx", ".rb", ".java", ".md", ".rst")
LOGS = (".log", ".txt", ".out", ".output")
TEST_SCRIPTS = ("bin/test", "script/test", "scripts/test")
XCODE_TESTING = _words("test test-without-building")
ONLY_ASKING = _words(
    "--help -h --version --collect-only --listTests --list --dry-run "
    "-version -showsdks -showdestinations -showBuildSettings -list"
)
ABOUT_A_TOOL = _words("version help linters")
