import re

import pytest

from support.in_process import verified
from support.panel import BROKEN, CART, CLEAN, FLAWED_CART, KEY, finding, judges, raises

TOP = "".join(f"RATE_{n} = {n}\n" for n in range(9))


@pytest.fixture
def work(repo):
    """A branch that edits two files."""
    repo.commit({"cart.py": TOP + CART, "main.py": "print(total([], 0))\n"})
    repo.git("checkout", "-qb", "work")
    repo.commit({"cart.py": TOP + FLAWED_CART, "tax.py": "TAX = 1\n"})
    return repo


def rebase(repo, files):
    repo.git("checkout", "-q", "main")
    repo.commit(files)
    repo.git("checkout", "-q", "work")
    repo.git("rebase", "-q", "main")


def shown(panel):
    return [re.findall(r"(?m)^diff --git a/(\S+)", call["prompt"]) for call in panel.calls()]


def test_a_review_holds_across_a_rebase_with_its_findings(work, panel):
    panel.reviewers(one=raises(finding(), finding(severity="Nit", path="tax.py", quote="TAX = 1")))
    before = verified(work, "--rounds", 1)
    rebase(work, {"cart.py": f"import math\n{TOP}{CART}"})
    after = verified(work, "--rounds", 1)
    assert (after["outcome"], after["reused"], len(panel.called)) == ("fail", True, 1)
    assert [f["line"] for f in after["findings"]] == [before["findings"][0]["line"] + 1, 1]
    assert after["carried_over"] == ["cart.py", "tax.py"]
    assert "Carried over" in after["notes"][0]


def test_after_an_edit_only_that_file_is_read_and_the_rest_is_named(work, panel):
    panel.reviewers(one=CLEAN)
    verified(work)
    work.commit({"tax.py": "TAX = 2\n"})
    assert verified(work)["carried_over"] == ["cart.py"]
    assert "\ncart.py\n" in panel.calls()[1]["prompt"]
    assert "cart.py" in panel.calls()[1]["files"]
    assert verified(work, "--fresh")["carried_over"] == []
    assert shown(panel)[1:] == [["tax.py"], ["cart.py", "tax.py"]]


@pytest.mark.parametrize(
    ("raised", "flags", "read"),
    [
        (finding(), (), ["cart.py", "new.py"]),
        (finding(), ("--judge",), ["new.py"]),
        (finding(path="main.py", quote="print(total"), (), ["cart.py", "new.py", "tax.py"]),
    ],
    ids=["open", "dismissed", "outside the change"],
)
def test_an_open_finding_has_its_file_read_again(work, panel, raised, flags, read):
    panel.reviewers(one=[raises(raised), CLEAN])
    panel.judge(judges())
    verified(work, "--rounds", 1, *flags)
    work.write({"new.py": "NEW = 1\n"})
    assert len(verified(work, "--rounds", 1)["findings"]) == 1
    assert shown(panel)[-1] == read


@pytest.mark.parametrize(
    ("base", "edit", "read"),
    [
        ({}, {"tax.py": None}, ["cart.py"]),
        ({"AGENTS.md": "Use cents."}, {}, ["cart.py", "tax.py"]),
        ({"cart.py": TOP + CART.replace("discount)", "discount=0)")}, {}, ["cart.py"]),
        ({}, {"tax.py": "TAX = 1"}, ["tax.py"]),
    ],
    ids=["a file leaves", "new rules", "other context", "no last line break"],
)
def test_what_ends_the_carrying(work, panel, base, edit, read):
    panel.reviewers(one=CLEAN)
    verified(work)
    rebase(work, base)
    work.write(edit)
    verified(work)
    assert shown(panel)[1:] == [read]


@pytest.mark.parametrize(("name", "read"), [("tax", ["tax.py"]), ("levy", ["tax.py", "use.py"])])
def test_a_file_is_read_again_when_a_name_that_it_uses_is_gone(work, panel, name, read):
    work.write({"tax.py": "def tax():\n    return 1\n", "use.py": "print(tax())\n"})
    panel.reviewers(one=CLEAN)
    verified(work)
    work.write({"tax.py": f"def {name}():\n    return 2\n"})
    verified(work)
    assert shown(panel)[1:] == [read]


def test_an_edit_that_moves_to_twin_lines_during_a_rebase_is_read(repo, panel):
    block, guarded = "step()\n" * 8, "step()\n" * 4 + "guard()\n" + "step()\n" * 4
    repo.commit({"run.py": f"# one\n{block}# two\n{block}"})
    repo.git("checkout", "-qb", "work")
    repo.commit({"run.py": f"# one\n{guarded}# two\n{block}"})
    panel.reviewers(one=CLEAN)
    verified(repo)
    rebase(repo, {"run.py": f"# first\n{block}# two\n{block}"})
    repo.write({"run.py": f"# first\n{block}# two\n{guarded}"})
    assert not verified(repo)["reused"]


def test_neither_a_failed_review_nor_another_lenss_is_carried(work, panel):
    panel.reviewers(one=[CLEAN, BROKEN, CLEAN], two=CLEAN)
    verified(work)
    work.write({"tax.py": "TAX = 2\n"})
    verified(work)
    work.write({"new.py": "NEW = 1\n"})
    verified(work)
    assert shown(panel)[1:] == [["tax.py"], ["cart.py", "tax.py"], ["new.py", "tax.py"]]


def test_a_carried_silence_closes_nothing_and_a_fix_in_the_base_is_read(work, panel):
    panel.reviewers(one=[raises(finding()), CLEAN, raises(finding())])
    verified(work, "--rounds", 1)
    verified(work, "--rounds", 1, "--fresh")
    rebase(
        work, {"main.py": "print(total([], 0))\n", "rates.py": "def subtotal(items):\n    ...\n"}
    )
    report = verified(work, "--rounds", 1)
    assert [(f["key"], f["status"]) for f in report["findings"]] == [(KEY, "open")]
    assert shown(panel)[2:] == [["cart.py"]]


def test_a_follow_up_holds_the_rules_and_names_the_guide(work, panel):
    rebase(work, {"AGENTS.md": "Use cents.", "CONTRIBUTING.md": "Fork it first."})
    panel.reviewers(one=CLEAN)
    verified(work)
    work.write({"new.py": "NEW = 1\n"})
    verified(work)
    first, second = (call["prompt"] for call in panel.calls())
    assert ("Fork it" in first, "Fork it" in second) == (True, False)
    assert all(text in second for text in ("Use cents.", "CONTRIBUTING.md"))


def test_a_rewrite_is_a_follow_up_and_another_branch_is_not(work, panel):
    rebase(work, {"CONTRIBUTING.md": "Fork it first."})
    panel.reviewers(one=CLEAN)
    verified(work)
    work.commit({"cart.py": f"{TOP}{CART}NEW = 1\n", "tax.py": "TAX = 2\n"})
    verified(work)
    work.git("checkout", "-qb", "other", "main")
    work.commit({"cart.py": f"{TOP}{CART}OTHER = 1\n", "tax.py": "TAX = 3\n"})
    verified(work)
    assert ["Fork it" in call["prompt"] for call in panel.calls()] == [True, False, True]


@pytest.mark.parametrize(("focus", "calls"), [("correctness", 1), ("convention", 2)])
def test_an_edit_to_the_bases_guide_is_read_only_for_conventions(work, panel, focus, calls):
    rebase(work, {"CONTRIBUTING.md": "Fork it first."})
    panel.set(lenses=[panel.lens("one", CLEAN) | {"focus": focus}])
    verified(work)
    rebase(work, {"CONTRIBUTING.md": "Sign it first."})
    verified(work)
    assert len(panel.calls()) == calls


@pytest.mark.parametrize(
    ("reply", "old_hunk"),
    [
        (CLEAN, "@@ -10,3 +10,3 @@ R9 = 9\n R10 = 10\n-R11 = 11\n+R11 = -1\n R12 = 12\n@@"),
        (raises(finding(path="rates.py", line=11, quote="R11 = -1")), "@@ -6,11 +6,11 @@"),
    ],
    ids=["clean", "with an open finding"],
)
def test_a_follow_up_shows_less_around_a_hunk_that_was_reviewed(repo, panel, reply, old_hunk):
    rates = "".join(f"R{n} = {n}\n" for n in range(1, 50))
    repo.commit({"rates.py": rates})
    panel.reviewers(one=reply)
    for edit in ("= 11", "= 31"):
        rates = rates.replace(edit, "= -1")
        repo.write({"rates.py": rates})
        verified(repo, "--rounds", 1)
    first, second = (call["prompt"] for call in panel.calls())
    assert "@@ -6,11 +6,11 @@" in first
    assert old_hunk in second
    assert "@@ -26,11 +26,11 @@" in second


def test_a_proof_is_never_carried_over(work, panel):
    panel.reviewers(one=CLEAN)
    panel.set("proof", checks=[{"name": "ok", "cmd": ["true"]}])
    verified(work, "--prove")
    rebase(work, {"other.py": "OTHER = 1\n"})
    report = verified(work, "--prove")
    assert (report["reused"], report["proof"]["checks"][0]["run"]["reused"]) == (True, False)
