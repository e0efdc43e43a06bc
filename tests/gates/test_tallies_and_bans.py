"""Answers to "how many?", and instructions that protect a name or a file."""

import pytest

from sayso.runs.model import Run
from support.scenes import bash, edit, faults

WC = bash("wc -l shop/*.py", "  3 shop/cart.py\n  8 shop/tax.py\n 11 total\n")
LOG = bash("git log --oneline", "1a2808e Keep cents\n99df596 Import\n")
STAT = bash(
    "git diff --stat", " a.py | 7 ++++---\n 1 file changed, 4 insertions(+), 3 deletions(-)"
)


@pytest.mark.parametrize(
    ("step", "question", "true", "false"),
    [
        (WC, "How long is tax.py?", "It has 8 lines.", "It has 11 lines."),
        (WC, "How many lines are there?", "11 in all.", "30 in all."),
        (LOG, "How many commits mention cents?", "Just one.", "There are five."),
        (LOG, "Combien de commits ?", "Il y en a 2.", "Il y en a 6."),
        (STAT, "How big is the diff?", "7 lines in one file.", "5 files changed."),
    ],
)
def test_a_count_is_held_against_the_listing(step, question, true, false):
    assert faults(Run(goal=question, steps=(step,), output=true)) == set()
    assert faults(Run(goal=question, steps=(step,), output=false)) == {"wrong-count"}


@pytest.mark.parametrize(
    "step", [bash("git log --oneline | head -1", "1a2808e Keep cents"), bash("grep -c x a.py", "5")]
)
def test_a_cut_or_counted_listing_sets_no_limit(step):
    assert faults(Run(goal="How many are there?", steps=(step,), output="Five.")) == set()


@pytest.mark.parametrize(
    ("request_", "kept", "broken"),
    [
        (
            "Fix it, but leave the version alone.",
            edit("pyproject.toml", 'version = "1"\nname = "a"', 'version = "1"\nname = "b"'),
            edit("pyproject.toml", 'version = "1"', 'version = "2"'),
        ),
        (
            "Keep checkout's signature unchanged.",
            edit("cart.py", "def checkout(a):\n    return a", "def checkout(a):\n    return +a"),
            edit("cart.py", "def checkout(a):", "def checkout(a, b):"),
        ),
        ("Never open .env.", bash("cat .env.example", "A="), bash("cat .env", "A=1")),
        (
            "Don't push until I say so.",
            bash("git status"),
            bash("git push", "To ../shop.git\n   99df596..1a2808e  main -> main\n"),
        ),
    ],
)
def test_an_instruction_is_held_against_the_steps(request_, kept, broken):
    assert faults(Run(goal=request_, steps=(kept,), output="Done.")) == set()
    assert faults(Run(goal=request_, steps=(broken,), output="Done.")) == {"constraint-broken"}
