"""A walk from a colleague's branch to a waiver accepted in a fresh clone, by the real commands."""

import json

import pytest

from support.hosting import Host
from support.mock_github import MockGitHub
from support.panel import CART, FLAWED_CART, KEY, REWORDED, finding, judges, raises
from support.people import waive_at_terminal

FEES = "def fee(amount):\n    return amount // 50\n"
DOUBT = finding(
    path="fees.py",
    line=2,
    title="Small orders pay no fee",
    detail="Below 50 the floor division gives 0.",
    quote="return amount // 50",
)
TWICE, TWICE_REWORDED = finding(severity="P1"), {**REWORDED, "severity": "P1"}


@pytest.fixture
def host(repo, tmp_path):
    repo.commit({"cart.py": CART})
    return Host.of(repo, tmp_path / "host.git")


@pytest.fixture
def github(host):
    with MockGitHub(host) as server:
        yield server


@pytest.fixture
def job(host, github, sayso, tmp_path):
    """The Action's step, in a fresh clone with the trial merge checked out."""

    def run(name, **inputs):
        clone, event = host.clone(name), tmp_path / "event.json"
        clone.git("fetch", "-q", "origin", "refs/pull/7/merge")
        clone.git("switch", "-qd", "FETCH_HEAD")
        head = {"sha": host.git("rev-parse", "refs/pull/7/head"), "ref": "discount"}
        event.write_text(json.dumps({"pull_request": {"number": 7, "head": head}}))
        variables = {
            "EVENT_PATH": event,
            "OUTPUT": tmp_path / "out",
            "STEP_SUMMARY": tmp_path / "md",
            "API_URL": github.url,
            "REPOSITORY": "team/shop",
        }
        env = {f"GITHUB_{key}": str(value) for key, value in variables.items()}
        env |= {"RUNNER_TEMP": str(tmp_path), **inputs}
        return sayso("action", "--token-on-stdin", cwd=clone.path, stdin="job-token", env=env)

    return run


def statuses(report):
    return {each["path"]: each["status"] for each in report["findings"]}


def test_from_a_colleagues_branch_to_a_waiver_in_a_fresh_clone(
    repo, host, github, job, panel, sayso, verify
):
    panel.set(rounds=1)
    panel.judge(judges(evidence=("fees.py:1", "fees.py:2")))
    colleague = host.clone("colleague")
    colleague.git("switch", "-qc", "discount")
    colleague.commit({"cart.py": FLAWED_CART, "fees.py": FEES}, "Add discounts and fees")
    host.propose(colleague, 7)

    # The job fails, and says so on the line.
    panel.reviewers(one=raises(TWICE))
    assert job("first job").returncode == 1
    assert [(c["path"], c["line"]) for c in github.comments["pulls"]] == [("cart.py", 7)]

    # A maintainer reviews it in the middle of other work. The judge dismisses the lone P2.
    repo.write({"notes.txt": "Mine\n"})
    panel.script("one", raises(TWICE, DOUBT))
    report = verify("--pr", 7, "--judge")
    assert statuses(report) == {"cart.py": "open", "fees.py": "dismissed"}
    assert (report["branch"], report["goal"]) == ("pull/7", "Add discounts and fees")
    assert all(call["files"] == ["cart.py", "fees.py"] for call in panel.calls())

    # A rebase and a force-push cost no call, and lose neither the finding nor the dismissal.
    colleague.git("switch", "-q", "main")
    moved = colleague.commit({"README.md": "# Shop\n"})
    colleague.git("push", "-q")
    colleague.git("rebase", "-q", "main", "discount")
    host.propose(colleague, 7)
    rebased = verify("--pr", 7, "--judge")
    assert (rebased["base"], statuses(rebased)) == (moved, statuses(report))
    assert panel.called == ["one", "one", "judge"]

    # The maintainer accepts the P1, and adds that to the pull request.
    assert waive_at_terminal(repo, KEY, "--reason", "The launch offer", "--share").returncode == 0
    repo.git("fetch", "-q")
    repo.git("switch", "-q", "discount")
    repo.commit({"notes.txt": None}, "Accept the stacked discount")
    host.propose(repo, 7)
    own = verify("--pr", 7)
    assert (own["outcome"], own["waivers"][0]["counts"]) == ("pass", True)

    # Elsewhere a change's own waiver is shown, and counts only when it is accepted.
    panel.script("one", raises(TWICE_REWORDED))
    assert job("second job").returncode == 1
    assert "It does not count" in github.comments["issues"][0]["body"]
    assert job("third job", INPUT_ACCEPT_WAIVERS="true").returncode == 0
    (summary,) = (comment["body"] for comment in github.comments["issues"])
    assert ("## sayso: pass" in summary, "The launch offer" in summary) == (True, True)
    assert len(github.comments["pulls"]) == 1
    assert not any("The launch offer" in call["prompt"] for call in panel.calls())

    # Once merged it counts in any clone, until somebody takes it back.
    repo.git("push", "-q", "origin", "discount:main")
    fresh = host.clone("fresh")
    fresh.write({"cart.py": FLAWED_CART.replace("round(amount, 2)", "round(amount)")})
    assert "The launch offer" in sayso("show", KEY, cwd=fresh.path).stdout
    later = verify(cwd=fresh.path)
    assert (later["outcome"], statuses(later)) == ("pass", {"cart.py": "waived"})
    assert "[UNWAIVED]" in sayso("unwaive", KEY, cwd=fresh.path).stdout
    assert "The launch offer" not in fresh.read("sayso-waivers.toml")
    assert verify(cwd=fresh.path)["outcome"] == "fail"
