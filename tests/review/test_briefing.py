from hypothesis import given
from hypothesis import strategies as st

from sayso.change import Change
from sayso.change.masked import MaskedChange
from sayso.review.conventions import MAX_CHARACTERS, Conventions
from sayso.review.parts import portion
from sayso.review.related import related_groups
from support.in_process import verified
from support.panel import CLEAN
from support.shops import change_of


def test_the_commits_give_the_goal_unless_one_is_stated(shop, panel):
    panel.reviewers(one=CLEAN)
    shop.git("checkout", "-qb", "work")
    shop.commit(message="Add discounts\n\nThey apply once.\n\nSigned-off-by: test <t@example.com>")
    shop.commit(message="Round the total")
    verified(shop)
    verified(shop, "--goal", "Coupons")
    from_commits, stated = (call["prompt"] for call in panel.calls())
    assert ">\nAdd discounts\nThey apply once.\n\nRound the total\n</data" in from_commits
    assert ("Coupons" in stated, "Add discounts" in stated) == (True, False)


def test_rules_are_uncut_and_only_those_for_the_paths():
    long = "A rule.\n" * 8_000
    rules = Conventions({"AGENTS.md": long, "api/AGENTS.md": "Be RESTful.", "ui/CLAUDE.md": "CSS"})
    assert rules.about(["api/v1/cart.py"]).endswith(f"{long}\n\n==> api/AGENTS.md <==\nBe RESTful.")
    assert "CSS" not in rules.about(["api/v1/cart.py"])


def test_past_the_limit_the_sections_on_the_paths_are_kept():
    filler = "".join(f"## Topic {n}\n{'A rule. ' * 100}\n" for n in range(400))
    told = Conventions({"AGENTS.md": f"{filler}## In `api/`\n{'Use cents. ' * 99}"})
    text = told.about(["api/cart.py"])
    assert all(part in text for part in ("Topic 0", "Use cents.", "left out here"))
    assert len(text) < MAX_CHARACTERS + 100
    assert "Use cents." not in told.about(["ui/cart.py"])


def test_a_file_shares_its_part_with_its_test_and_what_it_imports(repo):
    body = "VALUE = 1\n" * 30
    names = (
        "a/cart.py",
        "b/mail.py",
        "c/rates.py",
        "d/page.ts",
        "t/page.test.ts",
        "t/test_cart.py",
    )
    files = {**dict.fromkeys(names, body), "a/cart.py": f"from c.rates import VALUE\n{body}"}
    parts = portion(MaskedChange(change_of(repo, files)), 1_500).parts
    assert [part.paths for part in parts] == [
        ("a/cart.py", "c/rates.py", "t/test_cart.py"),
        ("b/mail.py", "d/page.ts", "t/page.test.ts"),
    ]


@given(
    st.dictionaries(st.from_regex(r"[ab]/(test_)?[xyz]\.py", fullmatch=True), st.integers(1, 15))
)
def test_groups_hold_each_file_once_and_fit(sizes):
    texts = dict.fromkeys(sizes, "import x\n")
    change = Change(git=None, scope=None, base=None, tree="", files=(), new_texts=texts)
    groups = related_groups(change, sizes, 10)
    assert sorted(path for group in groups for path in group) == sorted(sizes)
    assert all(len(group) == 1 or sum(map(sizes.get, group)) <= 10 for group in groups)
