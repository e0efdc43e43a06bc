"""The project's written rules, as the base has them: a change does not write its own."""

import re
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath

from msgspec import Struct

from sayso.change import Change
from sayso.runs.model import INSTRUCTION_FILES
from sayso.scan.secrets import mask
from sayso.text import decode

MAX_CHARACTERS = 120_000

_GUIDES = ("CONTRIBUTING.md", ".github/CONTRIBUTING.md")
_FOR_ALL_FOLDERS = (
    *INSTRUCTION_FILES,
    *("CONVENTIONS.md", "REVIEW.md", ".claude/CLAUDE.md", ".github/copilot-instructions.md"),
    ".cursorrules",
    *_GUIDES,
)
_BEFORE_HEADING = re.compile(r"^(?=#{1,6} )", re.MULTILINE)
_LEFT_OUT = "[left out here; the file has the rest]\n"


class Conventions(Struct, frozen=True):
    texts: dict[str, str] = {}
    """Masked, by path."""

    def with_guides_named(self, changed: Collection[str]) -> "Conventions":
        """A contributors' guide is long and mostly about process. The copy has it, if unchanged."""
        guides = (name for name in _GUIDES if name in self.texts and name not in changed)
        return Conventions(self.texts | {name: f"[{name} is in your copy]" for name in guides})

    def files_about(self, paths: Iterable[str]) -> dict[str, str]:
        """Those that hold for any of `paths`. Of two with one text, the first."""
        first_with: dict[str, str] = {}
        for name in _candidates(paths):
            if text := self.texts.get(name):
                first_with.setdefault(text, name)
        return {name: text for text, name in first_with.items()}

    def about(self, paths: Collection[str]) -> str:
        """The rules for `paths`, uncut unless they pass `MAX_CHARACTERS`."""
        files = self.files_about(paths)
        if sum(map(len, files.values())) > MAX_CHARACTERS:
            files = _shortened(files, paths)
        return "\n\n".join(f"==> {name} <==\n{text}" for name, text in files.items())


def read_conventions(change: Change) -> Conventions:
    names = _candidates(file.path for file in change.files)
    found = change.git.files(change.base.commit, names)
    return Conventions({name: mask(decode(data).strip()) for name, data in found.items()})


def _candidates(paths: Iterable[str]) -> list[str]:
    folders = sorted({str(folder) for path in paths for folder in _folders(path)})
    nested = (f"{folder}/{name}" for folder in folders for name in INSTRUCTION_FILES)
    return [*_FOR_ALL_FOLDERS, *nested]


def _folders(path: str) -> Iterable[PurePosixPath]:
    return PurePosixPath(path).parents[:-1]


def _shortened(files: dict[str, str], paths: Collection[str]) -> dict[str, str]:
    """Whole sections: first those that name one of `paths` or its folder, then each file's top."""
    names = {PurePosixPath(path).name for path in paths}
    names |= {f"{folder.name}/" for path in paths for folder in _folders(path)}
    share = MAX_CHARACTERS // len(files)
    sections = {name: _BEFORE_HEADING.split(text) for name, text in files.items()}

    def rank(place: tuple[str, int]) -> tuple[bool, int]:
        words = re.findall(r"[\w.-]*\w/?", sections[place[0]][place[1]])
        return names.isdisjoint(words), place[1]

    kept: dict[str, dict[int, str]] = {name: {} for name in files}
    room = MAX_CHARACTERS
    places = [(name, index) for name in files for index in range(len(sections[name]))]
    for name, index in sorted(places, key=rank):
        text = sections[name][index]
        if len(text) > share:  # as a file without headings is
            text = f"{text[: share // 2]}\n{_LEFT_OUT}"
        if len(text) <= room:
            kept[name][index], room = text, room - len(text)
    return {
        name: "".join(chosen[index] for index in sorted(chosen))
        + (f"\n{_LEFT_OUT}" if len(chosen) < len(sections[name]) else "")
        for name, chosen in kept.items()
    }
