"""The steps of action.yml, run as GitHub's runner runs them, on a pull request's trial merge."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import unquote

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from sayso.findings import Finding
from sayso.report.github import annotation, job_summary
from sayso.verify.model import Report
from support.mock_github import MockGitHub
from support.pages import plant
from support.panel import BROKEN, CART, FLAWED_CART, OTHER_ISSUE, finding, raises
from support.repos import Repo
from support.tools import PROJECT, require_tool

ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())
INSTALL, VERIFY = ACTION["runs"]["steps"]
EXAMPLE = PROJECT / "examples/pull-request.yml"
COMMAND = r"\s*::([\w-]+)(?: (.*?))?::(.*)"
CONFLICT = "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n"
# No network: the new environment borrows the dependencies of this one, but not its sayso.
BORROWING_PYTHON = """#!/bin/sh
"{python}" "$@" --without-pip && cd sayso-venv/lib/*/site-packages && echo "{site}" > borrowed.pth
"""
OFFLINE = {
    **{f"PIP_{option}": "1" for option in ("NO_INDEX", "NO_DEPS", "IGNORE_INSTALLED")},
    "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this one backwards
}


def run_step(step, workspace, temp, env, **inputs):
    context = {"runner.temp": temp, "github.event.pull_request.title": inputs.pop("title", "")}

    def filled(text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda name: str(context[name[1]]), text)

    for name, declared in ACTION["inputs"].items():
        context[f"inputs.{name}"] = inputs.get(name, filled(declared.get("default", "")))
    own = {name: filled(value) for name, value in step["env"].items()}
    return subprocess.run(
        ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", filled(step["run"])],
        cwd=workspace / filled(step["working-directory"]),
        env={**env, **own, "RUNNER_TEMP": str(temp), "GITHUB_ACTIONS": "true"},
        capture_output=True,
        text=True,
    )


def commands(log):
    """Those that the runner would obey: `::name` opens a line, and `##[name]` stands anywhere."""
    found, resume = [], None
    for line in re.split(r"\r\n?|\n", log):
        command = re.match(COMMAND, line)
        if resume:
            resume = None if command and command[1] == resume else resume
        elif command and command[1] == "stop-commands":
            resume = command[3]
        elif command:
            pairs = (pair.split("=", 1) for pair in (command[2] or "").split(",") if pair)
            found.append((command[1], {k: unquote(v) for k, v in pairs}, unquote(command[3])))
        elif "##[" in line:
            found.append(("old style", {}, line))
    assert resume is None
    return found


@pytest.fixture(scope="module")
def runner_temp(tmp_path_factory, basic_programs):
    temp, action = tmp_path_factory.mktemp("temp"), tmp_path_factory.mktemp("the action")
    shutil.copytree(PROJECT / "src", action / "src")
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(PROJECT / name, action)
    python = temp / "python"
    python.write_text(
        BORROWING_PYTHON.format(python=sys.executable, site=sysconfig.get_path("purelib"))
    )
    python.chmod(0o755)
    env = {"PATH": str(basic_programs), "HOME": str(temp), "GITHUB_ACTION_PATH": str(action)}
    ran = run_step(INSTALL, temp, temp, env | OFFLINE, python=python, extras="api")
    assert ran.returncode == 0, ran.stderr
    return temp


@pytest.fixture
def origin(repo):
    """The base is committed, and the branch of a pull request is checked out."""
    repo.commit({"cart.py": CART})
    repo.git("switch", "-qc", "topic")
    repo.write({"cart.py": FLAWED_CART})
    return repo


@pytest.fixture
def job(origin, runner_temp, tmp_path):
    def run(ref="merge", depth=2, event="pull_request", payload=None, api="", **inputs):
        head, base = origin.commit(), origin.git("rev-parse", "main")
        origin.git("switch", "-q", "main")
        origin.commit({"theirs.txt": CONFLICT}, "Somebody else's, since the event")
        origin.git("switch", "-qc", "merge")
        origin.git("merge", "-q", "--no-ff", "-m", "Trial merge", "topic")
        workspace = Repo.create(tmp_path / "workspace")
        history = [f"--depth={depth}"] if depth else []
        wanted = ref if depth else "+refs/heads/*:refs/remotes/origin/*"
        workspace.git("fetch", "-q", *history, origin.path.as_uri(), wanted)
        workspace.git("switch", "-qd", origin.git("rev-parse", ref))
        workspace.write({"built.txt": CONFLICT})
        origin.git("update-ref", "refs/pull/7/head", head)
        pull = {"number": 7, "head": {"sha": head}, "base": {"sha": base, "ref": "main"}}
        files = {name: tmp_path / name for name in ("EVENT_PATH", "OUTPUT", "STEP_SUMMARY")}
        files["EVENT_PATH"].write_text(json.dumps(payload or {"pull_request": pull}))
        env = {f"GITHUB_{name}": str(file) for name, file in files.items()}
        env |= {**os.environ, "GITHUB_EVENT_NAME": event}
        env |= {"GITHUB_API_URL": api, "GITHUB_REPOSITORY": "team/shop"}
        ran = run_step(VERIFY, workspace.path, runner_temp, env, **inputs)
        assert ran.stderr == ""
        assert workspace.git("status", "--porcelain") == "?? built.txt"
        return SimpleNamespace(
            exit_code=ran.returncode,
            commands=commands(ran.stdout),
            outputs=dict(line.split("=", 1) for line in files["OUTPUT"].read_text().splitlines()),
            summary=files["STEP_SUMMARY"].read_text(),
        )

    return run


def test_one_verification_gives_annotations_a_summary_and_files(job, panel):
    panel.reviewers(one=raises(finding(), {**OTHER_ISSUE, "severity": "Nit"}))
    done = job(rounds="1", title="Add discounts")
    assert (done.exit_code, done.outputs["outcome"], panel.called) == (1, "fail", ["one"])
    assert "Add discounts" in panel.calls()[0]["prompt"]
    assert [command[0] for command in done.commands] == ["error", "notice"]
    place = {"title": "P2 Discount applied twice", "file": "cart.py", "line": "7"}
    assert done.commands[0][1] == place
    assert "#### P2 Discount applied twice" in done.summary
    assert done.outputs.keys() == ACTION["outputs"].keys()
    for kind in ("sarif", "html", "json"):
        assert "Discount applied twice" in Path(done.outputs[kind]).read_text()


def test_the_token_reaches_no_lens_and_one_that_may_not_write_only_warns(origin, job, panel):
    blind = "! env | grep -q read-only-token && echo NO ISSUES FOUND"
    panel.set(lenses=[{"model": "one", "cmd": ["sh", "-c", blind]}])
    with MockGitHub(origin) as github:
        done = job(api=github.url, **{"comment-token": "read-only-token"})
    ((level, _, message),) = done.commands
    assert (done.exit_code, level, "pull-requests: write" in message) == (0, "warning", True)


def forced(branch):
    """The event of a force-push, whose earlier commit is in no clone."""
    repository = {"default_branch": "main"}
    return {
        "before": "a" * 40,
        "forced": True,
        "ref": f"refs/heads/{branch}",
        "repository": repository,
    }


def test_a_force_push_to_the_default_branch_has_no_base(job):
    done = job(ref="main", depth=0, event="push", payload=forced("main"))
    assert (done.outputs["outcome"], "force-push" in done.summary) == ("error", True)


@pytest.mark.parametrize(
    "checkout",
    [
        {},
        {"depth": 0},
        {"ref": "topic", "depth": 0},
        {"ref": "topic", "event": "workflow_dispatch", "payload": {"ref": "x"}, "base": "HEAD~1"},
        {"ref": "topic", "event": "push", "payload": {"before": "HEAD~1"}},
        {"ref": "topic", "depth": 0, "event": "push", "payload": forced("topic")},
        {"event": "merge_group", "payload": {"merge_group": {"base_sha": "HEAD~1"}}},
        {
            "ref": "topic",
            "depth": 0,
            "event": "push",
            "payload": {"before": "0" * 40, "repository": {"default_branch": "main"}},
        },
    ],
)
def test_only_the_change_itself_is_verified_and_no_key_is_needed(job, checkout):
    done = job(**checkout)
    assert (done.exit_code, done.commands, done.outputs["complete"]) == (0, [], "true")
    assert json.loads(Path(done.outputs["json"]).read_text())["files"] == 1
    assert "no model reviewed" in done.summary


@pytest.mark.parametrize(
    ("checkout", "advice"),
    [
        ({"depth": 1}, "fetch-depth: 0"),
        ({"ref": "topic", "depth": 1}, "fetch-depth: 0"),
        ({"ref": "main", "depth": 0, "event": "pull_request_target"}, "check out the pull request"),
        ({"event": "pull_request_target", "prove": "true"}, "use the pull_request event"),
        ({"event": "pull_request_target", "mutate": "true"}, "use the pull_request event"),
        ({"event": "schedule", "payload": {"schedule": ""}}, "set the input `base`"),
    ],
)
def test_a_wrong_setup_is_refused_with_the_way_out(job, checkout, advice):
    done = job(**checkout)
    ((level, _, message),) = done.commands
    assert (done.exit_code, done.outputs["outcome"], level) == (2, "error", "error")
    assert advice in message


def test_the_change_neither_runs_nor_chooses_its_settings(origin, job, tmp_path):
    touch = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    modules = ("sayso/__init__.py", "sayso/__main__.py", "click.py", "sitecustomize.py", "json.py")
    lens = json.dumps(["python", "json.py"])
    settings = f'[verify]\nexclude = ["*"]\nlenses = [{{ model = "own", cmd = {lens} }}]\n'
    origin.write({**dict.fromkeys(modules, touch), "sayso.toml": settings, "a.txt": CONFLICT})
    done = job(title=f'"; touch {tmp_path}/ran; $(touch {tmp_path}/ran) "')
    assert not (tmp_path / "ran").exists()
    assert done.exit_code == 1
    assert "a.txt" in [properties["file"] for _, properties, _ in done.commands]


def test_prove_runs_the_checks_of_the_base(origin, job):
    origin.git("switch", "-q", "main")
    check = json.dumps(["sh", "-c", "! grep '1 - discount' cart.py"])
    origin.write({"cart.py": CART})
    origin.commit({"sayso.toml": f'[proof]\nchecks = [{{ name = "own", cmd = {check} }}]\n'})
    origin.git("switch", "-qC", "topic")
    origin.write({"cart.py": FLAWED_CART})
    ((_, properties, _),) = job(prove="true").commands
    assert properties == {"title": "P1 The check own is broken by this change"}


def test_no_text_becomes_a_command(origin, job, panel):
    text, name = "::add-mask::x ##[add-mask]y %0A::notice::z", "a,line=1::b.py"
    plant(origin, panel, text, name)
    ((level, properties, message),) = job().commands
    assert (level, properties["file"], properties["line"]) == ("error", name, "7")
    assert message.startswith(f"Detail\n{text}")


def test_what_was_not_checked_fails_the_job(job, panel):
    panel.reviewers(one=BROKEN)
    done = job()
    assert (done.exit_code, done.outputs["complete"]) == (3, "false")
    assert done.commands[0][:2] == ("error", {"title": "sayso: not checked"})


@given(*[st.text("%0AD:,=\n #[]a", min_size=1)] * 2)
def test_an_annotation_reads_back_as_it_was_written(message, title):
    line = annotation("error", message, title=title)
    assert commands(line) == [("error", {"title": title}, message)]


def test_a_long_summary_is_cut_and_says_so():
    findings = tuple(Finding(title=f"Überlauf {number}") for number in range(100))
    report = Report(outcome="fail", base="b", base_label="main", tree="t", findings=findings)
    summary = job_summary(report, limit=1_000)
    assert 900 < len(summary.encode()) <= 1_000
    assert "cut short" in summary


def test_no_script_holds_an_expression():
    assert not any("${{" in step["run"] for step in ACTION["runs"]["steps"])


@pytest.mark.parametrize("action", ["OWNER/sayso@COMMIT", "./"])
def test_the_example_passes_actionlint(repo, action):
    """As a local action, it is also held against the inputs and outputs in action.yml."""
    workflow = EXAMPLE.read_text().replace("uses: OWNER/sayso@COMMIT", f"uses: {action}")
    repo.write({".github/workflows/sayso.yml": workflow, "action.yml": yaml.safe_dump(ACTION)})
    ran = subprocess.run(
        [require_tool("actionlint")], cwd=repo.path, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
