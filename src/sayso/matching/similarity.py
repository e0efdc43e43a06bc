"""How alike two findings are, from 0 to 1. They are one issue from `THRESHOLD`.

The further apart they stand, the more they must share: on one line, a word or a kind of defect;
within 10 lines, close wording and kind; beyond that, closer wording and an identifier.
"""

from msgspec.structs import replace

from sayso.findings import Finding
from sayso.matching import same_code
from sayso.matching.kinds import kinship
from sayso.matching.lexicon import lexicon
from sayso.matching.place import Distance, distance
from sayso.matching.profile import Profile, cosine, profile

THRESHOLD = 0.27

# How much the kind of defect adds to the wording. It tells more, the closer the findings are.
_KINDS = 0.1
_NEAR_KINDS = 0.6
_NEAR_FACTOR = 0.8
_FAR_FACTOR = 0.6
# With no other findings to show which words the whole change shares, all pairs look more alike.
_LONE_PAIR_THRESHOLD = 0.4
_SURE_THRESHOLD = 0.35
# Long findings about one piece of code share its vocabulary even when their issues differ. So
# length takes from the score, and at the length of a full reply it also raises a ruling's bar.
_TERSE_TERMS = 8
_CHANCE_PER_TERM = 0.005
_FULL_TERMS = 16
_SURE_PER_TERM = 0.01
_MOST_TERMS = 28


def same_issue(a: Finding, b: Finding) -> bool:
    """Whether two findings report one issue, judged with no other findings to compare."""
    first, second = profile(a), profile(b)
    placed = distance(first.place, second.place) is not Distance.UNKNOWN
    return similarity(first, second) >= (THRESHOLD if placed else _LONE_PAIR_THRESHOLD)


def surely_same_issue(a: Finding, b: Finding) -> bool:
    """Of two findings about the same code, where a wrong "yes" would hide one of them."""
    b = replace(b, path=a.path, line=a.line)
    first, second = profile(a), profile(b)
    if not _same_words(first, second):
        bar = _SURE_THRESHOLD + _SURE_PER_TERM * _terms_past(_FULL_TERMS, first, second)
        return similarity(first, second) >= bar
    if not (a.detail and b.detail):
        return True
    # A title such as "Missing validation" fits many faults, so the details must not disagree.
    return similarity(*(profile(replace(f, title=f.detail, detail="")) for f in (a, b))) > 0


def similarity(a: Profile, b: Profile) -> float:
    apart = distance(a.place, b.place)
    if apart is Distance.SAME_CODE:
        return _about_same_code(a, b)
    if apart is Distance.OTHER_FILE or _name_other_code(a, b):
        return 0.0
    if apart is Distance.UNKNOWN:
        return _wording(a, b) or float(_same_words(a, b))
    if a.finding.rule and a.finding.rule == b.finding.rule:  # a rule reports each place apart
        return 0.0
    if apart is Distance.NEAR:
        return _beyond_chance(_wording(a, b, _NEAR_KINDS), a, b) * _NEAR_FACTOR
    return _beyond_chance(_wording(a, b), a, b) * _FAR_FACTOR if a.named & b.named else 0.0


def _about_same_code(a: Profile, b: Profile) -> float:
    if _same_words(a, b):
        return 1.0
    if _is_stock(a, b):
        a, b = (profile(replace(each.finding, detail="")) for each in (a, b))
    return _beyond_chance(same_code.likeness(a, b), a, b)


def _beyond_chance(score: float, a: Profile, b: Profile) -> float:
    return _bounded(score - _CHANCE_PER_TERM * _terms_past(_TERSE_TERMS, a, b))


def _terms_past(length: int, a: Profile, b: Profile) -> int:
    """By how many terms the shorter of the two exceeds `length`."""
    return max(0, min(len(a.terms), len(b.terms), _MOST_TERMS) - length)


def _same_words(a: Profile, b: Profile) -> bool:
    return a.finding.title.casefold() == b.finding.title.casefold()


def _wording(a: Profile, b: Profile, kinds: float = _KINDS) -> float:
    wording = cosine(a.title, b.title) if _is_stock(a, b) else cosine(a.terms, b.terms)
    return _bounded(wording + kinds * kinship(a, b))


def _bounded(score: float) -> float:
    return min(1, max(0, score))


def _is_stock(a: Profile, b: Profile) -> bool:
    """Both have one detail, and it does not bear on both titles."""
    detail = a.finding.detail
    return bool(detail) and detail == b.finding.detail and not all(map(_detail_bears, (a, b)))


def _detail_bears(each: Profile) -> bool:
    repeated = (term for term, weight in each.title.items() if each.terms[term] > weight)
    return any(term not in lexicon().weights for term in repeated)


def _name_other_code(a: Profile, b: Profile) -> bool:
    """Each title names a part of its own quote that the other finding knows nothing of."""
    return bool(a.quoted and b.quoted) and all(
        any(term not in other.terms for term in (one.quoted & one.title.keys()) - other.quoted)
        for one, other in ((a, b), (b, a))
    )
