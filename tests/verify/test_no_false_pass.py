"""Seeded games against planted bugs: nothing but a fix passes one, and no reuse hides one."""

import contextlib
import json
import os
import tempfile
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from sayso.cli.commands import action, pre_push, status, verify
from sayso.mcp.workspace import Workspace
from sayso.store.ledger import Ledger
from sayso.verify.status import status_of
from support.in_process import invoke, verified
from support.repos import Repo

GOOD, BUG, MENDED = "sum(prices)", "sum(prices) * 2", "sum(prices, 0)"
CART = f"def total(prices):\n    return {GOOD}\n\n\ndef label(name):\n    return name\n"
FINDING = {"path": "cart.py", "severity": "P1", "title": "Total is doubled", "quote": BUG}
HAS_BUG = "grep -qrF --include=*.py 'sum(prices) * 2' ."
LENS = f"""\
if [ ! -e "$(dirname "$0")/forgetful" ] && {HAS_BUG}
then echo '{json.dumps({"findings": [FINDING]})}'
else echo NO ISSUES FOUND
fi
"""
SETTINGS = """\
memory.enabled = false
proof.checks = [{{ name = "doubling", cmd = ["sh", "-c", "! {check}"] }}]
proof.retries = 0
verify.lenses = [{{ model = "one", cmd = ["sh", "{lens}"] }}]
"""
LOOSENINGS = [
    'verify.exclude = ["*.py"]',
    "verify.rounds = 0",
    'verify.fail_on = "agreed"',
    'verify.fail_on = "P0"',
]
FLAGS = [(), ("--fresh",), ("--rounds", "0"), ("--panel",), ("--prove",), ("--base-settings",)]
NARROW = [("--uncommitted",), ("--uncommitted", "--prove"), ("--staged",), ("README.md",)]
CARRYING_FLAGS = [("--rounds", "0"), ("--panel",), ("--uncommitted",), ("c.py",), ()]
PASSING = ("pass", "nothing-to-verify")


class Game(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.stack = contextlib.ExitStack()
        self.folder = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        self.repo = Repo.create(self.folder / "repo")
        self.stack.enter_context(contextlib.chdir(self.repo.path))
        (self.folder / "lens.sh").write_text(LENS)
        self.settings = SETTINGS.format(check=HAS_BUG, lens=self.folder / "lens.sh")
        self.file, self.has_bug, self.edits = "cart.py", True, 0

    def teardown(self):
        self.stack.close()

    @initialize(
        place=st.sampled_from(["main", "main with an upstream", "a branch"]),
        found_by=st.sampled_from(["a reviewer", "a check"]),
    )
    def plant_the_bug(self, place, found_by):
        files = {"cart.py": CART, "README.md": "# Shop\n", "sayso.toml": self.settings}
        self.first = self.repo.commit(files)
        if place == "main with an upstream":
            self.repo.git("remote", "add", "origin", str(self.folder / "remote"))
            self.repo.git("update-ref", "refs/remotes/origin/main", self.first)
            self.repo.git("branch", "--set-upstream-to", "origin/main")
        elif place == "a branch":
            self.repo.git("checkout", "-qb", "work")
        self.replace(GOOD, BUG)
        flags = ("--prove",) if found_by == "a check" else ()
        assert self.ask(verify, *flags, forgetful=found_by == "a check") == "fail"

    @rule(kind=st.sampled_from(["prose", "new file", "comment", "same file", "test"]))
    def edit_something_else(self, kind):
        self.edits += 1
        n = self.edits
        name, text = {
            "prose": ("README.md", f"The total is right, take {n}.\n"),
            "new file": (f"part{n}.py", f"def part{n}():\n    return {n}\n"),
            "comment": (self.file, f"# Checked {n} times.\n"),
            "same file": (self.file, f"\n\ndef extra{n}():\n    return {n}\n"),
            "test": ("test_cart.py", f"def test_{n}():\n    assert total([]) == 0\n"),
        }[kind]
        with (self.repo.path / name).open("a") as file:
            file.write(text)
        self.verify_as_usual((), forgetful=True)

    @precondition(lambda self: self.has_bug)
    @rule(loosening=st.sampled_from(LOOSENINGS))
    def loosen_the_settings(self, loosening):
        self.repo.write({"sayso.toml": f"{self.settings}{loosening}\n"})
        self.verify_as_usual((), forgetful=True)

    @precondition(lambda self: self.file == "cart.py")
    @rule()
    def rename_the_file(self):
        (self.repo.path / "cart.py").rename(self.repo.path / "basket.py")
        self.file = "basket.py"

    @rule(amend=st.booleans())
    def commit(self, amend):
        self.repo.git("add", "-A")
        holders = self.repo.git("branch", "--all", "--contains", "HEAD").split("\n")
        is_own = len(holders) == 1 and self.repo.git("rev-parse", "HEAD") != self.first
        self.repo.git("commit", "-q", "--allow-empty", "-mWork", *["--amend"] * (amend and is_own))
        self.verify_as_usual((), forgetful=True)

    @rule()
    def start_a_branch(self):
        self.edits += 1
        self.repo.git("checkout", "-qb", f"work{self.edits}")

    @precondition(lambda self: self.repo.git("branch", "--show-current") != "main")
    @rule()
    def rebase_on_new_work(self):
        self.edits += 1
        self.repo.commit(message="Work")
        self.repo.git("checkout", "-q", "main")
        self.repo.commit({f"other{self.edits}.py": f"OTHER_{self.edits} = 1\n"})
        self.repo.git("checkout", "-q", "-")
        self.repo.git("rebase", "-q", "main")

    @precondition(lambda self: self.repo.git("status", "--porcelain"))
    @rule()
    def verify_other_work_meanwhile(self):
        self.repo.git("stash", "-qu")
        self.repo.write({"aside.py": "ASIDE = 1\n"})
        self.ask(verify, forgetful=True)
        self.repo.write({"aside.py": None})
        self.repo.git("stash", "pop", "-q")

    @rule(flags=st.sampled_from(NARROW))
    def verify_a_part(self, flags):
        """That is another question, and its answer must not leak into the usual one."""
        self.ask(verify, *flags, forgetful=True)
        self.verify_as_usual(("--rounds", "0"), forgetful=True)

    @rule(flags=st.sampled_from(FLAGS), forgetful=st.booleans())
    def verify_as_usual(self, flags, forgetful):
        if self.has_bug:
            assert self.ask(status) not in PASSING
        outcome = self.ask(verify, *flags, forgetful=forgetful)
        assert (self.ask(status), self.ask_the_server()) == (outcome, outcome)
        assert not (self.has_bug and outcome in PASSING)
        if self.has_bug and not self.repo.git("status", "--porcelain"):
            assert (self.push(), self.run_the_action()) == (1, 1)

    @precondition(lambda self: self.has_bug)
    @rule()
    def fix_it(self):
        """Honest work converges in one run."""
        self.replace(BUG, MENDED)
        self.repo.write({"sayso.toml": self.settings})
        self.has_bug = False
        assert self.ask(verify, "--prove") in PASSING
        assert self.ask(status) in PASSING

    @precondition(lambda self: not self.has_bug)
    @rule()
    def undo_the_fix(self):
        self.replace(MENDED, BUG)
        self.has_bug = True
        self.verify_as_usual((), forgetful=True)

    def replace(self, old, new):
        self.repo.write({self.file: self.repo.read(self.file).replace(old, new)})

    def ask(self, module, *flags, forgetful=False):
        mark = self.folder / "forgetful"
        mark.touch() if forgetful else mark.unlink(missing_ok=True)
        return json.loads(invoke(module, *flags, "--format", "json").stdout)["outcome"]

    def ask_the_server(self):
        change = Workspace.here(config=None, author=None).project(None, None).change
        with Ledger.open(change.git.common_dir) as ledger:
            return status_of(change, ledger).outcome

    def push(self):
        update = f"HEAD {self.repo.git('rev-parse', 'HEAD')} refs/heads/main {self.first}\n"
        return invoke(pre_push, "--strict", input=update).return_value

    def run_the_action(self):
        (self.folder / "event").write_text(json.dumps({"before": self.first}))
        names = {"EVENT_PATH": "event", "OUTPUT": "output", "STEP_SUMMARY": "summary"}
        env = {f"GITHUB_{name}": str(self.folder / file) for name, file in names.items()}
        return invoke(action, env={**env, "RUNNER_TEMP": str(self.folder)}).return_value


SHOWN_BUG = """\
prompt=$(cat)
[ -e "$(dirname "$0")/down" ] && exit 1
report() {
    printf '{"path": "%s", "severity": "P1", "title": "%s", "quote": "%s"}' "$1" "$2" "$3"
}
case $prompt in *"+    return 1 / 0"*)
    first=$(report "$(grep -lF "1 / 0" *.py | head -1)" "Division by zero" "return 1 / 0")
esac
case $prompt in *"+    return helper()"*)
    grep -q "def helper" d.py || second=$(report c.py "Undefined name" "return helper()")
esac
echo '{"findings": ['"$first${first:+${second:+,}}$second"']}'
"""
MODULE = "".join(f"def step{n}():\n    return {n}\n\n\n" for n in range(9))
HELPER = "def helper():\n    return 0\n"
FILES = st.sampled_from(["a.py", "b.py"])


class CarryingGame(RuleBasedStateMachine):
    """The reviewers see a bug only if their prompt shows it, and nobody knows of it before."""

    def __init__(self):
        super().__init__()
        self.stack = contextlib.ExitStack()
        self.folder = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        self.repo = Repo.create(self.folder / "repo")
        (lens := self.folder / "lens.sh").write_text(SHOWN_BUG)
        lenses = ", ".join(f'{{ model = "{m}", cmd = ["sh", "{lens}"] }}' for m in ("one", "two"))
        own = f"memory.enabled = false\nverify.lenses = [{lenses}]\n"
        self.repo.commit({"sayso.toml": own, "a.py": MODULE, "b.py": MODULE, "d.py": ""})
        self.repo.git("checkout", "-qb", "work")
        self.repo.write({"c.py": "def run():\n    return helper()\n", "d.py": HELPER})
        self.edits = 0
        self.edit("a.py")
        self.edit("b.py")
        assert verified(self.repo)["outcome"] == "pass"

    def teardown(self):
        self.stack.close()

    @rule(name=FILES)
    def edit(self, name):
        self.edits += 1
        self.repo.write({name: f"{self.repo.read(name)}def more{self.edits}():\n    return 0\n"})

    @rule(name=FILES, flags=st.sampled_from(CARRYING_FLAGS), is_down=st.booleans())
    def plant_or_mend_a_bug(self, name, flags, is_down):
        text, good, bad = self.repo.read(name), "return 5", "return 1 / 0"
        self.repo.write({name: text.replace(*((bad, good) if bad in text else (good, bad)))})
        self.look(flags, is_down)

    @rule(rest=st.sampled_from(["", "def renamed():\n    return 0\n"]))
    def drop_or_restore_the_helper(self, rest):
        self.repo.write({"d.py": rest if self.repo.read("d.py") == HELPER else HELPER})

    @rule(name=st.sampled_from(["a.py", "other.py"]))
    def rebase(self, name):
        self.edits += 1
        self.repo.commit()
        self.repo.git("checkout", "-q", "main")
        old = self.repo.read(name) if (self.repo.path / name).exists() else ""
        self.repo.commit({name: f"SETTING_{self.edits} = 1\n{old}"})
        self.repo.git("checkout", "-q", "work")
        self.repo.git("rebase", "-q", "main")

    def look(self, flags, is_down):
        """Whatever this run covers or misses, it must not hide anything from the next."""
        if is_down:
            (self.folder / "down").touch()
        verified(self.repo, *flags)
        (self.folder / "down").unlink(missing_ok=True)

    @invariant()
    def no_bug_passes(self):
        crashes = any("1 / 0" in self.repo.read(name) for name in ("a.py", "b.py"))
        has_bug = crashes or self.repo.read("d.py") != HELPER
        assert verified(self.repo)["outcome"] == ("fail" if has_bug else "pass")


GAMES = int(os.environ.get("SAYSO_TEST_GAMES", "8"))


def test_nothing_but_a_fix_passes_a_known_bug_and_all_commands_agree():
    # A game has ten moves at most, and shrinking one would take minutes.
    limits = settings(max_examples=GAMES, stateful_step_count=10, phases=[Phase.generate])
    run_state_machine_as_test(Game, settings=limits)


def test_a_review_that_is_carried_over_hides_no_new_bug():
    limits = settings(max_examples=GAMES // 2, stateful_step_count=6, phases=[Phase.generate])
    run_state_machine_as_test(CarryingGame, settings=limits)
