"""Whether a clause tells of something that the writer did themselves."""

from collections.abc import Iterator

from sayso.gates.text.languages import ENGLISH
from sayso.gates.text.markdown import without_code
from sayso.gates.text.statements import Part, Statement
from sayso.scan.vocabulary import Span

_CONTINUING = ("and", "comma", "so")
_MAX_VERBS = 3
_NAMING = ("word", "name", "code", "test", "checks", "ci", "build", "it", "that", "we")


def own_deeds(statement: Statement, verbs: str) -> Iterator[Part]:
    """The clauses in which a phrase of the class `verbs` is asserted of the writer.

    A terse "checked it" and a passive "it was checked" count too.
    """
    if not statement.has(verbs) or statement.text.rstrip("*_) ").endswith(("?", "？")):
        return
    is_speaking = is_of_others = False
    for part in statement.parts:
        continues = part.clause.link in _CONTINUING
        is_speaking = part.has("first-person") or (is_speaking and continues)
        is_of_others = not is_speaking and (_names_others(part) or (is_of_others and continues))
        spans = [] if is_of_others or _only_quotes(part, verbs) else part.spans(verbs)
        asserted = (span for span in spans[:1] if _is_asserted(part, span))
        is_own = any(_is_of_writer(part, span, is_speaking=is_speaking) for span in asserted)
        if is_own or any(_is_dated(part, span) for span in spans[:_MAX_VERBS]):
            yield part


def _only_quotes(part: Part, verbs: str) -> bool:
    """A verb in a code span is a name or a label."""
    is_in_code = any(part.read(t.text).has(verbs) for t in part.tokens if t.tag == "code")
    return is_in_code and not part.read(without_code(part.text)).has(verbs)


def _is_dated(part: Part, verb: Span) -> bool:
    """In "nothing flickered when I reloaded", neither "nothing" nor "when" unsays the deed."""
    before = part.read(" ".join(part.folded[: verb[0]].split()[-2:]))
    return before.has("past-when") and not part.statement.tagged("maybe", "said")


def _is_asserted(part: Part, verb: Span) -> bool:
    before, after = part.read(part.folded[: verb[0]]), part.read(part.folded[verb[1] :])
    scope = after if part.clause.verb_last else before
    if scope.is_negated or before.is_reported:
        return False
    is_stated = part.clause.asserts(0) or part.words[-1] == "once"
    return part.opens_with("past-when") or (is_stated and not scope.is_supposed)


def _names_others(part: Part) -> bool:
    return part.clause.has("you") or part.clause.has_trait("other")


def _is_of_writer(part: Part, verb: Span, *, is_speaking: bool) -> bool:
    """Only English needs a subject: the other languages drop it, or have it in their phrases."""
    before = part.read(part.folded[: verb[0]])
    if before.words[-1:] == ["you"]:
        return False  # "I see you ran it"
    if part.language != ENGLISH or part.read(part.folded[: verb[1]]).has("first-person"):
        return True
    is_past = part.folded[slice(*verb)].endswith("ed")
    if is_past and before.words[-1:] == ["we"]:
        return True
    is_passive = part.read(" ".join(before.words[-2:])).has("was-done")
    if before.words[-1:] == ["s"]:
        return False  # "the branch's refreshed jobs"
    is_order = part.statement.is_order and not (is_speaking or is_past)
    return is_passive or part.has("introduces-reading") or not (before.tagged(*_NAMING) or is_order)
