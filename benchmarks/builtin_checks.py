"""How often the built-in checks block real commits, and catch faults planted in them.

    python benchmarks/builtin_checks.py REPOSITORY... [--commits 100] [--plants 8]

A commit's subject is its goal. The repositories are only read. With none, it prints the cost of
a change by its size.
"""

import argparse
import random
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from builtin_faults import FAULTS

from sayso.change import Git, Scope, read_change
from sayso.errors import GitError
from sayso.findings import Severity
from sayso.review.builtin import run_checks

AUTHOR = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com")
FILES_TRIED = 25


def blocking(git, base, head):
    goal = git.line("log", "-1", "--format=%s", head)
    findings = run_checks(read_change(git, Scope(base=base, head=head)), goal)
    return [finding for finding in findings if finding.severity is not Severity.NIT]


def replay(git, name, count):
    """What blocks each of the newest commits that is not a merge or a bot's."""
    log = git.line("log", "--no-merges", "--min-parents=1", "--format=%H %an").split("\n")
    blocked = {}
    for commit in (line.split()[0] for line in log if "[bot]" not in line):
        try:
            blocked[commit] = blocking(git, f"{commit}^", commit)
        except GitError as error:
            print(f"unreadable  {name} {commit[:8]} {error}")
            continue
        for finding in blocked[commit][:1]:
            print(f"blocked  {name} {commit[:8]} {finding.place} {finding.title}", flush=True)
        if len(blocked) == count:
            break
    return blocked


def amended(git, commit, files):
    git.run("read-tree", commit)
    for path, text in files.items():
        blob = git.line("hash-object", "-w", "--stdin", stdin=text.encode())
        git.run("update-index", "--add", "--cacheinfo", f"100644,{blob},{path}")
    return git.line(*AUTHOR, "commit-tree", "-m", "Plant", git.line("write-tree", "--missing-ok"))


def is_older(base, sound, faulty):
    """Whether the fault hits code older than the commit. Undoing a new test takes nothing away."""
    at = next((i for i, line in enumerate(sound) if faulty[i : i + 1] != [line]), len(sound))
    return "\n".join(sound[max(at - 3, 0) : at + 3]) in (base or "").replace("\r\n", "\n")


def plant(git, commit, fault, rng):
    """A path and its text with the fault; in a file that the commit changes, if one fits."""
    planter, fits, _ = FAULTS[fault]
    touched = git.line("diff-tree", "-r", "--name-only", "--diff-filter=M", f"{commit}^", commit)
    old = git.line("ls-tree", "-r", "--name-only", f"{commit}^")
    paths = list(filter(fits, old.split("\n")))
    rng.shuffle(paths)
    for path in [*filter(fits, touched.split("\n")), *paths][:FILES_TRIED]:
        text = git.text(commit, path)
        sound = (text or "").replace("\r\n", "\n").split("\n")
        lines = text and planter(path, sound, rng)
        if lines and lines != sound and is_older(git.text(f"{commit}^", path), sound, lines):
            return path, ("\r\n" if "\r\n" in text else "\n").join(lines)
    return None


def plant_all(git, name, commits, count, tally):
    for fault, (_, _, rule) in FAULTS.items():
        rng = random.Random(f"{name} {fault}")
        for commit in rng.sample(commits, min(count, len(commits))):
            if not (planted := plant(git, commit, fault, rng)):
                continue
            path, text = planted
            head = amended(git, commit, {path: text})
            findings = blocking(git, f"{commit}^", head)
            caught = any(f.path == path and f.rule.startswith(rule) for f in findings)
            tally[fault, "planted"] += 1
            tally[fault, "caught"] += caught
            if not caught:
                print(f"missed  {name} {commit[:8]} {fault}")
                print(git.line("diff", "-U2", commit, head)[:1200])


def measure(repositories, commits, plants):
    tally = Counter()
    for repository in repositories:
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(["git", "clone", "-q", "--bare", "-s", repository, folder], check=True)
            git, name = Git.discover(folder), repository.name
            blocked = replay(git, name, commits)
            clean = [commit for commit, findings in blocked.items() if not findings]
            tally["commits"] += len(blocked)
            tally["blocked"] += len(blocked) - len(clean)
            print(f"{name}: {len(blocked) - len(clean)} of {len(blocked)} blocked")
            plant_all(git, name, clean, plants, tally)
    share = tally["blocked"] / tally["commits"]
    print(f"\nreal commits blocked: {tally['blocked']} of {tally['commits']} ({share:.1%})")
    for fault in FAULTS:
        print(f"{fault:14} {tally[fault, 'caught']:4} of {tally[fault, 'planted']} blocked")


def sample_files(lines, version):
    """Ten source and test files in three languages, in which `lines` lines differ."""
    units = {
        "src/a{}.py": "def total_{0}(cart):\n    return sum(cart) + {1}\n",
        "src/b{}.ts": "export function total{0}(key: number) {{\n  return key + {1}\n}}\n",
        "tests/test_a{}.py": "def test_total_{0}():\n    assert total_{0}([]) == {1}\n",
        "tests/b{}.test.ts": "it('adds {0}', () => {{\n  expect(total(0)).toBe({1})\n}})\n",
        "c{}_test.go": "func TestC{0}(t *testing.T) {{\n\tassert.Equal(t, c(), {1})\n}}\n",
    }
    return {
        path.format(copy): "".join(unit.format(n, version) for n in range(lines // 20))
        for path, unit in units.items()
        for copy in range(2)
    }


def cost():
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "init", "-q", "--bare", folder], check=True)
        git = Git.discover(folder)
        for label, lines in (("first call", 1_000), ("warm", 1_000), ("warm", 10_000)):
            base, head = (amended(git, git.empty_tree(), sample_files(lines, v)) for v in (1, 2))
            change = read_change(git, Scope(base=base, head=head))
            started = time.process_time()
            run_checks(change)
            print(f"{lines:,} lines, {label}: {(time.process_time() - started) * 1000:.0f} ms CPU")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="*", type=Path)
    parser.add_argument("--commits", type=int, default=100, help="for each repository")
    parser.add_argument("--plants", type=int, default=8, help="for each fault and repository")
    options = parser.parse_args()
    if options.repositories:
        measure(options.repositories, options.commits, options.plants)
    else:
        cost()
