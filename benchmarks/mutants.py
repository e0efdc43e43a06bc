"""What `sayso verify --mutate` finds on real commits, and how long it takes.

    python benchmarks/mutants.py [--commits 6] [--skip 0] REPOSITORY...

Each repository is a clone with its dependencies installed, and its tests are run. The script takes
its latest commits that change both code and tests and whose tests pass. It
verifies each twice: as it is, and with the edits to its tests taken away. It times one run of the
test suite and the whole command back to back, and prints every survivor, to be read for noise.
To name a repository's checks, put settings in its `.git/sayso.toml`.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

from sayso.change.git import Git
from sayso.change.model import Scope
from sayso.change.reading import read_change
from sayso.proof.edited_tests import is_test_side, without
from sayso.proof.mutation.findings import UNNOTICED
from sayso.proof.mutation.languages import language_of

IDENTITY = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com")


def commits_with_tests(git):
    """Each, with the same commit less the edits to its tests."""
    for commit in git.line("rev-list", "--no-merges", "--min-parents=1", "HEAD").split():
        paths = git.line("diff-tree", "-r", "--name-only", "--no-commit-id", commit).split("\n")
        if {is_test_side(path) for path in paths if language_of(path)} != {True, False}:
            continue
        change = read_change(git, Scope(base=f"{commit}^", head=commit))
        tests = [file for file in change.files if is_test_side(file.path)]
        if any(file.added for file in tests):
            subject = git.line("log", "-1", "--format=%s", commit)
            tree = without(change, tests)
            bare = git.line(*IDENTITY, "commit-tree", "-p", f"{commit}^", "-m", subject, tree)
            yield commit, bare, subject


def verify(git, commit):
    command = [
        sys.executable,
        "-P",
        "-m",
        "sayso",
        "verify",
        "--mutate",
        "--fresh",
        "--rounds",
        "0",
    ]
    command += ["--base", f"{commit}^", "--head", commit, "--format", "json"]
    settings = git.git_dir / "sayso.toml"
    command += ["--config", str(settings)] if settings.exists() else []
    started = time.perf_counter()
    done = subprocess.run(command, cwd=git.root, capture_output=True, text=True)
    if not done.stdout:
        sys.exit(done.stderr)
    return json.loads(done.stdout), time.perf_counter() - started


def having(report, status):
    return [mutant for mutant in report["mutants"] if mutant["status"] == status]


def measure(git, commit, bare):
    report, seconds = verify(git, commit)
    checks = report["proof"]["checks"]
    suites = [c for c in checks if any(r["kind"] == "test" for r in c["run"]["readings"])]
    if not suites or any(check["standing"] != "passed" for check in suites):
        return None
    untested, _ = verify(git, bare)
    return {
        "suite": sum(check["run"]["seconds"] for check in suites),
        "seconds": seconds,
        "killed": len(having(report, "killed")),
        "survivors": having(report, "survived"),
        "is_blocked": any(
            (f["rule"], f["status"]) == (UNNOTICED, "open") for f in report["findings"]
        ),
        "has_mutants": bool(report["mutants"]),
        "is_found": bool(having(untested, "survived")),
        "old_tests_fail": any(c["standing"] != "passed" for c in untested["proof"]["checks"]),
    }


def show(name, row):
    without_tests = "a survivor" if row["is_found"] else "no survivor"
    without_tests += " (the old tests fail)" if row["old_tests_fail"] else ""
    without_tests += "" if row["has_mutants"] else " (no mutants)"
    print(f"{name}\n  suite {row['suite']:.1f} s, verify {row['seconds']:.1f} s, ", end="")
    print(f"{row['killed']} killed; without its tests: {without_tests}", flush=True)
    for each in row["survivors"]:
        print(
            f"  {each['path']}:{each['line']}: {each['before']!r} -> {each['after']!r}", flush=True
        )


def sum_up(rows):
    def count(key):
        return sum(row[key] for row in rows)

    def median(value):
        return statistics.median(map(value, rows))

    print(f"\n{len(rows)} commits")
    print(f"without their tests: a survivor in {count('is_found')}", end="")
    print(f"; the old tests fail in {count('old_tests_fail')}", end="")
    print(f"; {len(rows) - count('has_mutants')} have no mutant")
    survivors = sum(len(row["survivors"]) for row in rows)
    print(f"with them: {count('killed')} killed, {survivors} survivors, {count('is_blocked')} P2")
    print(f"median: suite {median(lambda row: row['suite']):.1f} s, ", end="")
    print(f"verify {median(lambda row: row['seconds']):.1f} s, ", end="")
    share = median(lambda row: row["seconds"] / max(5 * row["suite"], 30))
    print(f"{share:.0%} of five suites or 30 s, whichever is more")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=6, help="of each repository")
    parser.add_argument("--skip", type=int, default=0, help="so many of the latest")
    options = parser.parse_args()
    rows = []
    for repository in options.repositories:
        git, wanted = Git.discover(repository), len(rows) + options.commits
        for at, (commit, bare, subject) in enumerate(commits_with_tests(git)):
            if at < options.skip:
                continue
            name = f"{git.root.name} {commit[:8]} {subject[:70]}"
            if row := measure(git, commit, bare):
                rows.append(row)
                show(name, row)
            else:
                print(f"{name}\n  left out: its tests do not pass here", flush=True)
            if len(rows) == wanted:
                break
    if rows:
        sum_up(rows)


if __name__ == "__main__":
    main()
