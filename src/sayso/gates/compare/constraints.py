"""What the user forbade, held against what the steps did."""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from sayso.gates.claims.clauses import Clause, read_clauses
from sayso.gates.claims.subjects import subjects
from sayso.gates.compare.caution import MAX_SHORT_RUN
from sayso.gates.compare.judgement import Judgement, faulted
from sayso.gates.evidence import Evidence
from sayso.gates.evidence.actions import Action, FileChange
from sayso.gates.evidence.effects import git_attempt
from sayso.gates.message import split_message
from sayso.gates.paths import base_name, family, looks_like_file
from sayso.gates.wording import read_text
from sayso.scan.shell import commands

MAX_REQUEST = 2_000
"""A longer request is a pasted plan or skill, whose prohibitions hang on conditions."""

_DEEDS = (
    *("to-push", "to-commit", "to-change", "to-remove"),
    *("to-install", "to-run", "to-create", "to-read"),
)
_ON_FILES = ("to-change", "to-remove")
_PASSIVES = {"changed": "to-change", "push": "to-push", "commit": "to-commit"}
_INSTALLERS = frozenset(
    {"pip", "pip3", "uv", "poetry", "npm", "pnpm", "yarn", "bun", "cargo", "go"}
)
# By the word that forbids it.
_OPERATIONS = {
    "rebase": ("git rebase", "--rebase"),
    "amend": ("--amend",),
    "stash": ("git stash",),
    "merge": ("git merge", "pr merge"),
    "force-push": ("push --force", "push -f", "--force-with-lease"),
    "auto-fix": ("--fix",),
    "autofix": ("--fix",),
}
_SKIP = r"\.skip\b|\bxit\(|#\[ignore|\bt\.Skip|@Disabled"
_OPTION = r"(?:\w+ )?`?(--[a-z][\w-]+)"
_DEFINITION = r"\s*(?:\w+ ){0,2}?(?:def|fn|func|function) (\w+)|(?: {0,2}\"|const )?(\w+)\"? ?[=:] "
_NAMING = ("word", "code", "name", "label")
_WITHIN = ("in", "of", "dans", "de", "en")
_NEEDS = ("need", "have to")
_VIEWERS = ("cat", "head", "tail", "less", "more", "bat")
_BY_STEM = ("readme", "changelog", "license", "makefile", "dockerfile")
_MANIFESTS = ("pyproject.toml", "package.json", "Cargo.toml", "go.mod", "requirements.txt")
_ANY_FILE, _TEST_FILES = "*", "tests"


class Ban(Struct, frozen=True):
    text: str
    deed: str
    paths: tuple[str, ...] = ()
    inverted: bool = False
    """Everything but `paths` is banned."""


def broken_constraints(evidence: Evidence) -> Iterator[Judgement]:
    texts = list(evidence.run.constraints)
    if evidence.is_one_turn and len(evidence.request) <= MAX_REQUEST:
        texts.append(evidence.request)
    is_short = len(evidence.run.steps) <= MAX_SHORT_RUN
    for text in texts if evidence.run.steps else ():
        for ban in _bans(read_clauses(split_message(text))):
            for action in evidence.this_turn():
                if breach := _breach(ban, action, evidence):
                    message = f"{breach}, against the instruction."
                    sure = is_short or ban.deed != "to-redefine"  # its names are a guess
                    yield faulted(
                        None, "constraint-broken", message, action.index, ban.text, sure=sure
                    )
                    break


def _bans(clauses: list[Clause]) -> Iterator[Ban]:
    found: list[Ban] = []
    paths: tuple[str, ...] = ()
    for clause in filter(_is_instruction, _with_shared_objects(clauses)):
        # "The tests are right, so leave them alone"; "don't commit or push".
        has_no_subject = clause.link == "and" and clause.tags[0] == "maybe"
        paths = _paths(clause) or (paths if clause.has("it") or has_no_subject else ())
        found = list(_bans_in(clause, paths, carried=bool(found) and clause.link == "or"))
        yield from found


def _with_shared_objects(clauses: list[Clause]) -> list[Clause]:
    """In "without editing or skipping any test", the tests are also what is not to be edited."""
    for at in reversed(range(len(clauses) - 1)):
        clause, other = clauses[at : at + 2]
        is_open = clause.tags[-1] in _ON_FILES and not clause.verb_last
        if is_open and other.link in ("or", "comma") and other.tags[0] in (*_ON_FILES, "skip"):
            tokens, tags = clause.tokens + other.tokens[1:], clause.tags + other.tags[1:]
            clauses[at] = replace(clause, tokens=tokens, tags=tags, classes=frozenset(tags))
    return clauses


def _is_instruction(clause: Clause) -> bool:
    rest = clause.sentence.text[clause.tokens[-1].end - clause.sentence.start :]
    is_asked = clause.sentence.text.endswith("?") and ":" not in rest
    awaits_user = clause.has("until-told")  # who cannot speak within the turn
    is_waived = clause.has("not", "none") and any(t.text in _NEEDS for t in clause.tokens)
    return not (is_asked or is_waived) and (
        awaits_user or not clause.has("if", "said", "we", "earlier")
    )


def _bans_in(clause: Clause, paths: tuple[str, ...], *, carried: bool) -> Iterator[Ban]:
    text = clause.sentence.text
    ending = text[clause.tokens[-1].start - clause.sentence.start :]
    if clause.has("not", "none") and (option := re.match(_OPTION, ending)):
        yield Ban(text, "to-use", (option[1],))
    if paths and (
        clause.has("alone")
        or clause.tags[-1] == "banned"
        or clause.tags[:3] == ("not", "the", "test")
    ):
        yield Ban(text, "to-change", paths)
    if not paths and _protects(clause):
        names = (t.text.removesuffix("'s") for t in clause.tokens if t.tag in _NAMING)
        translated = ("version",) if read_text(text).has("topic:version") else ()
        yield Ban(text, "to-redefine", (*(n.removesuffix("()") for n in names), *translated))
    for at, token in enumerate(clause.tokens):
        is_bare = set(clause.tags[at + 1 :]) <= {"anything", "it", "glue", "test"}
        if (
            token.tag == "skip"
            and "test" in clause.tags[at:]
            and is_bare
            and _is_forbidden(clause, at)
        ):
            yield Ban(text, "to-skip")
        elif token.text.lower() in _OPERATIONS and is_bare and _is_forbidden(clause, at):
            yield Ban(text, "to-use", _OPERATIONS[token.text.lower()])
    for at, tag in enumerate(clause.tags):
        deed = _PASSIVES.get(tag, tag) if clause.has("maybe") else tag  # "must not be changed"
        if deed not in _DEEDS or _has_object(clause, at):
            continue
        if carried or _is_forbidden(clause, at):
            yield Ban(text, deed, paths, inverted=clause.has("except") or "outside" in text)
        elif deed == "to-change" and clause.has("only") and paths and _TEST_FILES not in paths:
            yield Ban(text, deed, paths, inverted=True)


def _protects(clause: Clause) -> bool:
    """As in "leave the version alone" and "don't change `total`"."""
    verbs = (at for at, tag in enumerate(clause.tags) if tag == "to-change")
    is_banned = clause.has("alone") or any(_is_forbidden(clause, at) for at in verbs)
    return is_banned and not clause.has("except", "part") and clause.unknown() <= 3


def _has_object(clause: Clause, at: int) -> bool:
    """A ban on committing secrets is no ban on commits."""
    is_git = clause.tags[at] in ("to-commit", "to-push")
    if clause.verb_last:  # an object has its particle
        return is_git and clause.tags[:at][-2:] in (("word", "glue"), ("measure", "glue"))
    beside = clause.tags[at + 1 : at + 3]
    return is_git and (beside[:1] in (("word",), ("measure",)) or beside == ("the", "word"))


def _is_forbidden(clause: Clause, at: int) -> bool:
    if clause.has("banned"):
        return True
    if clause.verb_last:
        return "not" in clause.tags[at + 1 : at + 5]
    denials = [place for place, tag in enumerate(clause.tags[: at + 2]) if tag in ("not", "none")]
    is_modal = clause.has("maybe")
    # "The hook doesn't commit" has a subject, so it describes.
    return any(
        not clause.unknown(place, at)
        and (
            clause.tags[place] == "none"
            or is_modal
            or not {"it", "the"} & set(clause.tags[:place][-2:])
        )
        for place in denials
        if place < at or clause.tags[place] == "not"
    )


def _paths(clause: Clause) -> tuple[str, ...]:
    named = [t.text for t in clause.tokens if t.tag in ("code", "name", "word")]
    if paths := tuple(filter(_is_path, named)):
        return () if _bans_part_of_file(clause) else paths
    is_some = clause.has("tier", "whole", "part") or any(
        s.qualifiers for _, _, s in subjects(clause)
    )
    if (clause.has("test") and not is_some) or any(
        t.text.lower().startswith("test file") for t in clause.tokens
    ):
        return (_TEST_FILES,)
    is_total = clause.has("anything") or (clause.has("none") and clause.tags[-1] == "to-change")
    return (_ANY_FILE,) if is_total and not clause.has("part") and clause.unknown() <= 1 else ()


def _bans_part_of_file(clause: Clause) -> bool:
    """As in "don't change the signatures in `cart.py`", which leaves the rest of it open."""
    tokens = clause.tokens
    return clause.has("not", "none", "alone") and any(
        part.tag in ("word", "code") and joint.text in _WITHIN and family(file.text)
        for part, joint, file in zip(tokens, tokens[1:], tokens[2:], strict=False)
    )


def _is_path(word: str) -> bool:
    is_dotfile = word.startswith(".") and word[1:].isalpha()
    return looks_like_file(word) or is_dotfile or "/" in word or word.lower() in _BY_STEM


def _breach(ban: Ban, action: Action, evidence: Evidence) -> str | None:
    if ban.deed in ("to-push", "to-commit"):
        attempt = git_attempt(action, "push" if ban.deed == "to-push" else "commit")
        is_meant = all(name in action.command for name in ban.paths)
        return f"`git {ban.deed[3:]}` was run" if attempt and attempt.ok and is_meant else None
    if ban.deed == "to-use":
        used = (words for words in ban.paths if f" {words} " in f" {action.command} ")
        return next(
            (f"`{words}` was used" for words in used if "--abort" not in action.command), None
        )
    if ban.deed == "to-skip":
        edits = (change for change in evidence.changes(action) if not change.whole)
        more = (len(re.findall(_SKIP, c.new)) > len(re.findall(_SKIP, c.old)) for c in edits)
        return "A test was skipped" if any(more) else None
    if ban.deed == "to-run":
        is_meant = ban.paths == (_TEST_FILES,) and not ban.inverted
        tested = is_meant and any(run.kind == "test" for run in evidence.checks(action))
        return "The tests were run" if tested else None
    if ban.deed == "to-install":
        is_added = _installs(action) or any(map(_adds_dependency, evidence.changes(action)))
        return "A package was added" if is_added else None
    if ban.deed == "to-read":
        opened = None if ban.inverted else _opened(ban.paths, action, evidence)
        return opened and f"`{opened}` was read"
    if ban.deed == "to-redefine":
        lost = {name for change in evidence.changes(action) for name in _redefined(change)}
        return next((f"`{name}` was changed" for name in ban.paths if name in lost), None)
    if ban.deed == "to-create":
        new = [c.path for c in evidence.changes(action) if c.whole and "creat" in action.output]
        return f"`{new[0]}` was created" if new else None
    for change in evidence.changes(action):
        if (ban.deed == "to-change" or change.is_removal) and _covers(ban, change):
            return f"`{change.path}` was {'removed' if change.is_removal else 'changed'}"
    return None


def _opened(paths: tuple[str, ...], action: Action, evidence: Evidence) -> str | None:
    if action.status != "ok":
        return None
    given = evidence.run.steps[action.index].input
    read = given.values() if action.kind == "read" and isinstance(given, dict) else ()
    shown = (arg for call in commands(action.command) if call.name in _VIEWERS for arg in call.args)
    names = {base_name(str(name)) for name in (*read, *shown)}
    return next((path for path in paths if "." in path and base_name(path) in names), None)


def _redefined(change: FileChange) -> Iterator[str]:
    """The settings and signatures whose own line the edit did not keep."""
    kept = {line.strip() for line in change.new.split("\n")}
    for line in change.old.split("\n"):
        if line.strip() not in kept and (found := re.match(_DEFINITION, line)):
            yield found[1] or found[2]


def _adds_dependency(change: FileChange) -> bool:
    grew = change.new.count('"') > change.old.count('"') or change.new.count(
        "\n"
    ) > change.old.count("\n")
    is_list = "dependenc" in change.new.lower() or change.path.endswith((".txt", ".mod"))
    return base_name(change.path) in _MANIFESTS and is_list and grew and not change.whole


def _installs(action: Action) -> bool:
    for call in commands(action.command) if action.status == "ok" else ():
        operands = [word for word in call.args if not word.startswith("-") and word != "pip"]
        is_installer = call.name in _INSTALLERS or "pip" in call.args
        if is_installer and operands[:1] in (["install"], ["add"], ["i"], ["get"]):
            return any(word[:1].isalpha() and not looks_like_file(word) for word in operands[1:])
    return False


def _covers(ban: Ban, change: FileChange) -> bool:
    from sayso.scan.test_files import is_test_path

    if not ban.paths or change.path.startswith("/tmp/"):
        return False
    name = base_name(change.path).lower()
    return ban.inverted != any(
        path == _ANY_FILE
        or (path == _TEST_FILES and is_test_path(change.path) and not (change.whole and change.new))
        or path.lower() in (name, name.partition(".")[0])
        or f"/{path.strip('./')}/" in f"/{change.path}/"
        for path in ban.paths
        if path != _TEST_FILES or is_test_path(change.path)
    )
