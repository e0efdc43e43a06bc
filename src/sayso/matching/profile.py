"""A finding as the matcher sees it: weighted terms, the code it is about, and its place."""

import re

from msgspec import Struct

from sayso.findings import Finding
from sayso.matching.lexicon import lexicon
from sayso.matching.place import Place, read_place, without_places
from sayso.matching.words import words

Terms = dict[str, float]

_MAX_CHARACTERS = 1_500
_PART_WEIGHT = 0.5
_KIND_WEIGHT = 0.6
_DETAIL_WEIGHT = 0.7
# Reviewers name the fault first, and go on to what follows from it and how to mend it.
_WORDS_TO_HALF_WEIGHT = 40
_NAMED_CODE = r"`[^`]{1,80}`|\b\w++(?=\()|\b\w++(?:\.\w++)++|\b\w*?(?:[^\W_]_\w|[a-z][A-Z])\w*+"


class Profile(Struct, frozen=True):
    finding: Finding
    title: Terms
    terms: Terms
    """Of title and detail. A kind of defect is a term too, written as "<race>"."""
    quoted: frozenset[str]
    """The terms of the quote."""
    named: frozenset[str]
    """The terms of what the text writes as code."""
    path: frozenset[str]
    """The terms of the path."""
    place: Place


def profile(finding: Finding) -> Profile:
    title, detail = finding.title[:_MAX_CHARACTERS], finding.detail[:_MAX_CHARACTERS]
    place = read_place(finding, f"{title}\n{detail}")
    title, detail = without_places(title), without_places(detail)
    title_terms = _terms(title)
    terms = dict(title_terms)
    for term, weight in _terms(detail).items():
        terms[term] = terms.get(term, 0) + weight * _DETAIL_WEIGHT
    named = " ".join(re.findall(_NAMED_CODE, f"{title}\n{detail}"))
    quoted, path = _code(finding.quote), _code(finding.path or "")
    return Profile(finding, title_terms, terms, quoted, _code(named), path, place)


def is_kind(term: str) -> bool:
    return term.startswith("<")


def _code(text: str) -> frozenset[str]:
    return frozenset(term for term in _terms(text[:_MAX_CHARACTERS]) if not is_kind(term))


def _terms(text: str) -> Terms:
    if not text:
        return {}
    known = lexicon()
    found = list(words(text))
    mentions = [(at, word, 1.0) for at, (word, _) in enumerate(found)]
    mentions += [(at, part, _PART_WEIGHT) for at, (_, parts) in enumerate(found) for part in parts]
    mentions += [(at, kind, _KIND_WEIGHT) for at, kind in known.kinds([word for word, _ in found])]
    terms: Terms = {}
    for at, word, share in mentions:
        term = known.synonyms.get(word, word)
        if len(term) > 1 and (weight := share * known.weights.get(term, 1.0)):
            terms[term] = terms.get(term, 0) + weight / (1 + at / _WORDS_TO_HALF_WEIGHT)
    return terms
