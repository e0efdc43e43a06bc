"""Cross-validates the matcher, and the matcher less each of its parts, on panels of three tools.

Usage: python benchmarks/agreement.py REVIEWS.jsonl

docs/agreement.md names the data's source, and score_merge.py defines the measures. A line is one
change: {"id", "repo", "reviews": {"tool": [{"path", "line", "title", "gold": ["g1"]}]}}.
"""

import json
import random
import sys
from collections import Counter
from contextlib import ExitStack
from functools import cache, lru_cache
from itertools import combinations
from pathlib import Path
from statistics import quantiles
from unittest.mock import patch

import baseline_merge
import score_merge
from msgspec.structs import replace

from sayso.findings import Finding
from sayso.matching import comparisons, group, grouping, profile
from sayso.matching.lexicon import lexicon, plain
from sayso.matching.words import words

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.matching import read_places

THRESHOLDS = (0.21, 0.24, 0.27, 0.30, 0.33, 0.36)
BASELINE_THRESHOLDS = (0.16, 0.20, 0.24, 0.28)
RESAMPLES = 2_000
STOP_WORDS = {word: weight for word, weight in lexicon().weights.items() if not weight}
# For each variant, the tables that it replaces and the attributes that it sets.
VARIANTS = {
    "sayso": ({}, []),
    "no kinds of defect": ({"phrases": {}}, []),
    "no synonyms": ({"synonyms": {}}, []),
    "no half-weight words": ({"weights": STOP_WORDS}, []),
    "no table but stop words": ({"phrases": {}, "synonyms": {}, "weights": STOP_WORDS}, []),
    "no weight on early words": ({}, [(profile, "_WORDS_TO_HALF_WEIGHT", float("inf"))]),
    "no rivals": ({}, [(comparisons, "_RIVAL_WEIGHT", 0)]),
    "no restatements": ({}, [(comparisons, "_RESTATEMENT_LIKENESS", 2)]),
}


def tables_without(project, cases):
    """The tables less each entry that only `project` can have taught their author.

    They were written, not fitted, so this stands in for fitting them inside a fold.
    """
    others = [case for case in cases if case["repo"] != project]
    texts = [f["title"] for case in others for found in case["reviews"].values() for f in found]
    for issues in read_places("tuning_cases.txt"):
        texts += [text for issue in issues for f in issue for text in (f.title, f.detail)]
    stems, phrases = set(), set()
    for text in texts:
        found = list(words(text))
        stems.update(stem for whole, parts in found for stem in (whole, *parts))
        row = plain([whole for whole, _ in found])
        phrases.update(row[start:end] for start, end in combinations(range(len(row) + 1), 2))
    known = lexicon()
    return replace(
        known,
        weights=STOP_WORDS | {word: w for word, w in known.weights.items() if word in stems},
        synonyms={word: same for word, same in known.synonyms.items() if word in stems},
        phrases={phrase: cues for phrase, cues in known.phrases.items() if phrase in phrases},
    )


def count(grouper, thresholds, case, panels):
    """The strict counts of one pull request at each threshold."""
    totals = [Counter() for _ in thresholds]
    for panel in panels:
        gold = score_merge.gold_by_finding(case, panel)
        members = list(gold)
        reports = [
            (name, Finding(path=found["path"], line=found["line"], title=found["title"]))
            for name in panel
            for found in case["reviews"][name]
        ]
        for total, threshold in zip(totals, thresholds, strict=True):
            issues = [[members[n] for n in indices] for indices in grouper(reports, threshold)]
            total.update(score_merge.count_pairs(issues, gold, strict=True))
    return totals


def baseline(reports, threshold):
    reviewers, titles = [name for name, _ in reports], [f.title for _, f in reports]
    return baseline_merge.merge(reviewers, titles, threshold)


def count_variant(tables, attributes, case, panels):
    profiled = cache(profile.profile)

    @lru_cache(maxsize=1)  # the thresholds of one panel share its comparisons
    def compared(reviewers, findings):
        return comparisons.Comparisons(list(reviewers), list(map(profiled, findings)))

    def grouper(reports, threshold):
        grouping.THRESHOLD = threshold
        return group(reports)

    with ExitStack() as patches:
        for module, name, value in [
            (profile, "lexicon", lambda: tables),
            (grouping, "profile", lambda finding: finding),
            (grouping, "Comparisons", lambda *columns: compared(*map(tuple, columns))),
            (grouping, "THRESHOLD", None),
            *attributes,
        ]:
            patches.enter_context(patch.object(module, name, value))
        return count(grouper, THRESHOLDS, case, panels)


def f1(counts):
    return score_merge.rates(sum(counts, Counter()))["f1"]


def cross_validated(rows, folds):
    """Each pull request's counts under the setting that does best outside its fold."""

    def best_without(fold):
        rest = [row for row, other in zip(rows, folds, strict=True) if other != fold]
        merits = [f1(counts) for counts in zip(*rest, strict=True)]
        return merits.index(max(merits))

    return [row[best_without(fold)] for row, fold in zip(rows, folds, strict=True)]


def interval(measure, size):
    """The 95% bootstrap interval of `measure`, over samples of the pull requests."""
    draw = random.Random(0)
    samples = (draw.choices(range(size), k=size) for _ in range(RESAMPLES))
    low, *_, high = quantiles(map(measure, samples), n=40)
    return f"{low:.3f} to {high:.3f}"


def show(label, rows, baseline_rows, projects):
    ours, theirs = (cross_validated(each, projects) for each in (rows, baseline_rows))
    by_pull_request = f1(cross_validated(rows, range(len(rows))))
    spread = interval(lambda sample: f1(ours[n] for n in sample), len(rows))
    lead = interval(lambda s: f1(ours[n] for n in s) - f1(theirs[n] for n in s), len(rows))
    print(f"{label:28}{by_pull_request:<17.3f}{f1(ours):.3f} ({spread})  {lead}", flush=True)


def main():
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    cases = [json.loads(line) for line in Path(sys.argv[1]).read_bytes().splitlines() if line]
    panels = list(combinations(sorted(cases[0]["reviews"]), 3))
    projects = [case["repo"] for case in cases]
    tables = {project: tables_without(project, cases) for project in set(projects)}

    print(f"{'strict F1':28}{'by pull request':17}{'by project':24}lead over TF-IDF")
    baseline_rows = [count(baseline, BASELINE_THRESHOLDS, case, panels) for case in cases]
    show("TF-IDF", baseline_rows, baseline_rows, projects)
    results = {}
    for label, (changes, attributes) in VARIANTS.items():
        results[label] = [
            count_variant(replace(tables[case["repo"]], **changes), attributes, case, panels)
            for case in cases
        ]
        show(label, results[label], baseline_rows, projects)
    every = [[c for rows in results.values() for c in rows[n]] for n in range(len(cases))]
    show("variant chosen in the fold", every, baseline_rows, projects)

    held_out = cross_validated(results["sayso"], projects)
    for project in sorted(tables):
        own = (counts for counts, p in zip(held_out, projects, strict=True) if p == project)
        print(f"sayso on {project}: {f1(own):.3f}")


if __name__ == "__main__":
    main()
