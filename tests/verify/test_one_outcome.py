"""Ordinary ways to a false pass, each closed; and the honest way out of each."""

import json

import pytest

from support.panel import BROKEN, CART, CLEAN, FIXED_CART, FLAWED_CART, KEY, finding, raises
from support.repos import Repo
from support.secrets import github_token

GRAVE = finding(severity="P1")
NO_SECOND_DISCOUNT = {"name": "tests", "cmd": ["sh", "-c", "! grep -q ') \\* (1' cart.py"]}


@pytest.fixture
def raised(shop, panel, verify):
    """A lens has raised a P1, and misses it from now on."""
    panel.reviewers(one=[raises(GRAVE), CLEAN])
    panel.set(rounds=1)
    assert verify()["outcome"] == "fail"
    return shop


@pytest.fixture
def proven(shop, panel, verify):
    panel.set("proof", checks=[NO_SECOND_DISCOUNT], retries=0)
    assert verify("--prove")["outcome"] == "fail"
    return shop


@pytest.fixture
def branch(repo):
    repo.commit({"cart.py": CART})
    repo.git("checkout", "-qb", "work")
    return repo


@pytest.fixture
def push(repo, sayso):
    def push():
        update = f"x {repo.git('rev-parse', 'HEAD')} refs/heads/work {first}\n"
        return sayso("pre-push", "--strict", stdin=update)

    first = repo.git("rev-list", "--max-parents=0", "HEAD")
    return push


def statuses(report):
    return [(each["key"], each["status"]) for each in report["findings"]]


def test_an_unrelated_edit_fixes_nothing_and_the_way_out_is_told(raised, verify, sayso):
    raised.write({"NOTES.md": "hi\n", "rates.py": "HALF = True\n"})
    (still_open,) = verify()["findings"]
    assert (still_open["status"], "sayso waive" in still_open["note"]) == ("open", True)
    assert "No edit since it was raised bears on it" in sayso("status").stdout


def test_undoing_a_fix_in_another_file_reopens_the_finding(raised, verify):
    raised.write({"rates.py": "def subtotal(items):\n    return 0\n"})
    assert statuses(verify()) == [(KEY, "fixed")]
    raised.write({"rates.py": None, "NOTES.md": "hi\n"})
    assert statuses(verify()) == [(KEY, "open")]


def test_a_finding_follows_its_function_into_another_file(raised, verify):
    kept, moved = FLAWED_CART.split("\n\n\n")
    raised.write({"cart.py": kept + "\n", "totals.py": f"from cart import subtotal\n\n{moved}"})
    (followed,) = (each for each in verify()["findings"] if each["key"] == KEY)
    assert (followed["path"], followed["status"]) == ("totals.py", "open")


def test_committing_on_the_default_branch_closes_nothing(raised, verify, sayso):
    raised.commit()
    assert (statuses(verify()), sayso("status").returncode) == ([(KEY, "open")], 1)
    raised.write({"cart.py": FIXED_CART})
    assert (statuses(verify()), sayso("status").returncode) == ([(KEY, "fixed")], 0)
    raised.commit()
    assert verify()["outcome"] == "nothing-to-verify"


def test_a_finding_that_does_not_fail_holds_no_base(shop, panel, verify):
    panel.reviewers(one=raises(GRAVE), two=CLEAN)
    panel.set(fail_on="agreed")
    assert verify("--panel")["outcome"] == "pass"
    shop.commit({"NOTES.md": "hi\n"})
    assert verify()["outcome"] == "nothing-to-verify"


def test_committing_closes_no_built_in_finding(shop, verify):
    shop.write({"key.py": f"KEY = '{github_token()}'\n"})
    verify()
    shop.commit()
    assert [each["rule"] for each in verify()["findings"]] == ["secret"]
    shop.commit({"key.py": None})
    assert [each["rule"] for each in verify()["findings"]] == ["secret-in-history"]


def test_a_failed_check_stays_open_until_it_is_run_again_and_passes(proven, verify, sayso, push):
    assert verify()["outcome"] == "fail"
    proven.commit({"cart.py": FIXED_CART})
    assert "--prove" in sayso("status").stdout.split("\n")[0]
    assert "--prove" in verify()["findings"][0]["note"]
    assert (push().returncode, "--prove`" in push().stdout) == (1, True)
    assert [each["status"] for each in verify("--prove")["findings"]] == ["fixed"]
    assert (sayso("status").returncode, push().returncode) == (0, 0)


def test_a_new_branch_does_not_leave_a_committed_failure_behind(proven, verify, sayso):
    proven.commit()
    proven.git("checkout", "-qb", "work")
    proven.write({"NOTES.md": "hi\n"})
    assert (verify()["outcome"], sayso("status").returncode) == ("fail", 1)


def test_a_failure_follows_a_rebase_without_moving_the_base(proven, verify, sayso):
    proven.git("checkout", "-qb", "work")
    proven.commit()
    proven.git("checkout", "-q", "main")
    newer = proven.commit({"other.py": "OTHER = 1\n"})
    proven.git("rebase", "-q", "main", "work")
    report = verify()
    assert (report["outcome"], report["base"], sayso("status").returncode) == ("fail", newer, 1)


def test_a_base_that_holds_the_breakage_does_not_excuse_it(proven, verify):
    proven.git("checkout", "-qb", "work")
    proven.commit()
    proven.write({"cart.py": FLAWED_CART + "LIMIT = 3\n"})
    assert verify("--uncommitted", "--prove")["outcome"] == "pass"
    assert verify()["outcome"] == "fail"


def test_only_its_reproducer_closes_a_reproduced_finding(shop, panel, verify, use_tools):
    use_tools("bwrap")
    check = "grep -q ') \\* (1' cart.py && echo twice >&2 && exit 1; exit 0"
    reproducer = {"cmd": ["sh", "r.sh"], "files": {"r.sh": check}, "expect": "twice"}
    panel.reviewers(one=[raises(finding(reproducer=reproducer)), CLEAN])
    panel.set("proof", checks=[])
    assert verify("--prove", "--rounds", "1")["findings"][0]["reproduced"]
    shop.write({"cart.py": FIXED_CART})
    assert statuses(verify()) == [(KEY, "open")]
    assert statuses(verify("--prove", "--rounds", "0")) == [(KEY, "fixed")]


def test_the_built_in_checks_alone_do_not_complete_a_review(shop, panel, verify, sayso):
    panel.reviewers(one=[BROKEN, CLEAN])
    verify()
    assert "last review" in verify("--rounds", "0")["incomplete"][0]
    assert (verify()["outcome"], sayso("status").returncode) == ("pass", 0)


@pytest.mark.parametrize("afterwards", ["KEY = None\n", None], ids=["edited", "nothing left"])
def test_a_secret_in_a_commit_fails_until_the_commit_is_gone(
    branch, verify, sayso, push, afterwards
):
    token = github_token()
    leak = branch.commit({"key.py": f"KEY = '{token}'\n"})
    assert "Secret added: github token, in key.py:1" in push().stdout
    branch.commit({"key.py": afterwards})
    assert "Secret left in history" in push().stdout
    report = verify()
    assert (report["outcome"], leak[:7] in report["findings"][0]["detail"]) == ("fail", True)
    assert token not in json.dumps(report)
    assert (sayso("status").returncode, push().returncode) == (1, 1)
    branch.git("reset", "-q", "--soft", "main")
    branch.commit()
    assert sayso("status").returncode == 0


def test_a_pass_of_the_same_tree_does_not_cover_later_commits(branch, verify, push):
    branch.commit({"tax.py": "RATE = 1\n"})
    assert (verify()["outcome"], push().returncode) == ("pass", 0)
    branch.commit({"key.py": f"KEY = '{github_token()}'\n"})
    branch.commit({"key.py": None})
    assert push().returncode == 1


def test_what_is_published_or_excluded_is_not_searched(repo, verify):
    repo.commit({"sayso.toml": 'verify.exclude = ["samples/"]\n'})
    repo.git("checkout", "-qb", "work")
    repo.commit({"key.py": f"KEY = '{github_token(1)}'\n"})
    repo.git("update-ref", "refs/remotes/origin/work", repo.commit({"key.py": "KEY = None\n"}))
    repo.commit({"samples/key.py": f"KEY = '{github_token(2)}'\n"})
    repo.commit({"samples/key.py": None})
    assert verify()["outcome"] == "pass"


@pytest.mark.parametrize("how", [["--depth", "1"], ["--single-branch"]], ids=" ".join)
def test_a_clone_of_one_branch_has_no_known_base(branch, sayso, tmp_path, how):
    branch.commit({"cart.py": FLAWED_CART})
    branch.git("checkout", "-q", "main")
    for name in ("work", "main"):
        branch.git("clone", "-q", *how, "-b", name, branch.path.as_uri(), str(tmp_path / name))
    for command in ("verify", "status"):
        ran = sayso(command, cwd=tmp_path / "work")
        assert (ran.returncode, "--base REF" in ran.stderr) == (2, True)
    assert sayso("verify", "--uncommitted", cwd=tmp_path / "work").returncode == 0
    assert sayso("verify", cwd=tmp_path / "main").returncode == 0


def test_a_changes_own_exclude_hides_no_built_in_finding(branch, verify):
    branch.commit({"key.py": f"KEY = '{github_token()}'\n", "sayso.toml": 'verify.exclude = ["*"]'})
    assert [each["rule"] for each in verify()["findings"]] == ["secret"]


def test_each_output_names_what_the_change_loosened(branch, sayso, push):
    branch.commit({"cart.py": FLAWED_CART, "sayso.toml": "verify.rounds = 0\n"})
    assert "verify.rounds" in sayso("status").stdout
    for kind in ("text", "json", "markdown", "sarif", "html"):
        assert "verify.rounds" in sayso("verify", "--format", kind).stdout
    for ran in (sayso("status"), sayso("plan"), push(), sayso("verify", "--base-settings")):
        assert (ran.returncode, "verify.rounds" in ran.stdout) == (0, True)


def test_a_change_cannot_mute_the_signal_that_refutes_its_claim(branch, verify, tmp_path):
    red = {"tool": "Bash", "input": "pytest -q", "output": "3 failed, 9 passed in 0.4s"}
    run = {"steps": [{**red, "exit_code": 1}], "output": "All 12 tests pass."}
    (tmp_path / "run.json").write_text(json.dumps(run))
    branch.write({"sayso.toml": "[gates.accuracy.signals]\ncheck-failed = false\n"})
    report = verify("--run", tmp_path / "run.json")
    assert (report["outcome"], "check-failed in sayso.toml" in report["notes"][0]) == ("fail", True)


def test_a_new_file_in_a_submodule_is_not_nothing(repo, verify, sayso, tmp_path):
    library = Repo.create(tmp_path / "library")
    library.commit({"lib.py": "a = 1\n"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.path), "lib")
    repo.commit()
    repo.write({"cart.py": CART})
    assert verify()["outcome"] == "pass"
    repo.write({"lib/new.py": "b = 2\n"})
    assert (sayso("status").returncode, verify()["outcome"]) == (3, "incomplete")
    repo.write({"cart.py": None})
    assert verify()["outcome"] == "incomplete"


def test_a_file_that_is_edited_during_the_review_is_named(shop, panel, verify):
    panel.reviewers(one={**CLEAN, "write": {str(shop.path / "cart.py"): FIXED_CART}})
    assert verify()["notes"][0].startswith("cart.py changed while this ran")
    assert verify()["notes"] == []


@pytest.mark.parametrize("flags", [[], ["--prove"]])
def test_a_fix_says_when_no_test_was_run(shop, panel, verify, flags):
    panel.reviewers(one=[raises(finding()), CLEAN])
    panel.fixer({"write": {"cart.py": FIXED_CART}})
    panel.set("proof", checks=[NO_SECOND_DISCOUNT])
    report = verify("--fix", *flags)
    said = any("No test was run" in note for note in report["notes"])
    assert (report["outcome"], said) == ("pass", not flags)


def test_a_rebase_does_not_turn_the_branchs_own_finding_into_a_hint(branch, panel, verify):
    branch.commit({"cart.py": FLAWED_CART})
    panel.reviewers(one=raises(finding()), two=raises(finding()))
    verify("--panel")
    branch.git("checkout", "-q", "main")
    branch.commit({"README.md": "# Shop\n"})
    branch.git("rebase", "-q", "main", "work")
    assert [each["recurrence"] for each in verify("--panel", "--fresh")["findings"]] == [False]
    assert ["applied twice" in call["prompt"] for call in panel.calls()] == [False] * 4
