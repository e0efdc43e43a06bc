"""Reads the files of labelled findings in tests/matching."""

from itertools import combinations
from pathlib import Path

from sayso.findings import Finding
from sayso.matching import group, same_issue, surely_same_issue

FOLDER = Path(__file__).parents[1] / "matching"


def read_places(name, *, details=True):
    """For each place, its issues; for each issue, its wordings as findings."""
    places = []
    for block in (FOLDER / name).read_text(encoding="utf-8").split("\n@ ")[1:]:
        heading, _, body = block.partition("\n")
        place, _, quote = heading.partition(" ")
        path, line = place.split(":")
        where = {"path": path, "line": int(line), "quote": quote}
        issues = [paragraph.splitlines() for paragraph in body.strip().split("\n\n")]
        places.append([[_finding(text, where, details) for text in issue] for issue in issues])
    return places


def lone_pairs(places, same=same_issue):
    """For each two findings in one place: are they one issue, and does `same` say so?"""
    for issues in places:
        numbered = [(n, finding) for n, issue in enumerate(issues) for finding in issue]
        for (n, a), (m, b) in combinations(numbered, 2):
            yield n == m, same(a, b)


def ruled_pairs(places):
    return lone_pairs(places, surely_same_issue)


def panel_pairs(places):
    """The same of `group`, given all the findings in a place: each issue's nth is reviewer n's."""
    for issues in places:
        labels = [n for n, issue in enumerate(issues) for _ in issue]
        reports = [(str(turn), finding) for issue in issues for turn, finding in enumerate(issue)]
        home = {index: members[0] for members in group(reports) for index in members}
        for a, b in combinations(range(len(reports)), 2):
            if reports[a][0] != reports[b][0]:
                yield labels[a] == labels[b], home[a] == home[b]


def tally(pairs):
    """(joined, all) for the pairs of one issue, then for the pairs of two."""
    answers = {True: [], False: []}
    for same, joined in pairs:
        answers[same].append(joined)
    return [(sum(each), len(each)) for each in answers.values()]


def _finding(text, where, details):
    title, _, detail = f"{text} ".partition(" | ")
    return Finding(title=title, detail=detail.strip() if details else "", **where)
