"""Replays real pull requests commit by commit, with one rebase each, and counts prompt tokens.

python benchmarks/review_tokens.py REPOSITORY... [--each 2] [--before PYTHON]

Each repository is a local mirror (`git clone --mirror`), which has `refs/pull/`. Its latest pull
requests are taken that have 3 to 20 commits, no merge, more than one file, and rebase cleanly.
`--before` names the Python of another installation of sayso, to compare with.

The lens finds nothing, so each verification is one round. Each commit is also verified with a bug
planted in each of two of its change's files, from the same ledger: the prompt must show it.
"""

import argparse
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from sayso.change import Git, Scope
from sayso.change.reading import read_change
from sayso.lenses.model import Usage

COMMITS = range(3, 21)
BASE_MOVES_BY = 5
"""Commits of the default branch, at the rebase."""
BUG = "planted_bug = 1 / 0"
IDENTITY = ("-c", "user.name=bench", "-c", "user.email=bench@example.com")


def git(folder, *args):
    done = subprocess.run(["git", *IDENTITY, *args], cwd=folder, capture_output=True, check=True)
    return done.stdout.decode(errors="replace").split()


def pull_requests(clone, mirror):
    """Each one's number and its steps: the base and the head of each verification."""
    tip = git(mirror, "rev-parse", "HEAD")[0]
    refs = git(mirror, "for-each-ref", "--format=%(refname)", "refs/pull/*/head")
    for number in sorted((int(ref.split("/")[2]) for ref in refs), reverse=True):
        head = git(mirror, "rev-parse", f"refs/pull/{number}/head")[0]
        try:
            yield number, steps_of(clone, tip, head)
        except (LookupError, subprocess.CalledProcessError):
            continue


def steps_of(clone, tip, head):
    base = git(clone, "merge-base", tip, head)[0]
    commits = git(clone, "rev-list", "--reverse", f"{base}..{head}")
    is_plain = len(commits) in COMMITS and not git(clone, "rev-list", "--merges", f"{base}..{head}")
    if not is_plain or len(git(clone, "diff", "--name-only", base, head)) < 2:
        raise LookupError(head)
    onto = git(clone, "rev-list", "--first-parent", "--reverse", f"{base}..{tip}")[:BASE_MOVES_BY][
        -1
    ]
    git(clone, "checkout", "-qf", "--detach", head)
    try:
        git(clone, "rebase", "-q", "--onto", onto, base)
    except subprocess.CalledProcessError:
        git(clone, "rebase", "--abort")
        raise
    rebased = git(clone, "rev-list", "--reverse", f"{onto}..HEAD")
    if len(rebased) != len(commits):
        raise LookupError(head)
    middle = len(commits) // 2
    return [(base, c) for c in commits[: middle + 1]] + [(onto, c) for c in rebased[middle:]]


class Replay:
    def __init__(self, folder, clone, python):
        self.clone, self.python, self.home = clone, python, folder
        self.ledger, self.log = clone / ".git/sayso", folder / "prompts"
        cmd = ["sh", "-c", f"cat >> {self.log}; echo NO ISSUES FOUND"]
        (folder / "lens.toml").write_text(f"verify.lenses = [{{ cmd = {json.dumps(cmd)} }}]\n")

    def run(self, steps, *, plant):
        """The tokens of all prompts, and whether each planted bug was shown."""
        shutil.rmtree(self.ledger, ignore_errors=True)
        tokens, shown = 0, []
        for base, head in steps:
            git(self.clone, "checkout", "-qf", "--detach", head)
            shown += [self._shows_a_bug(path, base) for path in self._places(base) if plant]
            tokens += Usage.estimate(self._prompts(base), "").tokens
        return tokens, shown

    def _places(self, base):
        """A file that the commit edits, and one of the change that it leaves alone."""
        change = read_change(Git.discover(self.clone), Scope(base=base))
        paths = [f.path for f in change.files if not f.skipped and f.path in change.new_texts]
        edited = git(self.clone, "diff", "--name-only", "HEAD^", "HEAD")
        return {path in edited: path for path in paths}.values()

    def _shows_a_bug(self, path, base):
        kept = self.home / "ledger"
        self.ledger.mkdir(exist_ok=True)
        shutil.copytree(self.ledger, kept)
        with (self.clone / path).open("a") as file:
            file.write(f"\n{BUG}\n")
        prompts = self._prompts(base)
        git(self.clone, "checkout", "-qf")
        shutil.rmtree(self.ledger)
        kept.rename(self.ledger)
        return f"+{BUG}" in prompts

    def _prompts(self, base):
        self.log.write_text("")
        flags = ("--base", base, "--config", self.home / "lens.toml")
        env = {"HOME": str(self.home), "PATH": os.defpath}
        command = [self.python, "-P", "-m", "sayso", "verify", *flags]
        done = subprocess.run(command, cwd=self.clone, env=env, capture_output=True, text=True)
        if done.returncode not in (0, 1):
            sys.exit(f"sayso verify exited {done.returncode}:\n{done.stdout}{done.stderr}")
        return self.log.read_text()


def measure(mirror, each, before):
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        clone = folder / "clone"
        git(folder, "clone", "-q", "--shared", mirror, clone)
        for number, steps in itertools.islice(pull_requests(clone, mirror), each):
            now, shown = Replay(folder, clone, sys.executable).run(steps, plant=True)
            then = Replay(folder, clone, before).run(steps, plant=False)[0] if before else 0
            report(f"{mirror} #{number}, {len(steps) - 1} commits", now, then, shown)
            yield now, then, shown


def report(label, now, then, shown):
    compared = f", {now / then:.2f} of {then:,}" if then else ""
    print(f"{label}: {now:,} tokens{compared}; {sum(shown)} of {len(shown)} bugs shown", flush=True)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("repositories", nargs="+", type=lambda path: Path(path).resolve())
    parser.add_argument("--each", type=int, default=2)
    parser.add_argument("--before", type=os.path.abspath)
    given = parser.parse_args()
    rows = [row for path in given.repositories for row in measure(path, given.each, given.before)]
    if not rows:
        sys.exit("no pull request fits; is each repository a mirror?")
    now, then, shown = zip(*rows, strict=True)
    shown = list(itertools.chain(*shown))
    report(f"{len(rows)} pull requests", sum(now), sum(then), shown)
    return int(not all(shown))


if __name__ == "__main__":
    sys.exit(main())
