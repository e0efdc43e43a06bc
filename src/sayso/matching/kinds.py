"""Whether two findings speak of the same kind of defect."""

from sayso.matching.profile import Profile, cosine

# So that two faint hints do not look like one clear statement.
_DOUBT = 0.6
_CONTRADICTION = 0.32
_CONCERNS = ("concurrency", "resource", "security", "speed", "upkeep")
"""Families of defect that a reviewer hardly reports without using one of their words."""


def kinship(a: Profile, b: Profile) -> float:
    """Above 0 for the same kind, below it for different kinds, and 0 if either names none."""
    return cosine(a.kinds, b.kinds, _DOUBT) - _CONTRADICTION * _clarity(a) * _clarity(b)


def lone_concern(a: Profile, b: Profile) -> float:
    """How surely, up to 1, `a` raises a concern such as security of which `b` shows no sign."""
    ours, theirs = _families(a), _families(b)
    return max(min(1, ours.get(c, 0)) * max(0, 1 - 2 * theirs.get(c, 0)) for c in _CONCERNS)


def _clarity(each: Profile) -> float:
    return min(1, max(each.kinds.values(), default=0))


def _families(each: Profile) -> dict[str, float]:
    families: dict[str, float] = {}
    for kind, evidence in each.kinds.items():
        family = kind.partition(":")[0]
        families[family] = families.get(family, 0) + evidence
    return families
