"""A finding as the matcher sees it: weighted terms, kinds of defect, and a place."""

from msgspec import Struct

from sayso.findings import Finding
from sayso.matching.lexicon import lexicon
from sayso.matching.words import stem, tokens

Terms = dict[str, float]

_DETAIL_WEIGHT = 0.6
_MAX_CHARACTERS = 2_000


class Profile(Struct, frozen=True):
    finding: Finding
    terms: Terms
    concepts: frozenset[str]
    code: frozenset[str]
    """The terms of the quoted code."""


def profile(finding: Finding) -> Profile:
    title, concepts = _read(finding.title)
    detail, more = _read(finding.detail)
    terms = {term: weight * _DETAIL_WEIGHT for term, weight in detail.items()} | title
    return Profile(finding, terms, frozenset(concepts or more), frozenset(_read(finding.quote)[0]))


def _read(text: str) -> tuple[Terms, set[str]]:
    known = lexicon()
    terms: Terms = {}
    stems = []
    for parts in tokens(text[:_MAX_CHARACTERS]):
        stems.append(stem("".join(parts)))
        for word in (stems[-1], *map(stem, parts)):
            term = known.synonyms.get(word, word)
            if len(term) > 1 and (weight := known.weights.get(term, 1.0)):
                terms[term] = weight
    concepts = known.concepts(stems)
    return terms | {f"<{concept}>": 1.0 for concept in sorted(concepts)}, concepts
