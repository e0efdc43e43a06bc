"""Measures the matcher on findings with places and quotes, which is what `verify` meets.

Usage: python benchmarks/agreement_placed.py [REPLIES.jsonl]

It scores the labelled findings in tests/matching, and whole replies in the format that
agreement.py reads. There, every finding also has `detail` and `quote`, and its issue in `gold`.
"""

import json
import sys
from itertools import combinations
from pathlib import Path

import baseline_merge

from sayso.findings import Finding
from sayso.matching import group, same_issue, surely_same_issue
from sayso.matching.place import Distance, distance
from sayso.matching.profile import profile

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.matching import read_places, tally

CASES = ("tuning_cases.txt", "unseen_cases.txt", "long_cases.txt")
BASELINE_THRESHOLD = 0.2


def from_cases(name):
    """For each place, (reviewer, issue, finding): each issue's nth wording is reviewer n's."""
    return [
        [(str(turn), n, f) for n, issue in enumerate(issues) for turn, f in enumerate(issue)]
        for issues in read_places(name)
    ]


def from_replies(path):
    changes = [json.loads(line)["reviews"] for line in path.read_bytes().splitlines() if line]
    return [
        [(name, f.pop("gold"), Finding(**f)) for name, found in reviews.items() for f in found]
        for reviews in changes
    ]


def baseline(reports):
    texts = [f"{f.title} {f.detail}" for _, f in reports]
    return baseline_merge.merge([name for name, _ in reports], texts, BASELINE_THRESHOLD)


def in_panels(changes, grouper):
    for found in changes:
        groups = grouper([(reviewer, finding) for reviewer, _, finding in found])
        home = {index: members[0] for members in groups for index in members}
        for a, b in combinations(range(len(found)), 2):
            if found[a][0] != found[b][0]:
                yield found[a][1] == found[b][1], home[a] == home[b]


def pairs(changes):
    for found in changes:
        yield from ((n == m, a, b) for (_, n, a), (_, m, b) in combinations(found, 2))


def show(label, changes):
    on_same_code = [
        (same, a, b)
        for same, a, b in pairs(changes)
        if distance(profile(a).place, profile(b).place) is Distance.SAME_CODE
    ]
    for way, answers in {
        "TF-IDF panel": in_panels(changes, baseline),
        "panel": in_panels(changes, group),
        "lone pair": ((same, same_issue(a, b)) for same, a, b in pairs(changes)),
        "ruling": ((same, surely_same_issue(a, b)) for same, a, b in on_same_code),
    }.items():
        found, confused = (f"{joined} of {total}" for joined, total in tally(answers))
        print(f"{label:26}{way:14}{found:12}{confused}")


def main():
    print(f"{'pairs joined':40}{'same issue':12}different issues")
    for name in CASES:
        show(name, from_cases(name))
    for path in map(Path, sys.argv[1:]):
        show(path.name, from_replies(path))


if __name__ == "__main__":
    main()
