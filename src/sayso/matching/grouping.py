"""Groups many reviewers' findings into issues."""

from collections.abc import Sequence
from itertools import combinations

from sayso.findings import Finding
from sayso.matching.profile import profile
from sayso.matching.similarity import THRESHOLD, similarity


def group(reports: Sequence[tuple[str, Finding]]) -> list[list[int]]:
    """The indices of `reports`, each a reviewer's name and a finding, grouped by issue."""
    order = sorted(range(len(reports)), key=lambda n: repr(reports[n]))
    profiles = [profile(finding) for _, finding in reports]
    alike = [[similarity(a, b) for b in profiles] for a in profiles]
    groups = [[n] for n in order]
    while True:
        options = [
            (sum(alike[i][j] for i in a for j in b) / (len(a) * len(b)), a, b)
            for a, b in combinations(groups, 2)
            if not {reports[i][0] for i in a} & {reports[j][0] for j in b}
        ]
        best = max(options, key=lambda option: option[0], default=None)
        if best is None or best[0] < THRESHOLD:
            return sorted(map(sorted, groups))
        groups.remove(best[2])
        best[1].extend(best[2])
