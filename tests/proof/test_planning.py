import json

import msgspec
import pytest

from sayso.config.proof import Check, ProofSettings
from sayso.proof.planning import plan_checks
from support.shops import SHOP, change_of


def package(**scripts):
    return json.dumps({"scripts": scripts})


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (SHOP, ["python -m pytest --verbosity=-1 -rfE --continue-on-collection-errors"]),
        ({"tests/test_a.py": "import unittest\n"}, ["python -m unittest discover -s tests"]),
        ({"package.json": package(test="jest", lint="eslint")}, ["npm run test", "npm run lint"]),
        ({"package.json": "\ufeff" + package(test="jest") + "\r\n"}, ["npm run test"]),
        ({"package.json": package(test='echo "Error: no test specified" && exit 1')}, []),
        ({"package.json": "{"}, ["npm run test"]),
        ({"package.json": '{"scripts": []}'}, []),
        ({"Cargo.toml": "[workspace]\n"}, ["cargo test --workspace --no-fail-fast"]),
        ({"go.mod": "module a\n", "a_test.go": ""}, ["go test ./...", "go vet ./..."]),
        ({"examples/a/package.json": package(test="jest")}, []),
    ],
)
def test_detection(repo, files, expected):
    repo.commit()
    assert [c.command for c in plan_checks(change_of(repo, files), ProofSettings())] == expected


def test_a_pytest_outside_the_projects_environment_is_not_counted_on(repo, tmp_path, monkeypatch):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (elsewhere / "pytest").touch(0o755)
    monkeypatch.setenv("PATH", str(elsewhere), prepend=":")
    repo.commit({".gitignore": ".venv\n"})
    change = change_of(repo, {".venv/pyvenv.cfg": "", "test_a.py": "import unittest\n"})
    assert [check.name for check in plan_checks(change, ProofSettings())] == ["unittest"]


def test_a_project_in_a_folder_is_checked_for_changes_to_it(repo):
    repo.commit({"web/package.json": package(test="jest"), "api/go.mod": "module a\n"})
    checks = plan_checks(change_of(repo, {"web/a.js": ""}), ProofSettings())
    assert [(check.cwd, check.runs) for check in checks] == [("web", True), ("api", False)]


@pytest.mark.parametrize(
    ("path", "runs"),
    [("web", True), ("./web/", True), ("web/**/*.js", True), ("*.js", True), ("we", False)],
)
def test_paths(shop, path, runs):
    settings = ProofSettings(checks=(Check("a", ("true",), paths=(path,)),))
    assert plan_checks(change_of(shop, {"web/a.js": ""}), settings)[0].runs is runs


@pytest.mark.parametrize(
    "table",
    [
        {"checks": [{"name": "a", "cmd": []}]},
        {"checks": [{"name": "a", "cmd": ["x"], "cwd": "../b"}]},
        {"checks": [{"name": "a", "cmd": ["x"]}, {"name": "a", "cmd": ["y"]}]},
        {"link": ["/etc"]},
        {"sandbox": {"processes": 100_000}},
    ],
)
def test_bad_settings_are_refused(table):
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert(table, ProofSettings)
