"""How alike two findings are in the light of all the others, with bounded work for each."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from operator import itemgetter

from msgspec.structs import replace

from sayso.matching.place import Distance, distance
from sayso.matching.profile import Profile, Terms
from sayso.matching.similarity import similarity

_RIVAL_WEIGHT = 0.35
# With no place to bear it out, the wording has to be closer.
_UNPLACED_DOUBT = 0.03
_RESTATEMENT_LIKENESS = 0.6
_RESTATEMENT_FIT = 0.9
# Only those that share most with a finding are compared with it.
_CANDIDATES = 16
_NEIGHBOURS_PER_TERM = 20
_PLACE_WEIGHT = 4.0


class Comparisons:
    def __init__(self, reviewers: list[str], profiles: list[Profile]) -> None:
        self._reviewers, self._profiles = reviewers, _weighted_by_rarity(profiles)
        self._known: dict[tuple[int, int], float] = {}
        self.pairs = set(_candidates(reviewers, self._profiles))
        """Those that are worth a look."""
        self._offers: dict[tuple[int, str], list[tuple[float, int]]] = defaultdict(list)
        for a, b in self.pairs:
            self._offers[a, reviewers[b]].append((self.likeness(a, b), b))
            self._offers[b, reviewers[a]].append((self.likeness(a, b), a))
        for offers in self._offers.values():
            offers[:] = sorted(offers)[-2:]

    def likeness(self, a: int, b: int) -> float:
        pair = (a, b) if a < b else (b, a)
        if pair not in self._known:
            self._known[pair] = similarity(self._profiles[a], self._profiles[b])
        return self._known[pair]

    def margin(self, a: int, b: int) -> float:
        """Likeness tells less when the same reviewer has another finding that fits as well."""
        apart = distance(self._profiles[a].place, self._profiles[b].place)
        if apart is Distance.SAME_CODE:
            return self.likeness(a, b)  # there, the place alone makes any rival somewhat alike
        rivalry = _RIVAL_WEIGHT * max(self._rival(a, b), self._rival(b, a))
        return self.likeness(a, b) - rivalry - (_UNPLACED_DOUBT if apart is Distance.UNKNOWN else 0)

    def restatements(self, members: list[int]) -> set[int]:
        """Rivals of `members` that say much what they do, and fit the rest about as well."""
        found = set()
        for member in members:
            rest = [n for n in members if n != member]
            rivals = {
                r for n in rest for _, r in self._offers.get((n, self._reviewers[member]), ())
            }
            found |= {
                rival
                for rival in rivals - {member}
                if self._profiles[rival].finding.place == self._profiles[member].finding.place
                and self.likeness(rival, member) >= _RESTATEMENT_LIKENESS
                and self._fit(rival, rest) >= _RESTATEMENT_FIT * self._fit(member, rest)
            }
        return found

    def _fit(self, finding: int, others: list[int]) -> float:
        return math.fsum(self.likeness(finding, other) for other in others)

    def _rival(self, a: int, b: int) -> float:
        offers = self._offers.get((a, self._reviewers[b]), ())
        return max((score for score, other in offers if other != b), default=0)


def _weighted_by_rarity(profiles: list[Profile]) -> list[Profile]:
    counts = Counter(term for each in profiles for term in each.terms)
    # A term that just three findings share is as telling as any can be.
    rarity = {
        term: 1 + math.log((1 + len(profiles)) / (1 + max(count, 3)))
        for term, count in counts.items()
    }

    def weighted(terms: Terms) -> Terms:
        return {term: weight * rarity[term] for term, weight in terms.items()}

    return [replace(p, title=weighted(p.title), terms=weighted(p.terms)) for p in profiles]


def _candidates(reviewers: list[str], profiles: list[Profile]) -> Iterator[tuple[int, int]]:
    """For each finding, those of other reviewers that share most with it."""
    features = [_features(each) for each in profiles]
    holders: dict[str, list[int]] = defaultdict(list)
    for n, terms in enumerate(features):
        for term in terms:
            holders[term].append(n)
    passed: Counter[str] = Counter()
    for n, terms in enumerate(features):
        shared: dict[int, float] = defaultdict(float)
        for term, weight in terms.items():
            at = passed[term]
            for other in holders[term][
                max(0, at - _NEIGHBOURS_PER_TERM) : at + _NEIGHBOURS_PER_TERM
            ]:
                shared[other] += weight
        passed.update(terms.keys())
        others = [item for item in shared.items() if reviewers[item[0]] != reviewers[n]]
        others.sort(key=itemgetter(1), reverse=True)
        yield from ((min(n, other), max(n, other)) for other, _ in others[:_CANDIDATES])


def _features(each: Profile) -> Terms:
    place = each.place
    marks = (f"{place.file}:{mark}" for mark in ("", place.line, place.quote) if place.file)
    return each.terms | each.kinds | dict.fromkeys(marks, _PLACE_WEIGHT)
