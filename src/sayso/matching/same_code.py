"""How alike two findings are that point at the same code.

The place alone brings them to the edge of being one issue, whatever their words. What keeps them
apart is evidence that they speak of different kinds of defect, or of different parts of the code.
"""

from sayso.matching.kinds import kinship, lone_concern
from sayso.matching.profile import Profile, cosine

# These are in the proportions that a logistic regression over labelled pairs gave.
_PLACE = 0.26
_WORDING = 0.48
_KINDS = 0.66
_LONE_CONCERN = 0.08
# One shared word says little, even if it is half of a terse title.
_DOUBT = 1.0
_SAME_SENTENCE = 0.7


def likeness(a: Profile, b: Profile) -> float:
    if _same_said_of_other_parts(a, b):
        return 0.0
    if not (a.kinds or b.kinds or (a.finding.title + b.finding.title).isascii()):
        return cosine(a.terms, b.terms)  # the tables are English, so their silence says nothing
    score = _PLACE + _WORDING * cosine(a.terms, b.terms, _DOUBT) + _KINDS * kinship(a, b)
    return score - _LONE_CONCERN * max(lone_concern(a, b), lone_concern(b, a))


def _same_said_of_other_parts(a: Profile, b: Profile) -> bool:
    """As in "user may be None" and "coupon may be None"."""
    code = a.quoted | b.quoted
    ours = (code & a.title.keys()) - b.terms.keys()
    theirs = (code & b.title.keys()) - a.terms.keys()
    if not (ours and theirs):
        return False
    first, second = ({t: w for t, w in each.title.items() if t not in code} for each in (a, b))
    return cosine(first, second) >= _SAME_SENTENCE
