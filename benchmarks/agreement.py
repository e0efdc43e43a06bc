"""Measures the matcher on every panel of three reviewers, and on the labelled test cases.

Usage: python benchmarks/agreement.py REVIEWS.jsonl

docs/agreement.md names the data's source, and score_merge.py defines the measures.
"""

import json
import sys
from collections import Counter
from itertools import combinations, product
from pathlib import Path
from unittest.mock import patch

import baseline_merge
import score_merge

from sayso.findings import Finding
from sayso.matching import group, grouping

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.matching import lone_pairs, panel_pairs, read_places, ruled_pairs, tally

THRESHOLDS = (0.21, 0.24, 0.27, 0.30, 0.33)
MEASURES = ("pairs", "strict")
JUDGES = {"same_issue": lone_pairs, "surely_same_issue": ruled_pairs, "group": panel_pairs}


def baseline(reports):
    return baseline_merge.merge([name for name, _ in reports], [f.title for _, f in reports], 0.2)


def count(grouper, case, panels):
    totals = {measure: Counter() for measure in MEASURES}
    for panel in panels:
        gold = score_merge.gold_by_finding(case, panel)
        members = list(gold)
        reports = [
            (name, Finding(path=found["path"], line=found["line"], title=found["title"]))
            for name in panel
            for found in case["reviews"][name]
        ]
        issues = [[members[n] for n in indices] for indices in grouper(reports)]
        for measure in MEASURES:
            totals[measure].update(score_merge.count_pairs(issues, gold, measure == "strict"))
    return totals


def pooled(counts):
    return [score_merge.rates(sum((c[measure] for c in counts), Counter())) for measure in MEASURES]


def show(label, counts):
    cells = ("/".join(f"{rate:.3f}" for rate in rates.values()) for rates in pooled(counts))
    print(f"{label:52}", *cells, sep="  ")


def cross_validated(cases, panels):
    """Each pull request, scored with the threshold that does best on all the others."""
    by_threshold = []
    for threshold in THRESHOLDS:
        with patch.object(grouping, "THRESHOLD", threshold):
            by_threshold.append([count(group, case, panels) for case in cases])

    def best_without(n):
        def merit(counts):
            return sum(rates["f1"] for rates in pooled(counts[:n] + counts[n + 1 :]))

        return max(by_threshold, key=merit)

    return [best_without(n)[n] for n in range(len(cases))]


def show_labelled(name):
    for (judge, pairs), details in product(JUDGES.items(), (True, False)):
        counts = tally(pairs(read_places(name, details=details)))
        found, confused = (f"{joined} of {total}" for joined, total in counts)
        form = "with details" if details else "titles only"
        print(f"{name}, {judge}, {form}: same issue joined in {found}, different in {confused}")


def main():
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    cases = [json.loads(line) for line in Path(sys.argv[1]).read_bytes().splitlines() if line]
    every = list(combinations(sorted(cases[0]["reviews"]), 3))
    fixed = list(score_merge.PANELS.values())
    print(f"{'precision/recall/F1':54}{'pairs':19}strict")
    for label, panels in (("three fixed panels", fixed), (f"all {len(every)} panels", every)):
        show(f"TF-IDF, {label}", [count(baseline, case, panels) for case in cases])
        show(f"sayso, {label}", [count(group, case, panels) for case in cases])
        show(f"sayso, {label}, threshold cross-validated", cross_validated(cases, panels))
    for name in ("tuning_cases.txt", "unseen_cases.txt"):
        show_labelled(name)


if __name__ == "__main__":
    main()
