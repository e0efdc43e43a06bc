"""A verification that has some of everything, with the same text planted wherever text can go."""

import json
import shlex

from sayso.change import Git
from sayso.store.ledger import Ledger
from sayso.verify import disputes
from sayso.verify.subjects import recorded_subject
from support.panel import BROKEN, CLEAN, FLAW, FLAWED_CART, KEY, finding, raises


def run_with_claims(folder, text=""):
    """A file with one true claim and one false."""
    steps = [
        {"tool": "Bash", "input": {"command": "ruff check ."}, "output": "All checks passed!"},
        {
            "tool": "Bash",
            "input": {"command": shlex.join(["pytest", "-q", f"--junit-prefix={text}"])},
            "output": "FAILED test_cart.py::test_total\n1 failed, 2 passed in 0.10s",
            "exit_code": 1,
        },
    ]
    output = f"Lint passes.\n\nAll 3 tests pass {text}"
    file = folder / "run.json"
    file.write_text(json.dumps({"steps": steps, "output": output}))
    return file


def plant(repo, panel, text, name):
    """Two lenses agree on `text` in the file `name`, one finds nothing, and one fails."""
    repo.write({name: FLAWED_CART.replace(FLAW, f"{FLAW}  # {text}")})
    planted = finding(path=name, title=f"Title {text}", detail=f"Detail\n{text}", suggestion=text)
    panel.reviewers(
        one=raises(planted),
        two=raises(planted),
        three=CLEAN,
        four={**BROKEN, "text": f"Error {text}"},
    )


def waive(repo, reason):
    git = Git.discover(repo.path)
    with Ledger.open(git.common_dir) as ledger:
        disputes.waive(recorded_subject(git, ledger, KEY, None), ledger, reason, "test")
