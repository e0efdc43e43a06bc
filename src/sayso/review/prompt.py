"""The reviewer's prompt."""

import json
import tomllib
from typing import Any

from msgspec import Struct

from sayso.change import Change
from sayso.lenses.prompting import data_block, fill, prompt_file
from sayso.review.parts import Part
from sayso.scan.secrets import mask
from sayso.text import counted, decode, one_line

_PACKAGE = "sayso.review"
_CONVENTION_FILES = (
    *("AGENTS.md", "CLAUDE.md", "GEMINI.md", "CONVENTIONS.md", "REVIEW.md", "CONTRIBUTING.md"),
    *(".claude/CLAUDE.md", ".github/copilot-instructions.md", ".github/CONTRIBUTING.md"),
    ".cursorrules",
)
_FOLDER_CONVENTION_FILES = _CONVENTION_FILES[:3]
_CONVENTION_CHARACTERS = 24_000
_MAX_LISTED_FILES = 200


class Brief(Struct, frozen=True, kw_only=True):
    """All that a reviewer is told besides the diff. It has no field for anybody's conclusion."""

    goal: str = ""
    conventions: str = ""
    hints: tuple[str, ...] = ()
    """Faults of earlier changes, never of this one."""
    wants_reproducers: bool = False


def review_prompt(brief: Brief, focus: str, part: Part) -> str:
    focuses = tomllib.loads(prompt_file(_PACKAGE, "focus.toml"))
    whole = part.count == 1
    return fill(
        _PACKAGE,
        "review",
        focus=f"{one_line(mask(focus), 2000)}. {focuses.get(focus.strip().lower(), '')}",
        goal=data_block("What the change is meant to do", mask(brief.goal)),
        conventions=data_block("The project's conventions, before the change", brief.conventions),
        hints=data_block(
            "Faults that these files had in earlier changes; report one only if it is back",
            "\n".join(f"- {hint}" for hint in brief.hints),
        ),
        other_files=data_block("Also changed, and not shown here", _listed(part.other_paths)),
        diff=data_block(
            "The diff" if whole else f"The diff, part {part.number} of {part.count}", part.diff
        ),
        reproducer=fill(_PACKAGE, "reproducer") if brief.wants_reproducers else "",
    )


def reply_schema() -> dict[str, Any]:
    schema: dict[str, Any] = json.loads(prompt_file(_PACKAGE, "reply.schema.json"))
    return schema


def read_conventions(change: Change) -> str:
    """The convention files as the base has them: a change does not write its own rules."""
    folders = {
        file.path[: end + 1]
        for file in change.files
        for end, character in enumerate(file.path)
        if character == "/"
    }
    nested = [folder + name for folder in sorted(folders) for name in _FOLDER_CONVENTION_FILES]
    found = change.git.files(change.base.commit, [*_CONVENTION_FILES, *nested])
    by_text = {decode(data).strip(): path for path, data in reversed(found.items())}
    share = _CONVENTION_CHARACTERS // max(len(by_text), 1)
    return "\n\n".join(
        f"==> {path} <==\n{_cut(mask(text), share)}" for text, path in reversed(by_text.items())
    )


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}\n[cut]"


def _listed(paths: tuple[str, ...]) -> str:
    lines = [one_line(path) for path in paths[:_MAX_LISTED_FILES]]
    if len(paths) > len(lines):
        lines.append(f"and {counted(len(paths) - len(lines), 'more file')}")
    return "\n".join(lines)
