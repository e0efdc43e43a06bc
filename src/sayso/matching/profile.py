"""A finding as the matcher sees it: weighted terms, the code it is about, and its place."""

import math
import re

from msgspec import Struct

from sayso.findings import Finding
from sayso.matching.lexicon import Cues, lexicon
from sayso.matching.place import Place, read_place, without_places
from sayso.matching.words import Word, words

Terms = dict[str, float]

_MAX_CHARACTERS = 1_500
_PART_WEIGHT = 0.5
_DETAIL_WEIGHT = 0.7
# A reviewer who says "timeout" of `timeout = 0` may only be pointing at the code.
_QUOTED_CUE_WEIGHT = 0.3
# Reviewers name the fault first, and go on to what follows from it and how to mend it.
_WORDS_TO_HALF_WEIGHT = 40
_NAMED_CODE = r"`[^`]{1,80}`|\b\w++(?=\()|\b\w++(?:\.\w++)++|\b\w*?(?:[^\W_]_\w|[a-z][A-Z])\w*+"


class Profile(Struct, frozen=True):
    finding: Finding
    title: Terms
    terms: Terms
    """Of title and detail."""
    kinds: Cues
    """The evidence for each kind of defect, named or only suggested."""
    quoted: frozenset[str]
    """The terms of the quote."""
    named: frozenset[str]
    """The terms of what the text writes as code."""
    place: Place


def profile(finding: Finding) -> Profile:
    title, detail = finding.title[:_MAX_CHARACTERS], finding.detail[:_MAX_CHARACTERS]
    place = read_place(finding, f"{title}\n{detail}")
    title, detail = without_places(title), without_places(detail)
    quoted = _code(finding.quote)
    named = _code(" ".join(re.findall(_NAMED_CODE, f"{title}\n{detail}")))
    title_words, detail_words = list(words(title)), list(words(detail))
    title_terms = _terms(title_words)
    terms = _joined(title_terms, _terms(detail_words))
    kinds = _joined(_kinds(title_words, quoted), _kinds(detail_words, quoted))
    return Profile(finding, title_terms, terms, kinds, quoted, named, place)


def cosine(a: Terms, b: Terms, doubt: float = 0) -> float:
    """`doubt` is the weight of a further term on each side, which the other lacks."""
    if not (shared := a.keys() & b.keys()):
        return 0.0
    dot = math.fsum([a[term] * b[term] for term in shared])
    return dot / (math.hypot(doubt, *a.values()) * math.hypot(doubt, *b.values()))


def _joined(title: Terms, detail: Terms) -> Terms:
    return title | {term: title.get(term, 0) + w * _DETAIL_WEIGHT for term, w in detail.items()}


def _code(text: str) -> frozenset[str]:
    return frozenset(_terms(list(words(text[:_MAX_CHARACTERS]))))


def _terms(found: list[Word]) -> Terms:
    known = lexicon()
    terms: Terms = {}
    for at, (whole, parts) in enumerate(found):
        for n, word in enumerate((whole, *parts)):
            term = known.synonyms.get(word, word)
            if len(term) > 1 and (weight := known.weights.get(term, 1.0)):
                weight *= (_PART_WEIGHT if n else 1) / (1 + at / _WORDS_TO_HALF_WEIGHT)
                terms[term] = terms.get(term, 0) + weight
    return terms


def _kinds(found: list[Word], quoted: frozenset[str]) -> Cues:
    known = lexicon()
    kinds: Cues = {}
    for word, cues in known.cues([word for word, _ in found]):
        share = _QUOTED_CUE_WEIGHT if known.synonyms.get(word, word) in quoted else 1
        share /= math.sqrt(max(1, sum(cues.values())))  # a phrase with several meanings
        for kind, sureness in cues.items():
            kinds[kind] = kinds.get(kind, 0) + sureness * share
    return kinds
