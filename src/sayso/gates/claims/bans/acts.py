"""The acts that one clause forbids."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sayso.gates.claims.bans.denials import DENIALS, ban_itself, is_forbidden, text_after
from sayso.gates.claims.bans.model import Act, Ban
from sayso.gates.claims.bans.paths import ANY_CODE, ANY_FILE, TEST_FILES
from sayso.gates.text.clauses import Clause
from sayso.gates.text.statements import read_text

_ACTS = {
    "to-push": Act.PUSH,
    "to-commit": Act.COMMIT,
    "to-change": Act.CHANGE,
    "to-remove": Act.REMOVE,
    "to-install": Act.INSTALL,
    "to-run": Act.TEST,
    "to-create": Act.CREATE,
    "to-read": Act.READ,
}
_PASSIVES = {"changed": Act.CHANGE, "push": Act.PUSH, "commit": Act.COMMIT}
QUOTED_COMMANDS = {"git commit": Act.COMMIT, "git push": Act.PUSH}
# By the class of phrases that names the operation, the words that show it in a command.
_OPERATIONS = {
    "rebase": ("git rebase", "--rebase"),
    "amend": ("--amend",),
    "stash": ("git stash",),
    "merge": ("pr merge",),
    "rename": ("mv",),
    "force-push": ("push --force", "push -f", "--force-with-lease"),
    "autofix": ("--fix",),
}
FORCED_PUSH = _OPERATIONS["force-push"]

_OPTION = r"(?:\w+ )?`?(--[a-z][\w-]+)"
_NAMING = ("word", "code", "name", "label")
_NO_OBJECT = frozenset({"anything", "it", "glue", "test", "measure"})
_OBJECTS = frozenset({"word", "measure", "fail", "changed"})
MAX_UNKNOWN = 3


def bans_in(clause: Clause, paths: tuple[str, ...], *, carried: bool) -> Iterator[Ban]:
    """With `carried`, the clause goes on from a ban, as "push" does in "don't commit or push"."""
    sentence = clause.sentence
    ending = sentence.text[clause.tokens[-1].start - sentence.start :]
    if clause.has(*DENIALS) and (option := re.match(_OPTION, ending)):
        yield Ban(sentence, Act.USE, (option[1],))
    if paths and _protects_paths(clause):
        yield Ban(sentence, Act.CHANGE, paths)
    if not paths and _protects_names(clause):
        yield Ban(sentence, Act.REDEFINE, _names(clause))
    yield from _banned_commands(clause, carried=carried)
    for at in range(len(clause.tags)):
        if (act := _act_at(clause, at)) is None:
            continue
        is_banned = carried or is_forbidden(clause, at)
        is_inverted = clause.has("except") or clause.has_trait("outside")
        if is_banned and act in (Act.COMMIT, Act.PUSH):
            branches = _branches(clause, at)
            if not is_inverted and (branches or paths in ((), (ANY_FILE,), (ANY_CODE,))):
                yield Ban(sentence, act, branches)
        elif is_banned:
            yield Ban(sentence, act, paths, inverted=is_inverted)
        elif act is Act.CHANGE and _confines(clause, paths):
            yield Ban(sentence, act, paths, inverted=True)


def _act_at(clause: Clause, at: int) -> Act | None:
    tag = clause.tags[at]
    passive = _PASSIVES.get(tag) if clause.has("maybe") else None  # "must not be changed"
    act = passive or _ACTS.get(tag)
    if act in (Act.COMMIT, Act.PUSH) and _has_object(clause, at):
        return None
    return None if act is Act.INSTALL and clause.has_trait("global") else act


def _confines(clause: Clause, paths: tuple[str, ...]) -> bool:
    """As in "only edit `cart.py`", unlike "`cart.py` may change only to fix it"."""
    if not clause.has("only"):
        return False
    rest = clause.tokens[clause.tags.index("only") + 1 :]
    limits_something_else = rest and not clause.verb_last and all(t.text not in paths for t in rest)
    return not limits_something_else and bool(paths) and TEST_FILES not in paths


def _protects_paths(clause: Clause) -> bool:
    is_contrast = clause.tags[:3] == ("not", "the", "test")  # "fix the code, not the tests"
    return is_contrast or _leaves_alone(clause) or clause.tags[-1] == "banned"


def _protects_names(clause: Clause) -> bool:
    """As in "leave the version alone" and "don't change `total`"."""
    if clause.has("except", "part") or clause.unknown() > MAX_UNKNOWN:
        return False
    verbs = (at for at, tag in enumerate(clause.tags) if tag == "to-change")
    return _leaves_alone(clause) or any(is_forbidden(clause, at) for at in verbs)


def _leaves_alone(clause: Clause) -> bool:
    """As in "leave the tests alone", unlike "that alone should not matter"."""
    if not clause.has("alone"):
        return False
    return {"maybe", "not"}.isdisjoint(clause.tags[clause.tags.index("alone") :])


def _names(clause: Clause) -> tuple[str, ...]:
    """With the key that a manifest has for the version, whatever the language calls it."""
    words = (token.text.removesuffix("'s") for token in clause.tokens if token.tag in _NAMING)
    version = ("version",) if read_text(clause.sentence.text).has("topic:version") else ()
    return (*(word.removesuffix("()") for word in words), *version)


def _banned_commands(clause: Clause, *, carried: bool) -> Iterator[Ban]:
    for at, token in enumerate(clause.tokens):
        rest = {each.tag for each in ban_itself(clause, at + 1)}
        operation = next((name for name in token.traits if name in _OPERATIONS), None)
        is_quoted = token.tag == "code" and token.text in QUOTED_COMMANDS
        if is_quoted and (carried or is_forbidden(clause, at)):
            yield Ban(clause.sentence, QUOTED_COMMANDS[token.text], _branches(clause, at))
        elif not is_forbidden(clause, at):
            continue
        elif token.tag == "to-run" and (name := _one_name(clause, at)):
            yield Ban(clause.sentence, Act.RUN, (name,))
        elif token.tag == "skip" and {"test"} <= rest <= _NO_OBJECT:
            yield Ban(clause.sentence, Act.SKIP_TESTS)
        elif operation and rest <= _NO_OBJECT:
            yield Ban(clause.sentence, Act.USE, _OPERATIONS[operation])


def _branches(clause: Clause, verb: int) -> tuple[str, ...]:
    """The "main" of "push to main" and of "commit on the main branch"."""
    tokens = [token for token in ban_itself(clause, verb) if token.tag != "the"]
    return tuple(b.text for a, b in pairwise(tokens) if a.is_("onto") and b.tag in _NAMING)


def _one_name(clause: Clause, verb: int) -> str:
    """The "cargo" of "run cargo", and the "integration" of "run the integration tests"."""
    rest = [token for token in clause.tokens[verb + 1 :] if token.tag not in ("the", "test")]
    is_name = len(rest) == 1 and rest[0].tag in ("word", "code", "name", "tier")
    return rest[0].text.lower() if is_name else ""


def _has_object(clause: Clause, at: int) -> bool:
    """A ban on committing secrets, or on `git push --force`, is none on commits and pushes."""
    if at == len(clause.tags) - 1 and re.match(r" --?\w", text_after(clause)):
        return True
    if clause.tags[at] in _PASSIVES:  # "secrets must not be committed"
        return not {"word", "name", "code"}.isdisjoint(clause.tags[:at])
    if clause.verb_last:  # an object has its particle
        return clause.tags[:at][-2:] in (("word", "glue"), ("measure", "glue"))
    beside = clause.tags[at + 1 : at + 3]
    if any(clause.has_trait(trait, at + 1, at + 2) for trait in ("own-accord", "code")):
        return False
    return not _OBJECTS.isdisjoint(beside[:1]) or beside == ("the", "word")
