"""What every check reads: a changed file with its text before and after."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Literal

from sayso.scan.dialects import dialect_of
from sayso.scan.hunks import Hunk, Line
from sayso.scan.outline import Outline
from sayso.scan.test_files import is_fixture_path, is_test_path
from sayso.text import split_lines

if TYPE_CHECKING:
    from sayso.scan.syntax_tree import SyntaxTree

PROSE_SUFFIXES = (".md", ".mdx", ".markdown", ".rst", ".txt", ".adoc", ".rdoc", ".org", ".po")
_BUILT_FOLDERS = ("/dist/", "/_next/", "/generated/", "/vendor/", "/node_modules/")


class EditedText:
    """`before` is empty for a new file, and `after` for a deleted one. Both may be fragments."""

    def __init__(
        self,
        path: str,
        before: str,
        after: str,
        hunks: Sequence[Hunk] | None = None,
        *,
        old_path: str | None = None,
        status: str = "modified",
        is_machine_made: bool = False,
    ) -> None:
        self.path = path
        self.old_path = old_path or path
        self.name = path.rpartition("/")[2]
        stem, dot, ending = self.name.rpartition(".")
        self.suffix = (dot + ending).lower() if stem else ""
        self.before = before
        self.after = after
        self.hunks = [_as_one_hunk(before, after)] if hunks is None else hunks
        self.added = [line for hunk in self.hunks for line in hunk.lines if line.sign == "+"]
        self.removed = [line for hunk in self.hunks for line in hunk.lines if line.sign == "-"]
        self.dialect = dialect_of(path)
        self.is_new = status == "added"
        self.is_deleted = status == "deleted"
        self.is_machine_made = is_machine_made
        self.is_prose = self.suffix in PROSE_SUFFIXES
        self.is_test = is_test_path(path)
        self.is_fixture = is_fixture_path(path)

    @property
    def is_source(self) -> bool:
        """Whether it is code that somebody wrote for the product, and not for its tests."""
        is_built = self.is_machine_made or any(f in f"/{self.path}" for f in _BUILT_FOLDERS)
        return bool(self.dialect) and not (self.is_test or self.is_fixture or is_built)

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.after)

    @cached_property
    def added_text(self) -> str:
        return "\n".join(line.text for line in self.added)

    @cached_property
    def added_numbers(self) -> frozenset[int]:
        return frozenset(line.number for line in self.added)

    @cached_property
    def outline(self) -> Outline | None:
        return Outline(self.dialect, self.after) if self.dialect else None

    @cached_property
    def tree(self) -> "SyntaxTree":
        """Asking for it loads a parser, so a check first looks for a cue in `added_text`."""
        from sayso.scan.syntax_tree import SyntaxTree

        return SyntaxTree(self.suffix, self.after)

    @cached_property
    def old_tree(self) -> "SyntaxTree":
        from sayso.scan.syntax_tree import SyntaxTree

        return SyntaxTree(self.suffix, self.before)

    @cached_property
    def inline_tests(self) -> frozenset[int]:
        """The numbers of the lines that are tests inside a source file, as in Rust."""
        if self.suffix != ".rs" or "test" not in self.after or not self.outline:
            return frozenset()
        blocks = (b for b in self.outline.blocks if b.is_test or "test" in b.name)
        return frozenset(index + 1 for block in blocks for index in range(block.start, block.end))

    @cached_property
    def _without_strings(self) -> list[str]:
        return split_lines(self.dialect.blank_strings(self.after)) if self.dialect else self.lines

    def in_string(self, number: int, text: str) -> bool:
        """Whether `text`, which is on line `number`, starts inside a string there."""
        return text[:2] not in "".join(self._without_strings[number - 1 : number])

    def replacements(self) -> Iterator[tuple[list[Line], list[Line]]]:
        """Each unbroken run of changed lines, as what went and what came."""
        for hunk in self.hunks:
            for changed, run in groupby(hunk.lines, key=lambda line: line.sign != " "):
                if changed:
                    lines = list(run)
                    yield [x for x in lines if x.sign == "-"], [x for x in lines if x.sign == "+"]


def _as_one_hunk(before: str, after: str) -> Hunk:
    """The lines that only one side has. It takes linear time, which `difflib` does not."""
    old, new = split_lines(before), split_lines(after)
    lines = (*_surplus("-", old, new), *_surplus("+", new, old))
    if not lines and old != new:  # only their order differs
        at = next(index for index, line in enumerate(old) if line != new[index])
        lines = (Line("-", at + 1, old[at]), Line("+", at + 1, new[at]))
    return Hunk(1, 1, "", lines)


def _surplus(sign: Literal["+", "-"], lines: list[str], others: list[str]) -> Iterator[Line]:
    unpaired = Counter(others)
    for number, text in enumerate(lines, 1):
        unpaired[text] -= 1
        if unpaired[text] < 0:
            yield Line(sign, number, text)
