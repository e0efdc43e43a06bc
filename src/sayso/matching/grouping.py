"""Groups many reviewers' findings into issues.

Groups join by their average likeness, the likest first. They never do if one reviewer is in both,
or if any two of their findings are unlike: so nothing is chained together through a third.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import product, starmap

from sayso.findings import Finding
from sayso.matching.comparisons import Comparisons
from sayso.matching.profile import profile
from sayso.matching.similarity import THRESHOLD

Report = tuple[str, Finding]


def group(reports: Sequence[Report]) -> list[list[int]]:
    """The indices of `reports`, each a reviewer's name and a finding, grouped by issue.

    The order of `reports` makes no difference. One reviewer is in a group twice only by saying
    nearly the same about the same place.
    """
    repeats = defaultdict(list)
    for index in sorted(range(len(reports)), key=lambda index: repr(reports[index])):
        repeats[_essence(reports[index])].append(index)
    distinct = [repeats[essence] for essence in sorted(repeats)]
    reviewers = [reports[indices[0]][0] for indices in distinct]
    profiles = [profile(reports[indices[0]][1]) for indices in distinct]
    comparisons = Comparisons(reviewers, profiles)
    groups = _with_restatements(_Linkage(reviewers, comparisons).groups(), comparisons)
    return sorted(sorted(index for n in members for index in distinct[n]) for members in groups)


def _essence(report: Report) -> tuple[str, int, str, str, str, str]:
    """What a repeat has in common. It sorts findings in one place next to each other."""
    reviewer, finding = report
    title = " ".join(finding.title.casefold().split()).rstrip(".")
    context = finding.quote + ("" if finding.line else finding.detail)
    return finding.path or "", finding.line or 0, title, context, finding.rule or "", reviewer


def _with_restatements(groups: list[list[int]], comparisons: Comparisons) -> list[list[int]]:
    """A reviewer that words an agreed issue twice has not raised a second one."""
    alone = {members[0] for members in groups if len(members) == 1}
    agreed = [members for members in groups if len(members) > 1]
    for members in agreed:
        restated = comparisons.restatements(members) & alone
        alone -= restated
        members += restated
    return agreed + [[n] for n in alone]


class _Linkage:
    def __init__(self, reviewers: list[str], comparisons: Comparisons) -> None:
        self._comparisons = comparisons
        self._members = {n: [n] for n in range(len(reviewers))}
        self._reviewers = [{reviewer} for reviewer in reviewers]
        self._near: list[set[int]] = [set() for _ in reviewers]
        self._queue: list[tuple[float, int, int]] = []
        for a, b in comparisons.pairs:
            if comparisons.likeness(a, b) >= THRESHOLD:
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
        pairs = list(product(self._members[a], self._members[b]))
        average = math.fsum(starmap(self._comparisons.margin, pairs)) / len(pairs)
        if (
            average >= THRESHOLD
            and min(starmap(self._comparisons.likeness, pairs)) >= THRESHOLD / 2
        ):
            self._near[a].add(b)
            self._near[b].add(a)
            heapq.heappush(self._queue, (-average, a, b))
