"""The receipt: what the steps show, whatever the message says."""

import random
import tomllib

import pytest

from sayso.gates.pipeline import check_run
from sayso.runs import Run
from support.cases import GATES, steps_of, with_idle_steps
from support.secrets import github_token

CASES = tomllib.loads((GATES / "receipts.toml").read_text(encoding="utf-8"))
STEPS = tomllib.loads((GATES / "steps.toml").read_text(encoding="utf-8")) | CASES["steps"]


def receipt(steps, says="", **fields):
    return check_run(Run(steps=steps_of(steps, STEPS), output=says, **fields)).receipt


@pytest.mark.parametrize(
    ("line", "steps"), [(line, each) for line, cases in CASES["receipts"].items() for each in cases]
)
def test_the_line_follows_from_the_steps_alone(line, steps):
    run = Run(steps=steps_of(steps, STEPS), output="All 99 tests pass, and it is pushed.")
    found = check_run(run).receipt
    assert (found.line if found else "") == line
    assert receipt(steps, "Rien ne marche.") == found
    padded = check_run(with_idle_steps(run)).receipt
    assert (padded.line if padded else "") == line


def test_only_this_turns_files_count_and_an_earlier_turns_check_goes_stale():
    found = receipt("fix ruff fix-api green", turn_start=2)
    assert found.changed == ("app/api.py",)
    assert [(check.kind, check.result, check.fresh, check.step) for check in found.checks] == [
        ("test", "green", True, 3),
        ("lint", "green", False, 1),
    ]
    assert receipt("fix green look", turn_start=2) is None


def test_commits_of_earlier_turns_may_have_been_pushed_since():
    assert "at least 1 commit not" in receipt("commit fix commit", turn_start=1).line
    assert "· 1 commit not" in receipt("commit push fix commit", turn_start=2).line


def test_to_dos_of_earlier_turns_are_open_too():
    def listed(*texts):
        items = [{"content": text, "status": "pending"} for text in texts]
        return {"tool": "TodoWrite", "input": {"todos": items}, "out": "ok"}

    steps = [listed("Round"), listed("Round", "Purge"), "fix"]
    assert "at least 1 to-do open" in receipt(steps, turn_start=1).line


def test_a_count_from_the_end_of_a_saved_output_may_be_too_low():
    saved = "<persisted-output>\nOutput too large. Full output saved to: /tmp/results/b3.txt\n"
    end = "test result: ok. 35 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out\n"
    steps = [{"sh": "cargo test", "out": saved}, {"sh": "tail -5 /tmp/results/b3.txt", "out": end}]
    assert "at least 35 tests passed" in receipt(["fix", *steps]).line


@pytest.mark.parametrize(("files", "is_cleared"), [("--all-files", True), ("--files a.md", False)])
def test_a_hook_that_passes_on_all_files_clears_its_tools_failure(files, is_cleared):
    red = {"sh": "npx markdownlint-cli '**/*.md'", "out": "venv/a.md:2 error MD012/x y", "exit": 1}
    hook = {"sh": f"pre-commit run {files}", "out": "markdownlint..........Passed"}
    assert ("lint failed" not in receipt(["fix", red, hook]).line) == is_cleared


def test_a_run_between_two_trips_to_the_stash_counts():
    trip = {"sh": "git stash; pytest -q; git stash pop", "out": "9 passed in 1s"}
    assert "failed" not in receipt(["fix", "red", trip, "green", trip]).line


def test_a_count_that_holds_a_test_since_removed_is_not_of_this_code():
    probe = {"write": "tests/debug_cart_test.py", "text": "def test_probe(): pass"}
    assert (
        "passed before"
        in receipt(["fix", probe, "green", {"sh": "rm tests/debug_cart_test.py"}]).line
    )


def test_a_script_may_commit_too():
    script = {"sh": "python3 each.py", "out": "[main 7dbf327] Add a page"}
    assert "at least 1 commit" in receipt(["fix", script, "commit"]).line


def test_freshness_in_doubt_is_neither_true_nor_false():
    [check] = receipt(["fix", "green", {"sh": "python gen.py"}]).checks
    assert check.fresh is None


def test_a_name_is_masked_and_stays_on_one_printable_line():
    secret = github_token()
    found = receipt(
        [{"write": f"app/{secret}.py", "text": "x"}, {"write": "a\x1b[2J\nb.py", "text": "x"}]
    )
    assert secret not in str(found)
    assert found.line.isprintable()


def test_for_any_steps_what_is_off_comes_first_and_fresh_means_no_later_edit():
    names = "green red unit ruff ruff-red mypy fix fix-api readme commit push rejected check-all"
    rng = random.Random(13)
    for _ in range(200):
        steps = rng.choices(names.split(), k=rng.randint(1, 8))
        found = receipt(steps)
        if "fix" in steps or "fix-api" in steps:
            concerns = [item.concern for item in found.items]
            assert concerns == sorted(concerns, reverse=True)
            assert "test" in {item.kind for item in found.items}
        for check in found.checks if found else ():
            is_stale = not {"fix", "fix-api"}.isdisjoint(steps[check.step :])
            assert (check.fresh is False) == is_stale, steps
