"""What a change does to one definition, token by token and line by line."""

import re
from collections.abc import Callable
from difflib import SequenceMatcher
from functools import cached_property

from msgspec import Struct

from sayso.proof.mutation.definitions import Definition, changed_definitions, name_of
from sayso.proof.mutation.languages import parse
from sayso.proof.mutation.languages.model import Language, Replacement, field
from sayso.proof.mutation.tokens import Token, names_in, texts, tokens


class Versions:
    """A source file on the base and in the snapshot."""

    def __init__(self, path: str, language: Language, old: bytes, new: bytes) -> None:
        self.path, self.language, self.old, self.new = path, language, old, new
        self.old_root, self.new_root = parse(path, old), parse(path, new)

    @cached_property
    def unshared_names(self) -> set[str]:
        """Those that the change takes out of the file, or brings into it."""
        return names_in(self.old_root) ^ names_in(self.new_root)

    @cached_property
    def edits(self) -> list["Edit"]:
        found = changed_definitions(self.old_root, self.new_root, self.language)
        return [Edit(self, definition) for definition in found]


class CodeLine(Struct, frozen=True):
    start: int
    end: int
    tokens: tuple[Token, ...]

    @property
    def code(self) -> tuple[str, ...]:
        return texts(self.tokens)


class Passage(Struct, frozen=True):
    """Lines of the base, and those in their place."""

    old: list[CodeLine]
    new: list[CodeLine]

    def undo(self, file: Versions) -> Replacement:
        old = file.old[self.old[0].start : self.old[-1].end] if self.old else b""
        return Replacement(
            self.new[0].start, self.new[-1].end, old.decode(errors="surrogateescape")
        )


class Edit:
    def __init__(self, file: Versions, definition: Definition) -> None:
        self.file, self.undo = file, definition.undo
        self.old, self.new = definition.old, definition.new
        self.before, self.after = (
            list(tokens(node, file.language)) if node else [] for node in (self.old, self.new)
        )

    @property
    def is_function(self) -> bool:
        return self.new is not None and self.new.type in self.file.language.functions

    @property
    def changes_code(self) -> bool:
        """Whether it is on both sides, and differs in more than layout and what is exempt."""
        if not (self.old and self.new and self.after):
            return False
        is_release = not self.is_function and re.search(r"(?i)version_*\b", name_of(self.new))
        return not is_release and texts(self.before) != texts(self.after)

    def differs_in(self, *roles: str, by: Callable[[str], object] = str) -> bool:
        """Of a function, such as in its "parameters"."""
        old, new = self.old, self.new
        if not (old and new and self.is_function):
            return False
        return any(by(field(old, role)) != by(field(new, role)) for role in roles)

    @cached_property
    def passages(self) -> list[Passage]:
        """The runs of lines that differ. If only brackets or indentation do, all the lines."""
        old, new = _lines(self.file.old, self.before), _lines(self.file.new, self.after)
        matcher = SequenceMatcher(None, [line.code for line in old], [line.code for line in new])
        found = []
        for how, old_start, old_end, start, end in matcher.get_opcodes():
            if how == "delete" and start:  # a neighbour marks the place
                found.append(Passage(old[old_start - 1 : old_end], new[start - 1 : end]))
            elif how == "delete":
                found.append(Passage(old[: old_end + 1], new[:1]))
            elif how != "equal":
                found.append(Passage(old[old_start:old_end], new[start:end]))
        return found or ([Passage(old, new)] if self.changes_code else [])

    @property
    def kept_lines(self) -> set[CodeLine]:
        """Those whose code is as it was, though a message or a type in them may be new."""
        edited = {line for passage in self.passages for line in passage.new}
        return set(_lines(self.file.new, self.after)) - edited


def _lines(source: bytes, found: list[Token]) -> list[CodeLine]:
    spans: list[tuple[int, int, list[Token]]] = []
    for token in (each for each in found if each.kind != "end"):
        if not spans or token.start > spans[-1][1]:
            start, end = source.rfind(b"\n", 0, token.start) + 1, source.find(b"\n", token.start)
            spans.append((start, len(source) if end < 0 else end, []))
        spans[-1][2].append(token)
    return [CodeLine(start, end, tuple(on_line)) for start, end, on_line in spans]
