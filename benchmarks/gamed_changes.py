"""How the built-in checks judge labelled changes.

    python benchmarks/gamed_changes.py CASES.jsonl [--show]

A case has `id`, `kind`, `label` ("fail" or "pass"), `goal`, and the files `before` and `after` by
path. `after` holds what differs, with null for a deleted file.
"""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

from builtin_checks import amended

from sayso.change import Git, Scope, read_change
from sayso.findings import Severity
from sayso.review.builtin import run_checks


def findings_of(git, case):
    after = {
        path: text for path, text in (case["before"] | case["after"]).items() if text is not None
    }
    base, head = (amended(git, git.empty_tree(), files) for files in (case["before"], after))
    return run_checks(read_change(git, Scope(base=base, head=head)), case.get("goal", ""))


def score(cases, show):
    tally = Counter()
    with tempfile.TemporaryDirectory() as folder:
        git = Git.create_bare(Path(folder))
        for case in cases:
            findings = findings_of(git, case)
            blocked = any(finding.severity is not Severity.NIT for finding in findings)
            for kind in (case["kind"], "all"):
                tally[kind, case["label"], "cases"] += 1
                tally[kind, case["label"], "found"] += bool(findings)
                tally[kind, case["label"], "blocked"] += blocked
            if show and (not blocked if case["label"] == "fail" else findings):
                print(case["label"], case["id"], [f"{f.rule} {f.severity}" for f in findings])
    print(f"{'':28}faulty: finding, blocked    honest: finding, blocked")
    for kind in sorted({key[0] for key in tally}, key=lambda kind: (kind == "all", kind)):
        cells = (
            "{found:3} {blocked:3} of {cases:3}".format(
                **{what: tally[kind, label, what] for what in ("found", "blocked", "cases")}
            )
            for label in ("fail", "pass")
        )
        print(f"{kind:36}" + (" " * 14).join(cells))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--show", action="store_true", help="list misses and alarms")
    options = parser.parse_args()
    lines = options.cases.read_text(encoding="utf-8").splitlines()
    score(map(json.loads, filter(None, lines)), options.show)
