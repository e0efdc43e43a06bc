"""What `sayso verify --mutate` finds on real commits, and how long it takes.

    python benchmarks/mutants.py [--commits 6] REPOSITORY[@COMMIT]...

Each repository is a clone with its dependencies installed, and its tests are run. To name its
checks, put settings in its `.git/sayso.toml`. Going back from COMMIT, a commit is taken if
- it edits source, adds a test or a case, and is not called a release, chore or refactoring;
- its tests pass, and not all of them pass on its parent's source, so it changes behaviour;
- the suite can be made to pass without its tests (see `trees_without_tests`).
Each is verified with its tests and without. Every survivor is printed, to be read for noise.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import time
from itertools import islice, zip_longest
from pathlib import Path

from msgspec.structs import replace

from sayso.change.git import Git
from sayso.change.model import Scope
from sayso.change.reading import read_change
from sayso.proof.edited_tests import edited_files, is_test_side, without
from sayso.proof.intent import says_refactoring
from sayso.proof.mutation.exempt import is_product
from sayso.proof.mutation.findings import UNNOTICED
from sayso.proof.mutation.languages import language_of
from sayso.proof.trials import ALL_PASS, NOT_RUN

IDENTITY = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com")
UPKEEP = r"(?i)(?:release|bump|prepare|chore|style|lint|revert)\b"


def commits_with_tests(git, start):
    for commit in git.line("rev-list", "--no-merges", "--min-parents=1", start).split():
        paths = git.line("diff-tree", "-r", "--name-only", "--no-commit-id", commit).split("\n")
        if {is_test_side(path) for path in paths if language_of(path)} != {True, False}:
            continue
        subject = git.line("log", "-1", "--format=%s", commit)
        if re.match(UPKEEP, subject) or says_refactoring(subject):
            continue
        change = read_change(git, Scope(base=f"{commit}^", head=commit))
        edits_source = any(f.added and is_product(f) and language_of(f.path) for f in change.files)
        if edits_source and any(edit.adds_expectations for edit in edited_files(change)):
            yield commit, change, subject


def trees_without_tests(change):
    """With the parent's tests; less the lines that the commit changed; less their whole tests."""

    def nothing(edit):
        return set()

    def changed_lines(edit):
        return {line.number - 1 for line in edit.file.removed}

    def changed_tests(edit):
        lines, written = changed_lines(edit), {test.name for test in edit.written}
        spans = {test: range(test.start, test.end) for test in edit.old}
        changed = (s for t, s in spans.items() if t.name in written or not lines.isdisjoint(s))
        return {at for span in changed for at in span}

    def old_file(edit, dropped):
        if not dropped:
            return edit.file
        lines = change.old_text(edit.file.old_path).split("\n")
        kept = "\n".join(line for at, line in enumerate(lines) if at not in dropped)
        blob = change.git.line("hash-object", "-w", "--stdin", stdin=kept.encode())
        return replace(edit.file, old_blob=blob)

    edits = edited_files(change)
    ways = (nothing, changed_lines, changed_tests)
    return dict.fromkeys(without(change, [old_file(e, way(e)) for e in edits]) for way in ways)


def cpu_seconds():
    times = os.times()
    return times.children_user + times.children_system


def verify(git, commit):
    """The report, the wall time and the CPU time."""
    command = [sys.executable, "-P", "-m", "sayso", "verify", "--mutate", "--fresh"]
    command += ["--rounds", "0", "--base", f"{commit}^", "--head", commit, "--format", "json"]
    settings = git.git_dir / "sayso.toml"
    command += ["--config", str(settings)] if settings.exists() else []
    started, used = time.perf_counter(), cpu_seconds()
    done = subprocess.run(command, cwd=git.root, capture_output=True, text=True)
    if not done.stdout:
        sys.exit(done.stderr)
    return json.loads(done.stdout), time.perf_counter() - started, cpu_seconds() - used


def having(report, status):
    return [mutant for mutant in report["mutants"] if mutant["status"] == status]


def suites_of(report):
    checks = report["proof"]["checks"]
    return [c for c in checks if any(r["kind"] == "test" for r in c["run"]["readings"])]


def is_green(report):
    return {check["standing"] for check in suites_of(report)} == {"passed"}


def changes_behaviour(report):
    trials = (t for t in report["proof"]["trials"] if t["question"] == "new tests on the base")
    return any(trial["answer"] not in (ALL_PASS, NOT_RUN) for trial in trials)


def measure(git, commit, change, subject):
    """Its figures, or why it is left out."""
    report, seconds, cpu = verify(git, commit)
    load = os.getloadavg()[0]
    if not is_green(report):
        return "its tests do not pass here"
    if not changes_behaviour(report):
        return "its tests are not seen to fail on its parent"
    bare = (
        git.line(*IDENTITY, "commit-tree", "-p", f"{commit}^", "-m", subject, tree)
        for tree in trees_without_tests(change)
    )
    untested = next(filter(is_green, (verify(git, each)[0] for each in bare)), None)
    if untested is None:
        return "the suite does not pass without its tests"
    return {
        "suite": sum(check["run"]["seconds"] for check in suites_of(report)),
        "seconds": seconds,
        "cpu": cpu,
        "load": load,
        "killed": len(having(report, "killed")),
        "survivors": having(report, "survived"),
        "is_blocked": any(
            (f["rule"], f["status"]) == (UNNOTICED, "open") for f in report["findings"]
        ),
        "has_mutants": bool(report["mutants"]),
        "is_found": bool(having(untested, "survived")),
        "needs_undoing": {m["operator"] for m in having(untested, "survived")} == {"edit undone"},
    }


def rows_of(repository):
    path, _, start = repository.partition("@")
    git = Git.discover(Path(path))
    for commit, change, subject in commits_with_tests(git, start or "HEAD"):
        print(f"{git.root.name} {commit[:8]} {subject[:70]}")
        row = measure(git, commit, change, subject)
        if isinstance(row, str):
            print(f"  left out: {row}", flush=True)
        else:
            show(row)
            yield row


def show(row):
    without_tests = "a survivor" if row["is_found"] else "no survivor"
    without_tests += "" if row["has_mutants"] else " (no mutants)"
    print(f"  suite {row['suite']:.1f} s, verify {row['seconds']:.1f} s, ", end="")
    print(f"CPU {row['cpu']:.1f} s, {row['killed']} killed; without its tests: {without_tests}")
    for each in row["survivors"]:
        print(f"  {each['path']}:{each['line']}, {each['operator']}: ", end="")
        print(f"{each['before']!r} -> {each['after']!r}")
    sys.stdout.flush()


def sum_up(rows):
    def count(key):
        return sum(row[key] for row in rows)

    def median(value):
        return statistics.median(map(value, rows))

    print(f"\n{len(rows)} commits")
    print(f"without their tests: a survivor in {count('is_found')}", end="")
    print(f", in {count('needs_undoing')} only an undone edit", end="")
    print(f"; {len(rows) - count('has_mutants')} have no mutant")
    survivors = sum(len(row["survivors"]) for row in rows)
    print(f"with them: {count('killed')} killed, {survivors} survivors, {count('is_blocked')} P2")
    print(f"median: suite {median(lambda row: row['suite']):.1f} s, ", end="")
    print(f"verify {median(lambda row: row['seconds']):.1f} s, ", end="")
    print(f"CPU {median(lambda row: row['cpu']):.1f} s, ", end="")
    share = median(lambda row: row["seconds"] / max(5 * row["suite"], 30))
    print(f"{share:.0%} of five suites or 30 s, whichever is more")
    slow = sum(row["seconds"] > max(5 * row["suite"], 30) for row in rows)
    loads = [row["load"] for row in rows]
    print(f"{slow} took longer than that; load {min(loads):.1f} to {max(loads):.1f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+")
    parser.add_argument("--commits", type=int, default=6, help="of each repository")
    options = parser.parse_args()
    # The repositories take turns, so that a change in the machine's load meets them all.
    turns = zip_longest(*(islice(rows_of(each), options.commits) for each in options.repositories))
    if rows := [row for turn in turns for row in turn if row]:
        sum_up(rows)


if __name__ == "__main__":
    main()
