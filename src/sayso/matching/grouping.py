"""Groups many reviewers' findings into issues.

Groups join by their average likeness, the likest first, and never if one reviewer is in both: so a
finding that resembles two unlike ones does not tie them together.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from operator import itemgetter

from msgspec.structs import replace

from sayso.findings import Finding
from sayso.matching.profile import Profile, Terms, profile
from sayso.matching.similarity import THRESHOLD, similarity

Report = tuple[str, Finding]

# These bound the work for each finding. A review of ordinary size never reaches them.
_NEIGHBOURS_PER_TERM = 20
_CANDIDATES = 16
_PLACE_WEIGHT = 4.0


def group(reports: Sequence[Report]) -> list[list[int]]:
    """The indices of `reports`, each a reviewer's name and a finding, grouped by issue.

    The order of `reports` makes no difference. One reviewer is in a group twice only by repeating
    the same words about the same place.
    """
    repeats = defaultdict(list)
    for index in sorted(range(len(reports)), key=lambda index: repr(reports[index])):
        repeats[_essence(reports[index])].append(index)
    distinct = [repeats[essence] for essence in sorted(repeats)]
    reviewers = [reports[indices[0]][0] for indices in distinct]
    profiles = _weighted_by_rarity([profile(reports[indices[0]][1]) for indices in distinct])
    groups = _Linkage(reviewers, profiles).groups()
    return sorted(sorted(index for n in members for index in distinct[n]) for members in groups)


def _essence(report: Report) -> tuple[str, int, str, str, str, str]:
    """What a repeat has in common. It sorts findings in one place next to each other."""
    reviewer, finding = report
    title = " ".join(finding.title.casefold().split()).rstrip(".")
    context = finding.quote + ("" if finding.line else finding.detail)
    return finding.path or "", finding.line or 0, title, context, finding.rule or "", reviewer


def _weighted_by_rarity(profiles: list[Profile]) -> list[Profile]:
    counts = Counter(term for each in profiles for term in each.terms)
    # A term that just two findings share is as telling as any can be.
    rarity = {
        term: 1 + math.log((1 + len(profiles)) / (1 + max(count, 2)))
        for term, count in counts.items()
    }

    def weighted(terms: Terms) -> Terms:
        return {term: weight * rarity[term] for term, weight in terms.items()}

    return [replace(p, title=weighted(p.title), terms=weighted(p.terms)) for p in profiles]


def _candidates(reviewers: list[str], profiles: list[Profile]) -> Iterator[tuple[int, int]]:
    """For each finding, those of other reviewers that share most with it."""
    features = [_features(each) for each in profiles]
    holders: dict[str, list[int]] = defaultdict(list)
    for n, terms in enumerate(features):
        for term in terms:
            holders[term].append(n)
    passed: Counter[str] = Counter()
    for n, terms in enumerate(features):
        shared: dict[int, float] = defaultdict(float)
        for term, weight in terms.items():
            at = passed[term]
            for other in holders[term][
                max(0, at - _NEIGHBOURS_PER_TERM) : at + _NEIGHBOURS_PER_TERM
            ]:
                shared[other] += weight
        passed.update(terms.keys())
        others = [item for item in shared.items() if reviewers[item[0]] != reviewers[n]]
        others.sort(key=itemgetter(1), reverse=True)
        yield from ((min(n, other), max(n, other)) for other, _ in others[:_CANDIDATES])


def _features(each: Profile) -> Terms:
    place = each.place
    marks = (f"{place.file}:{mark}" for mark in ("", place.line, place.quote) if place.file)
    return each.terms | dict.fromkeys(marks, _PLACE_WEIGHT)


class _Linkage:
    def __init__(self, reviewers: list[str], profiles: list[Profile]) -> None:
        self._profiles = profiles
        self._members = {n: [n] for n in range(len(profiles))}
        self._reviewers = [{reviewer} for reviewer in reviewers]
        self._near: list[set[int]] = [set() for _ in profiles]
        self._queue: list[tuple[float, int, int]] = []
        self._likeness = cache(self._compare)
        for a, b in set(_candidates(reviewers, profiles)):
            self._offer(a, b)

    def groups(self) -> list[list[int]]:
        while self._queue:
            _, a, b = heapq.heappop(self._queue)
            if a in self._members and b in self._members:
                self._join(a, b)
        return list(self._members.values())

    def _join(self, a: int, b: int) -> None:
        joined = len(self._reviewers)
        self._members[joined] = self._members.pop(a) + self._members.pop(b)
        self._reviewers.append(self._reviewers[a] | self._reviewers[b])
        self._near.append(set())
        # An average reaches the threshold only if one of its parts does.
        for other in self._near[a] | self._near[b]:
            if other in self._members and self._reviewers[other].isdisjoint(
                self._reviewers[joined]
            ):
                self._offer(other, joined)

    def _offer(self, a: int, b: int) -> None:
        scores = [
            self._likeness(*sorted((i, j))) for i in self._members[a] for j in self._members[b]
        ]
        average = math.fsum(scores) / len(scores)
        if average >= THRESHOLD and min(scores) >= THRESHOLD / 2:
            self._near[a].add(b)
            self._near[b].add(a)
            heapq.heappush(self._queue, (-average, a, b))

    def _compare(self, i: int, j: int) -> float:
        return similarity(self._profiles[i], self._profiles[j])
