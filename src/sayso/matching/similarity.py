"""How alike two findings are, from 0 up. They are one issue from `THRESHOLD`."""

import math

from sayso.findings import Finding
from sayso.matching.lexicon import lexicon
from sayso.matching.place import Distance, distance
from sayso.matching.profile import Profile, Terms, is_kind, profile

THRESHOLD = 0.27

_NEAR_FACTOR = 0.8
_FAR_FACTOR = 0.6
# Any two findings about the same code name it. What counts there is what they say of it.
_SAME_CODE_NAME_FACTOR = 0.6
_SAME_CODE_KIND_FACTOR = 2.5
_OTHER_KIND_FACTOR = 0.5
# With no other findings to show which words the whole change shares, all pairs look more alike.
_LONE_PAIR_THRESHOLD = 0.4


def same_issue(a: Finding, b: Finding) -> bool:
    """Whether two findings report one issue, judged with no other findings to compare."""
    first, second = profile(a), profile(b)
    placed = distance(first.place, second.place) is not Distance.UNKNOWN
    return similarity(first, second) >= (THRESHOLD if placed else _LONE_PAIR_THRESHOLD)


def similarity(a: Profile, b: Profile) -> float:
    apart = distance(a.place, b.place)
    if apart is Distance.SAME_CODE:
        return _about_same_code(a, b)
    if apart is Distance.OTHER_FILE or _name_other_code(a, b):
        return 0.0
    if apart is Distance.UNKNOWN:
        return _wording(a, b, {}) or float(_same_words(a, b))
    if a.finding.rule and a.finding.rule == b.finding.rule:  # a rule reports each place apart
        return 0.0
    if apart is Distance.NEAR:
        return _wording(a, b, {}) * _NEAR_FACTOR
    return _wording(a, b, {}) * _FAR_FACTOR if a.named & b.named else 0.0


def _about_same_code(a: Profile, b: Profile) -> float:
    if _same_words(a, b):
        return 1.0
    names = a.quoted | b.quoted | a.named | b.named | (a.path & b.path)
    factors = dict.fromkeys(names, _SAME_CODE_NAME_FACTOR)
    factors |= dict.fromkeys(filter(is_kind, (*a.terms, *b.terms)), _SAME_CODE_KIND_FACTOR)
    score = _wording(a, b, factors)
    return score * _OTHER_KIND_FACTOR if _name_other_kinds(a, b) else score


def _same_words(a: Profile, b: Profile) -> bool:
    return a.finding.title.casefold() == b.finding.title.casefold()


def _wording(a: Profile, b: Profile, factors: Terms) -> float:
    alike = a.finding.detail == b.finding.detail
    if alike and not (_detail_bears_on_title(a, factors) and _detail_bears_on_title(b, factors)):
        return _cosine(a.title, b.title, factors)  # the detail is stock text
    return _cosine(a.terms, b.terms, factors)


def _detail_bears_on_title(each: Profile, factors: Terms) -> bool:
    repeated = (term for term, weight in each.title.items() if each.terms[term] > weight)
    return any(factors.get(term, 1) >= 1 and term not in lexicon().weights for term in repeated)


def _cosine(a: Terms, b: Terms, factors: Terms) -> float:
    if not (shared := a.keys() & b.keys()):
        return 0.0
    if factors:
        a, b = ({term: w * factors.get(term, 1) for term, w in each.items()} for each in (a, b))
    dot = math.fsum([a[term] * b[term] for term in shared])
    return dot / (math.hypot(*a.values()) * math.hypot(*b.values()))


def _name_other_kinds(a: Profile, b: Profile) -> bool:
    """Each title names a kind of defect, and none that comes up in the other finding."""
    ours, theirs = (set(filter(is_kind, each.title)) for each in (a, b))
    return bool(ours and theirs) and ours.isdisjoint(b.terms) and theirs.isdisjoint(a.terms)


def _name_other_code(a: Profile, b: Profile) -> bool:
    """Each title names a part of its own quote that the other finding knows nothing of."""
    return bool(a.quoted and b.quoted) and all(
        any(term not in other.terms for term in (one.quoted & one.title.keys()) - other.quoted)
        for one, other in ((a, b), (b, a))
    )
