"""The files that a clause of a request speaks of."""

from sayso.gates.claims.subjects import subjects
from sayso.gates.facts.paths import family, looks_like_file
from sayso.gates.text.clauses import Clause

ANY_FILE, ANY_CODE, TEST_FILES = "*", "*code", "tests"

_KNOWN_BY_STEM = ("readme", "changelog", "license", "makefile", "dockerfile")


def banned_paths(clause: Clause) -> tuple[str, ...]:
    """The paths that it names, or else one of the three kinds above, or nothing."""
    named = (token.text for token in clause.tokens if token.tag in ("code", "name", "word"))
    if paths := tuple(filter(_is_path, named)):
        return () if _bans_part_of_file(clause) else paths
    if _means_all_tests(clause):
        return (TEST_FILES,)
    if _means_all_files(clause):
        return (ANY_CODE if clause.speaks_of_code() else ANY_FILE,)
    return ()


def _is_path(word: str) -> bool:
    is_dotfile = word.startswith(".") and word[1:].isalpha()
    is_file = looks_like_file(word) or word.lower() in _KNOWN_BY_STEM
    return is_file or is_dotfile or "/" in word


def _bans_part_of_file(clause: Clause) -> bool:
    """As in "don't change the signatures in `cart.py`", which leaves the rest of it open."""
    tokens = clause.tokens
    triples = zip(tokens, tokens[1:], tokens[2:], strict=False)
    inside = (part for part, joint, file in triples if joint.is_("within") and family(file.text))
    return clause.has("not", "none", "alone") and any(p.tag in ("word", "code") for p in inside)


def _means_all_tests(clause: Clause) -> bool:
    if clause.has_trait("test-files"):
        return True
    is_qualified = any(subject.qualifiers for _, _, subject in subjects(clause))
    return clause.has("test") and not (is_qualified or clause.has("tier", "whole", "part"))


def _means_all_files(clause: Clause) -> bool:
    unknown_allowed = 0 if clause.link == "comma" else 1
    if clause.has("part") or clause.unknown() > unknown_allowed:
        return False
    return clause.has("anything") or _bans_every_change(clause)


def _bans_every_change(clause: Clause) -> bool:
    """As in "make no edits", unlike "without a version change"."""
    is_of_a_kind = clause.tags[-2:-1] in (("word",), ("label",)) and not clause.verb_last
    return clause.has("none") and clause.tags[-1] == "to-change" and not is_of_a_kind
