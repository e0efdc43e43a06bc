"""The pre-push hook under real pushes, and the hooks for pre-commit."""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest

from support.panel import CLEAN, finding, judges, raises
from support.repos import Repo
from support.tools import PROJECT


@pytest.fixture
def push(shop, tmp_path):
    """Commit the shop's change and push it; the commit before it is on the remote."""
    shop.git("init", "-q", "--bare", str(tmp_path / "remote"))
    shop.git("remote", "add", "origin", str(tmp_path / "remote"))
    shop.git("push", "-qu", "origin", "main")

    def push(*args):
        if shop.git("status", "--porcelain"):
            shop.commit()
        done = subprocess.run(["git", "push", "-q", *args], cwd=shop.path, capture_output=True)
        return done.returncode, (done.stdout + done.stderr).decode()

    return push


def test_by_default_it_only_warns(push, sayso):
    sayso("install", "git")
    code, said = push()
    assert (code, "main has 1 commit with no verification" in said) == (0, True)
    assert push("origin", "main:old") == push("origin", ":old") == (0, "")


def test_strict_refuses_until_the_findings_are_settled(push, sayso, panel, verify):
    sayso("install", "git", "--strict")
    panel.reviewers(one=raises(finding()))
    key = verify()["findings"][0]["key"]
    code, said = push()
    assert (code, "a failed verification" in said) == (1, True)
    panel.judge(judges())
    sayso("verdict", key)
    assert push() == (0, "")


def test_a_pass_vouches_only_for_the_commits_since_its_base(push, shop, sayso, panel, verify):
    sayso("install", "git", "--strict")
    panel.reviewers(one=CLEAN)
    shop.commit()
    shop.write({"tax.py": "RATE = 1\n"})
    verify("--uncommitted")
    code, said = push()
    assert (code, "has 1 commit with no verification" in said) == (1, True)
    verify()
    assert push() == (0, "")


SHELL_HOOK = '#!/usr/bin/env bash\nset -eu\nread -r ref _\necho "mine $1 $ref"\nexit 1\n'
PYTHON_HOOK = (
    "#!/usr/bin/env python\nimport sys\nprint('mine', sys.argv[1], input().split()[0])\nexit(1)\n"
)


@pytest.mark.parametrize("folder", [".git/hooks", "tools/hooks"])
@pytest.mark.parametrize("script", [SHELL_HOOK, PYTHON_HOOK], ids=["shell", "python"])
def test_a_hook_that_is_there_still_gets_its_input_and_its_say(push, shop, sayso, folder, script):
    shop.write({f"{folder}/pre-push": script})
    (shop.path / folder / "pre-push").chmod(0o755)
    if folder == "tools/hooks":
        shop.git("config", "core.hooksPath", folder)
    sayso("install", "git")
    assert "Nothing to change" in sayso("install", "git").stdout
    assert ("| sayso pre-push" in shop.read(f"{folder}/pre-push")) == (folder == "tools/hooks")
    code, said = push()
    assert (code, "no verification" in said, "mine origin refs/heads/main" in said) == (
        1,
        True,
        True,
    )
    sayso("uninstall", "git")
    assert shop.read(f"{folder}/pre-push") == script
    assert not list((shop.path / folder).glob("*sayso*"))


def test_under_husky_the_script_that_husky_calls_is_edited(shop, sayso):
    shop.git("config", "core.hooksPath", ".husky/_")
    shop.write({".husky/pre-push": "npm test\n"})
    sayso("install", "git")
    assert shop.read(".husky/pre-push").endswith("# <<< sayso <<<\nnpm test\n")
    sayso("uninstall", "git")
    assert shop.read(".husky/pre-push") == "npm test\n"


def test_a_missing_sayso_is_reported_and_stops_no_push(push, shop, sayso):
    sayso("install", "git")
    hook = shop.read(".git/hooks/pre-push")
    shop.write({".git/hooks/pre-push": hook.replace("/sayso pre-push", "/gone/sayso pre-push")})
    code, said = push()
    assert (code, "could not look up this push" in said) == (0, True)
    assert "gone/sayso is gone" in sayso("doctor").stdout


def test_pre_commit_installs_and_runs_both_hooks(push, shop, tmp_path):
    source = Repo.create(tmp_path / "source")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"):
        shutil.copy(PROJECT / name, source.path)
    shutil.copytree(PROJECT / "src", source.path / "src", ignore=shutil.ignore_patterns("*.pyc"))
    source.commit()
    # pip builds sayso with no network, and its dependencies come from this environment.
    offline = {"PIP_NO_INDEX": "1", "PIP_NO_DEPS": "1", "PIP_NO_BUILD_ISOLATION": "0"}
    offline |= {"PIP_IGNORE_INSTALLED": "1", "PYTHONPATH": sysconfig.get_path("purelib")}

    def try_repo(*args):
        command = [sys.executable, "-m", "pre_commit", "try-repo", source.path, *args]
        done = subprocess.run(command, cwd=shop.path, env=os.environ | offline, capture_output=True)
        return done.returncode, done.stdout.decode()

    shop.commit()
    shop.write({"cart.py": "def total(:\n"})
    shop.git("add", "-A")
    code, said = try_repo("sayso")
    assert (code, "cart.py:1" in said) == (1, True), said
    refs = [
        "--from-ref=origin/main",
        "--to-ref=HEAD",
        "--remote-branch=main",
        "--local-branch=main",
    ]
    code, said = try_repo("sayso-pre-push", "--hook-stage=pre-push", *refs)
    assert (code, "1 commit with no verification" in said) == (0, True), said


def test_a_hook_written_by_hand_may_pass_on_gits_arguments(push, shop):
    hook = shop.path / ".git/hooks/pre-push"
    hook.parent.mkdir(exist_ok=True)
    hook.write_text('#!/bin/sh\nexec sayso pre-push "$@"\n')
    hook.chmod(0o755)
    code, said = push()
    assert (code, "no verification" in said) == (0, True)
