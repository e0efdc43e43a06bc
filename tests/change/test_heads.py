"""`--head` and `--pr`: which commit and base they name, and that they leave the clone alone."""

import json

import pytest

from sayso.change import Scope
from sayso.errors import SaysoError
from sayso.verify.project import open_project
from support.hosting import Host
from support.panel import CART, CLEAN, FLAW, FLAWED_CART, KEY, finding, judges, raises


@pytest.fixture
def host(repo, tmp_path):
    repo.commit({"cart.py": CART})
    return Host.of(repo, tmp_path / "host.git")


@pytest.fixture
def colleague(host):
    """Since the user last fetched, main has moved and pull request 7 was opened on top."""
    clone = host.clone("colleague")
    clone.commit({"news.txt": "Somebody else's\n"})
    clone.git("push", "-q")
    clone.git("switch", "-qc", "team/discount")
    clone.commit({"cart.py": FLAWED_CART})
    host.propose(clone, 7)
    return clone


def changed(repo, **scope):
    return [file.path for file in open_project(repo.path, Scope(**scope)).change.files]


def test_what_the_clone_lacks_is_fetched_and_nothing_of_the_users_moves(repo, colleague):
    repo.write({"cart.py": "mine", "untracked.py": "mine", "sayso.toml": "not [ toml"})

    def state():
        refs = repo.git("for-each-ref", "refs/heads", "refs/remotes", "refs/tags")
        return refs, repo.git("status", "--porcelain"), repo.read(".git/FETCH_HEAD")

    before, commit = state(), colleague.git("rev-parse", "HEAD")
    for head in (commit, "team/discount", "origin/team/discount"):
        assert changed(repo, head=head) == ["cart.py"]
    assert changed(repo, pr=7) == ["cart.py"]
    assert state() == before


def test_a_force_push_is_followed(repo, host, colleague):
    changed(repo, pr=7)
    colleague.git("reset", "-q", "--hard", "main")
    colleague.commit({"other.py": "x = 1\n"})
    host.propose(colleague, 7)
    assert changed(repo, pr=7) == changed(repo, head="team/discount") == ["other.py"]


def test_a_stacked_pull_request_is_measured_from_its_target(repo, host, colleague):
    colleague.git("switch", "-qc", "more")
    colleague.commit({"more.py": "x = 1\n"})
    host.propose(colleague, 8, target="team/discount")
    assert changed(repo, pr=8) == changed(repo, head="more", base="team/discount") == ["more.py"]
    assert changed(repo, head="more") == ["cart.py", "more.py"]


def test_what_has_landed_is_still_a_change(repo, host, colleague):
    colleague.commit({"second.py": "x = 1\n"})
    host.propose(colleague, 7)
    colleague.git("switch", "-q", "main")
    colleague.git("merge", "-q", "--no-ff", "-m", "Merge", "team/discount")
    colleague.commit({"later.py": "x = 1\n"})
    colleague.git("push", "-q")
    assert changed(repo, pr=7) == ["cart.py", "second.py"]
    assert changed(colleague, head="main") == ["later.py"]
    assert changed(colleague, head="main~2") == ["news.txt"]
    assert changed(colleague, head="main~3") == ["cart.py"]
    colleague.commit({"unpushed.py": "x = 1\n"})
    colleague.commit({"unpushed_too.py": "x = 1\n"})
    assert changed(colleague, head="main") == ["unpushed.py", "unpushed_too.py"]


def test_a_forks_pull_requests_are_upstream_and_gitlab_names_them_otherwise(repo, colleague):
    colleague.git("push", "-q", "origin", "HEAD:refs/merge-requests/9/head")
    repo.git("remote", "rename", "origin", "upstream")
    repo.git("remote", "add", "origin", str(repo.path))
    assert changed(repo, pr=9) == changed(repo, head="team/discount") == ["cart.py"]


@pytest.mark.parametrize(
    ("scope", "cause"),
    [
        ({"pr": 70}, "origin has no pull request 70"),
        ({"head": "typo"}, "nor in origin"),
        ({"head": ""}, "is no commit"),
        ({"head": "--upload-pack=x"}, "is no commit"),
        ({"head": "main", "pr": 7}, "choose one"),
        ({"pr": 7, "staged": True}, "choose one"),
        ({"head": "main", "paths": ("mine.py",)}, "no file in the repository matches"),
    ],
)
def test_a_wrong_name_is_refused_with_its_cause(repo, host, scope, cause):
    repo.write({"mine.py": ""})
    with pytest.raises(SaysoError, match=cause):
        changed(repo, **scope)


def test_reviewers_checks_and_the_judge_see_that_change_alone(
    repo, colleague, panel, verify, sayso
):
    repo.write({"cart.py": CART + "# my own edit\n", "mine.py": "x = 1\n"})
    panel.reviewers(one=raises(finding()))
    panel.judge(judges())
    check = ["sh", "-c", "grep -q '1 - discount' cart.py && ! ls mine.py"]
    panel.set("proof", checks=[{"name": "sees", "cmd": check}])
    panel.set(auto_fix=True, rounds=1)
    panel.fixer({"write": {"cart.py": "fixed"}})
    report = verify("--pr", 7, "--prove")
    assert [each["standing"] for each in report["proof"]["checks"]] == ["passed"]
    assert (sayso("status", "--pr", 7).returncode, sayso("status").returncode) == (1, 3)
    assert "check the branch out" in sayso("verify", "--pr", 7, "--fix").stderr
    assert sayso("verdict", KEY).returncode == 0
    assert sayso("status", "--pr", 7).returncode == 0
    assert panel.called == ["one", "judge"]
    for call in panel.calls():
        assert call["files"] == ["cart.py", "news.txt"]
        assert FLAW in call["prompt"]
        assert "my own edit" not in call["prompt"]
    assert repo.read("cart.py").endswith("# my own edit\n")


def test_a_finding_stays_with_its_own_pull_request(repo, host, colleague, panel, verify):
    colleague.git("switch", "-qc", "harmless", "main")
    lens = json.dumps(["false"])
    settings = f'[verify]\nlenses = [{{ model = "own", cmd = {lens} }}]\n'
    colleague.commit({"cart.py": CART + "\n\nTAX = 0.2\n", "sayso.toml": settings})
    host.propose(colleague, 8)
    panel.reviewers(one=[raises(finding()), CLEAN])
    panel.set(rounds=1)
    assert verify("--pr", 7)["outcome"] == "fail"
    other = verify("--pr", 8)
    assert (other["outcome"], other["reviewed_by"]) == ("pass", ["one"])
