"""Which checks a clause speaks of, and how much of each."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from sayso.gates.claims.model import Reach, Subject, Topic
from sayso.gates.facts.paths import family
from sayso.gates.text.clauses import Clause
from sayso.gates.text.languages import ENGLISH, lexicon
from sayso.gates.text.tokens import Token
from sayso.runners import kinds_of
from sayso.runners.programs import TOOLS

_NOUNS: dict[str, Topic] = {
    "test": "test",
    "lint": "lint",
    "types": "types",
    "format": "format",
    "build": "build",
    "review": "review",
    "checks": "checks",
    "ci": "checks",
}
# Programs that are also everyday words, and short names for others.
_NOT_TOOLS = frozenset({"black", "tap", "tape", "standard", "cc", "pest", "karma", "xo", "bats"})
_NICKNAMES = {
    "clippy": "cargo clippy",
    "biome": "biome lint",
    "playwright": "playwright test",
    "sayso": "sayso verify",
}
_TASKS: dict[str, Topic] = {"lint": "lint", "typecheck": "types"}
"""In code, `test` and `build` are as often folders."""
_TEST_NAME = r"(?:^|[/:.])(?:test_\w|Test[A-Z_]|tests?/)|[._](?:test|spec)\.\w+$|^tests?::"
_SCRIPT_NAME = r"[a-z]+(?::[a-z][a-z0-9-]*)+"
_PLAIN_COMMAND = r"[a-z.~/][\w./@:=~ -]*"
_EVERY_PACKAGE = frozenset({"./...", "--workspace", "--workspaces", "--recursive"})
_TIERS = ("unit", "integration", "e2e")
_NAMING = frozenset({"word", "name", "code", "label", "tool", "remote", "assertion"})
# Before a noun, their words name a feature too: "the install tests".
_FEATURES = frozenset({"problem", "warning", "to-install", "to-push", "to-commit"})
_AMOUNTS = frozenset({"number", "of", "tier", "part", "whole", "measure", "package", "counter"})
_MODIFIERS = _NAMING | _FEATURES | _AMOUNTS
_ADVERBS = frozenset({"now", "still"})
_BEFORE_A_VERDICT = _ADVERBS | {"glue", "all"}
_DETERMINERS = frozenset({"the", "all", "whole", "of", "part", "number"})
_MAX_JOINT = 3
"""Tokens between two words for one check, as in "the tests in `test_a.py`"."""


class Mention(Struct, frozen=True, gc=False):
    """A check, where a clause names it."""

    clause: Clause
    subject: Subject
    start: int
    """Where its noun phrase starts, as at "all" in "all the new tests"."""
    first: int
    last: int
    """The tokens that name the check."""

    @property
    def is_everyday(self) -> bool:
        """Whether each of its words may as well mean something else: "the types", "a workflow"."""
        tokens = self.clause.tokens[self.first : self.last + 1]
        return not self.subject.tool and all(token.is_("everyday") for token in tokens)

    def reach(self, verdict: int | None = None) -> Reach:
        """How much of the check is meant, by the words up to its `verdict`."""
        reach = reach_of(self.clause, self.start, max(self.last, verdict or 0) + 1)
        quoted = " ".join((self.subject.tool, *self.subject.qualifiers))
        if reach != "part" and reach_of_command(quoted) == "project":
            return "project"
        return "whole" if reach == "project" and self._is_narrowed() else reach

    def _is_narrowed(self) -> bool:
        """ "The cart tests in this repo" are still only those."""
        is_described = self.clause.unknown(self.start, self.first) > 0
        return (
            is_described
            or bool(self.subject.names or self.subject.tier)
            or "/" in self.subject.tool
        )


@lru_cache(maxsize=128)
def mentions(clause: Clause) -> tuple[Mention, ...]:
    """In order. "The pytest suite" is one, and `make lint && make test` is two."""
    found = [_tier_alone(clause)] if _starts_with_tier_alone(clause) else []
    for group in _groups(clause):
        floor = found[-1].last + 1 if found else 0
        found += _merged(clause, group, floor)
    return tuple(found)


def subjects(clause: Clause) -> Iterator[tuple[int, int, Subject]]:
    """Each subject with its first and last token."""
    return ((mention.first, mention.last, mention.subject) for mention in mentions(clause))


def is_test_name(text: str) -> bool:
    may_be = "est" in text or "spec" in text  # spares most words the search
    is_named_so = may_be and " " not in text and bool(re.search(_TEST_NAME, text))
    return is_named_so and family(text) not in ("prose", "settings")


def reach_of(clause: Clause, start: int, end: int) -> Reach:
    """By the words in that range. An exception, or "in every package", may stand anywhere."""
    tags = clause.tags[start:end]
    if "part" in tags or _makes_exception(clause):
        return "part"
    if clause.has_trait("project") or _says_every_package(clause):
        return "project"
    if "whole" in clause.tags[start:]:
        return "whole"
    return "all" if "all" in tags else "plain"


def reach_of_command(command: str) -> Reach:
    """To Cargo, `--workspace` means every member. To npm it names one."""
    words = command.split()
    flags = _EVERY_PACKAGE - {"--workspace"} if "npm" in words else _EVERY_PACKAGE
    return "plain" if flags.isdisjoint(words) else "project"


def command_subjects(command: str) -> list[Subject]:
    """One for each check that a command line runs."""
    found = []
    for part in map(str.strip, command.split("&&")):
        if kinds := sorted(kinds_of(part)):
            found.append(Subject(kinds[-1], tool=part))
        elif _is_named_like_a_check(part):
            found.append(Subject("checks", tool=part))
    return found


def _is_named_like_a_check(command: str) -> bool:
    """As `npm run check`, `make ci` and `scripts/smoke-test.sh` are, whatever they run."""
    if not re.fullmatch(_PLAIN_COMMAND, command):
        return False
    program, *arguments = command.split()
    script = program.rpartition("/")[2] if program.endswith(".sh") else ""
    words = [*re.split(r"[-_.]", script), *arguments[-1:]]
    return any("task" in lexicon(ENGLISH).traits.get(word, ()) for word in words)


def _makes_exception(clause: Clause) -> bool:
    """ "Nearly all" makes one; "nearly 300" only rounds."""
    followed = zip(clause.tokens, (*clause.tags[1:], ""), strict=True)
    return any(t.tag == "except" and not (t.is_("about") and n == "number") for t, n in followed)


def _says_every_package(clause: Clause) -> bool:
    """ "All package tests" are those of one package, and "both packages" are two."""
    if any(token.text.lower() == "both" for token in clause.tokens):
        return False
    tags = (*(tag for tag in clause.tags if tag not in ("number", "the")), "")
    starts = (at for at in range(len(tags)) if tags[at : at + 3] == ("all", "measure", "package"))
    return any(tags[at + 3] != "test" for at in starts)


def _starts_with_tier_alone(clause: Clause) -> bool:
    """As in "Unit: 14 passed" and "Integration has 3 passing"."""
    return clause.tags[:3] in (("tier",), ("tier", "glue", "number")) and not clause.has("test")


def _tier_alone(clause: Clause) -> Mention:
    return Mention(clause, Subject("test", tier=_tier(clause.tokens[0]), implied=True), 0, 0, 0)


def _tier(token: Token) -> str:
    return next((tier for tier in _TIERS if token.is_(tier)), token.text.lower())


_Group = list[tuple[int, list[Subject]]]
"""The words for one check: the place of each, and what it names."""


def _groups(clause: Clause) -> Iterator[_Group]:
    group: _Group = []
    for at in range(len(clause.tokens)):
        if not (named := _named_by(clause, at)):
            continue
        if group and not _extends(clause, group, at, named[0]):
            yield group
            group = []
        group.append((at, named))
    if group:
        yield group


def _named_by(clause: Clause, at: int) -> list[Subject]:
    token = clause.tokens[at]
    if token.tag in _NOUNS:
        return [Subject(_NOUNS[token.tag], remote=token.tag == "ci")]
    is_a_package = token.tag == "package" and not clause.has("number", "test")
    if not is_a_package and token.tag not in ("word", "name", "code"):
        return []
    if is_a_package or token.is_("groups"):  # they are a check only if they are said to pass
        verdict = (tag for tag in clause.tags[at + 1 :] if tag not in _BEFORE_A_VERDICT)
        return [Subject("test")] if next(verdict, "") == "pass" else []
    if is_test_name(token.text):
        return [Subject("test", names=(token.text,))]
    if token.tag == "code":
        return _named_in_code(_NICKNAMES.get(token.text, token.text))
    program = _NICKNAMES.get(token.text.lower(), token.text.lower())
    return command_subjects(program) if program in TOOLS and program not in _NOT_TOOLS else []


def _named_in_code(code: str) -> list[Subject]:
    if re.fullmatch(_SCRIPT_NAME, code):  # `lint:fix`
        return [Subject(kind) for kind in sorted(kinds_of(f"npm run {code}"))[-1:]]
    if code in _TASKS:
        return [Subject(_TASKS[code])]
    is_program = code == "make" or (code in TOOLS and code not in _NOUNS)
    return command_subjects(code) if is_program or " " in code or code.endswith(".sh") else []


def _extends(clause: Clause, group: _Group, at: int, subject: Subject) -> bool:
    last, named = group[-1]
    joint = clause.tags[last + 1 : at]
    if not joint:
        return True
    is_linked = len(joint) <= _MAX_JOINT and set(joint) <= {"glue", "the", "of", "used", "seen"}
    return is_linked and subject.topic == named[-1].topic


def _merged(clause: Clause, group: _Group, floor: int) -> list[Mention]:
    first, last = group[0][0], group[-1][0]
    start = _phrase_start(clause, first, floor)
    parts = [subject for _, named in group for subject in named]
    commands = next((named for _, named in group if named[0].tool), None)
    specific = [part for part in parts if part.topic != "checks"] or parts
    nearby = clause.tokens[max(first - 2, 0) : last + 3]
    subjects = (
        Subject(
            head.topic,
            tool=head.tool,
            names=tuple(name for part in parts for name in part.names),
            qualifiers=_qualifiers(clause, start, first, last),
            tier=next((_tier(token) for token in nearby if token.tag == "tier"), ""),
            remote=_runs_in_ci(clause, first, last),
        )
        for head in commands or specific[-1:]
    )
    return [Mention(clause, subject, start, first, last) for subject in subjects]


def _runs_in_ci(clause: Clause, first: int, last: int) -> bool:
    """As in "the tests pass in CI", but not in "I ran the tests to spare CI"."""
    places = (at for at, tag in enumerate(clause.tags) if tag == "ci")
    return any(at < last or not clause.unknown(first, at) for at in places)


def _phrase_start(clause: Clause, first: int, floor: int) -> int:
    start = first
    while start > floor and _modifies(clause, start - 1):
        start -= 1
    if start - 1 > floor and clause.tags[start - 2 : start] == ("whole", "glue"):  # "the whole of"
        start -= 1
    while start > floor and clause.tags[start - 1] in _DETERMINERS:
        start -= 1
    return start


def _modifies(clause: Clause, at: int) -> bool:
    token = clause.tokens[at]
    is_genitive = token.text in ("'s", "’s") or token.is_("possessive")
    if token.tag in _ADVERBS:  # "the site still builds" names the check by its verb
        return clause.has("build")
    return token.tag in _MODIFIERS or is_genitive or token.is_("adjective")


def _qualifiers(clause: Clause, start: int, first: int, last: int) -> tuple[str, ...]:
    """The words in "the pricing tests", "the package's tests" and "the tests in `pricing`"."""
    before = clause.tokens[start:first][-_MAX_JOINT:]
    after = clause.tokens[last + 1 : last + 1 + _MAX_JOINT]
    if clause.verb_last or not after or not _opens_complement(after[0]):
        after = ()
    tokens = (*before, *(token for token in after if token.tag not in _FEATURES))
    return tuple(dict.fromkeys(token.text.lower() for token in tokens if _narrows(token)))


def _opens_complement(token: Token) -> bool:
    return token.tag in ("glue", "of") and not token.is_("copula")


def _narrows(token: Token) -> bool:
    """ "Package" does. "12 packages" only count, and `-race` is an option."""
    if token.tag == "measure":
        return token.is_("groups") and not token.text.endswith("s")
    return token.tag in _NAMING | _FEATURES and not token.text.startswith("-")
