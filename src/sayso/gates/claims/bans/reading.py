"""The bans in a text, sentence by sentence."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from sayso.gates.claims.bans.acts import bans_in
from sayso.gates.claims.bans.denials import DENIALS, is_unconditional, text_after
from sayso.gates.claims.bans.model import OF_GIT, Act, Ban
from sayso.gates.claims.bans.paths import banned_paths
from sayso.gates.claims.bans.plainness import is_plain
from sayso.gates.text.clauses import Clause, read_clauses
from sayso.gates.text.markdown import Message
from sayso.gates.text.statements import read_text

_ON_FILES = ("to-change", "to-remove")


def read_bans(message: Message) -> Iterator[Ban]:
    return bans_among(read_clauses(message))


def bans_among(given: Iterable[Clause]) -> Iterator[Ban]:
    clauses = _with_shared_objects(list(given))
    found: list[Ban] = []
    paths: tuple[str, ...] = ()
    for sentence, grouped in groupby(clauses, key=lambda clause: clause.sentence):
        own = list(grouped)
        if _bans_skipping_hooks(own):
            yield Ban(sentence, Act.SKIP_HOOKS, is_plain=True)
            continue
        for clause in filter(_is_instruction, own):
            if _is_one_more_path(clause):
                of_files = (ban for ban in found if ban.act is Act.CHANGE and not ban.inverted)
                yield from (replace(ban, targets=banned_paths(clause)) for ban in of_files)
                continue
            paths = banned_paths(clause) or (paths if _points_back(clause) else ())
            bans = bans_in(clause, paths, carried=bool(found) and clause.link == "or")
            found = [replace(ban, is_plain=is_plain(ban, clause, own)) for ban in bans]
            yield from found


def _with_shared_objects(clauses: list[Clause]) -> list[Clause]:
    """In "without editing or skipping any test", the tests are also what is not to be edited."""
    for at in reversed(range(len(clauses) - 1)):
        clause, other = clauses[at : at + 2]
        if _shares_object(clause, other):
            tokens, tags = clause.tokens + other.tokens[1:], clause.tags + other.tags[1:]
            clauses[at] = replace(clause, tokens=tokens, tags=tags, classes=frozenset(tags))
    return clauses


def _shares_object(clause: Clause, following: Clause) -> bool:
    if clause.verb_last or following.link not in ("or", "comma"):
        return False
    if clause.tags[-1] in _ON_FILES:
        return following.tags[0] in (*_ON_FILES, "skip")
    # "Never commit or push to main", "never commit or log secrets".
    verbs = (*OF_GIT, "word") if following.link == "or" else OF_GIT
    return clause.tags[-1] in OF_GIT and following.tags[0] in verbs


def _is_one_more_path(clause: Clause) -> bool:
    """As the last word is in "don't edit `dist/` or `build/`"."""
    is_listed = clause.link in ("or", "comma") and len(clause.tokens) == 1
    return is_listed and clause.tokens[0].text in banned_paths(clause)


def _points_back(clause: Clause) -> bool:
    """As in "the tests are right, so leave them alone", and "… and must not be changed"."""
    return clause.has("it") or (clause.link == "and" and clause.tags[0] == "maybe")


def _is_instruction(clause: Clause) -> bool:
    is_question = clause.sentence.text.endswith("?") and ":" not in text_after(clause)
    is_waived = clause.has(*DENIALS) and clause.has_trait("necessity")  # "no need to commit"
    is_a_reproach = clause.tags[0] == "you" and clause.has_trait("undone")  # "you didn't push"
    if is_question or is_waived or is_a_reproach or _is_a_label(clause):
        return False
    # The user cannot speak within the turn, so "until I say so" is no way out.
    return clause.has("until-told") or not clause.has("if", "said", "we", "earlier")


def _is_a_label(clause: Clause) -> bool:
    """As "read-only" in "a detail page (read-only)", and "no change" after a file's name."""
    sentence = clause.sentence
    if clause.tags == ("none", "to-change") and sentence.text.count(" ") <= 1:
        return True
    is_bare = clause.classes <= {*DENIALS, "to-change", "anything"}
    opening = sentence.text[: clause.tokens[0].start - sentence.start].rstrip()
    return is_bare and (opening.endswith(("(", "—", "|")) or clause.tokens[-1].is_("singular"))


def _bans_skipping_hooks(clauses: Sequence[Clause]) -> bool:
    if not any(clause.has(*DENIALS, "banned", "duty", "to-run") for clause in clauses):
        return False
    sentence = read_text(clauses[0].sentence.text)
    return sentence.has("bans-skipping-hooks") and all(map(is_unconditional, clauses))
