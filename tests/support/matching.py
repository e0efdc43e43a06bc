"""Reads the files of labelled findings in tests/matching."""

from itertools import combinations
from pathlib import Path

from sayso.findings import Finding

FOLDER = Path(__file__).parents[1] / "matching"


def read_places(name):
    """For each place, its issues; for each issue, its wordings as findings."""
    places = []
    for block in (FOLDER / name).read_text(encoding="utf-8").split("\n@ ")[1:]:
        heading, _, body = block.partition("\n")
        place, _, quote = heading.partition(" ")
        path, line = place.split(":")
        where = {"path": path, "line": int(line), "quote": quote}
        issues = [paragraph.splitlines() for paragraph in body.strip().split("\n\n")]
        places.append([[_finding(text, where) for text in issue] for issue in issues])
    return places


def labelled_pairs(places):
    """Each two findings in one place, and whether they are the same issue."""
    for issues in places:
        numbered = [(n, finding) for n, issue in enumerate(issues) for finding in issue]
        for (n, a), (m, b) in combinations(numbered, 2):
            yield a, b, n == m


def _finding(text, where):
    title, _, detail = f"{text} ".partition(" | ")
    return Finding(title=title, detail=detail.strip(), **where)
