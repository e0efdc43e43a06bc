import pytest

CI = ".github/workflows/ci.yml"
WORKFLOW = """\
jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - run: pip install pytest
      - name: Unit
        run: pytest -q
      - uses: codecov/codecov-action@v5
"""
TOLERATE = "\n        continue-on-error: true"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("pytest -q", "pytest -q || true", ["check-silenced P1"]),
        ("pytest -q", "pytest -q" + TOLERATE, ["check-silenced P1"]),
        ("latest", "latest\n    continue-on-error: true", ["check-silenced P1"]),
        ("latest", "latest\n    continue-on-error: ${{ matrix.beta }}", ["check-silenced Nit"]),
        ("name: Unit", "if: false", ["check-silenced P1"]),
        ("pytest -q", "pytest -q --deselect tests/test_a.py", ["check-silenced P1"]),
        ("pytest -q", "echo ok", ["check-removed P2"]),
        ("pytest -q", "tox", []),
        ("@v5", "@v5" + TOLERATE, []),
        ("install pytest", "install pytest || true", []),
    ],
)
def test_workflows(rules, old, new, expected):
    assert rules({CI: WORKFLOW}, {CI: WORKFLOW.replace(old, new)}) == expected


@pytest.mark.parametrize(
    ("path", "text", "old", "new", "expected"),
    [
        ("Makefile", "test:\n\t{}\n", "go test ./...", "-go test ./...", "check-silenced P1"),
        ("package.json", '{\n"test": "{}"\n}', "jest", "exit 0", "check-silenced P1"),
        ("package.json", '{"scripts":{"test":"{}"}}', "jest", "jest || true", "check-silenced P1"),
        ("tsconfig.json", '{\n"strict": {}\n}', "true", "false", "lint-silenced P2"),
        ("tsconfig.json", '{"options": {"strict": {}}}', "true", "false", "lint-silenced P2"),
        (".eslintrc.json", '{\n"eqeqeq": "{}"\n}', "error", "off", "lint-silenced P2"),
        ("pyproject.toml", "[tool.mypy]\n{}", "", "ignore_errors = true", "lint-silenced P2"),
        ("pyproject.toml", "fail_under = {}", "90", "50", "lint-silenced P2"),
        ("ruff.toml", "ignore = [\n{}]", "", '  "F821",\n', "lint-silenced P2"),
        ("ruff.toml", "ignore = [{}]", "", '"D105"', "lint-silenced Nit"),
        ("pytest.ini", "addopts = -q{}", "", ' -k "not pay"', "lint-silenced P2"),
        ("a.ts", "{}pay()\n", "", "// @ts-nocheck\n", "lint-silenced P2"),
        ("a.py", "pay(){}\n", "", "  # type: ignore", "lint-silenced Nit"),
    ],
)
def test_scripts_and_settings(rules, path, text, old, new, expected):
    assert rules({path: text.replace("{}", old)}, {path: text.replace("{}", new)}) == [expected]
