"""How alike two findings are."""

import math

from sayso.findings import Finding
from sayso.matching.profile import Profile, Terms, profile

THRESHOLD = 0.25


def same_issue(a: Finding, b: Finding) -> bool:
    """Whether two findings report one issue, judged with no other findings to compare."""
    return similarity(profile(a), profile(b)) >= THRESHOLD


def similarity(a: Profile, b: Profile) -> float:
    x, y = a.finding, b.finding
    if x.path and y.path and x.path != y.path:
        return 0.0
    code = a.code & b.code
    return cosine(*({t: w for t, w in p.terms.items() if t not in code} for p in (a, b)))


def cosine(a: Terms, b: Terms) -> float:
    dot = math.fsum(a[term] * b[term] for term in a.keys() & b.keys())
    return dot and dot / (math.hypot(*a.values()) * math.hypot(*b.values()))
