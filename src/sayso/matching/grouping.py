"""Groups many reviewers' findings into issues.

Two alike findings join their groups, the likest first. They never do if one reviewer is in both,
or if any two of their findings are unlike: so nothing is chained together through a third.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from sayso.findings import Finding
from sayso.matching.comparisons import Comparisons
from sayso.matching.profile import profile
from sayso.matching.similarity import THRESHOLD

Report = tuple[str, Finding]

_LEAST_LIKENESS = THRESHOLD / 2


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
    groups = _with_restatements(_linked(reviewers, comparisons), comparisons)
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


def _linked(reviewers: list[str], comparisons: Comparisons) -> list[list[int]]:
    group_of = [[n] for n in range(len(reviewers))]
    margins = sorted((-comparisons.margin(a, b), a, b) for a, b in comparisons.pairs)
    for a, b in ((a, b) for margin, a, b in margins if -margin >= THRESHOLD):
        ours, theirs = group_of[a], group_of[b]
        if ours is not theirs and all(
            reviewers[m] != reviewers[n] and comparisons.likeness(m, n) >= _LEAST_LIKENESS
            for m, n in product(ours, theirs)
        ):
            ours += theirs
            for n in theirs:
                group_of[n] = ours
    return [members for n, members in enumerate(group_of) if members[0] == n]
