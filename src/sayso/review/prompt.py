"""The reviewer's prompt."""

import json
import tomllib
from collections.abc import Callable
from typing import Any

from msgspec import Struct

from sayso.lenses.prompting import data_block, fill, prompt_file
from sayso.review.conventions import Conventions
from sayso.review.parts import Part
from sayso.scan.secrets import mask
from sayso.text import counted, one_line

_PACKAGE = "sayso.review"
_ACCOUNT_CHARACTERS = 40_000
_MAX_LISTED_FILES = 200


class Brief(Struct, frozen=True, kw_only=True):
    """All that a reviewer is told besides the diff. It has no field for anybody's conclusion."""

    goal: str = ""
    commit_messages: str = ""
    """They stand in for a goal that nobody stated."""
    conventions: Conventions = Conventions()
    hints: tuple[str, ...] = ()
    """Faults of earlier changes, never of this one."""
    wants_reproducers: bool = False


class IntentBrief(Struct, frozen=True):
    """What the review for intent is told besides the diff. No other reviewer gets one."""

    request: str
    message: str
    receipt: str

    def shown(self, conceal: Callable[[str], str]) -> "IntentBrief":
        """As a prompt holds it: masked, and cut to size."""
        texts = (self.request, self.message, self.receipt)
        return IntentBrief(*(_cut(conceal(text), _ACCOUNT_CHARACTERS) for text in texts))


def review_prompt(brief: Brief, focus: str, part: Part) -> str:
    focuses = tomllib.loads(prompt_file(_PACKAGE, "focus.toml"))
    return fill(
        _PACKAGE,
        "review",
        focus=f"{one_line(mask(focus), 2000)}. {focuses.get(focus.strip().lower(), '')}",
        goal=data_block("What the change is meant to do", mask(brief.goal))
        or data_block("What the change is meant to do, by its commits", brief.commit_messages),
        conventions=data_block(
            "The project's conventions, before the change", brief.conventions.about(part.paths)
        ),
        hints=data_block(
            "Faults that these files had in earlier changes; report one only if it is back",
            "\n".join(f"- {hint}" for hint in brief.hints),
        ),
        reproducer=fill(_PACKAGE, "reproducer") if brief.wants_reproducers else "",
        **_of_part(part),
    )


def intent_prompt(account: IntentBrief, part: Part) -> str:
    return fill(
        _PACKAGE,
        "intent",
        request=data_block("The request", account.request),
        message=data_block("The agent's final message", account.message),
        receipt=data_block("What the agent's tools showed", account.receipt),
        **_of_part(part),
    )


def reply_schema() -> dict[str, Any]:
    schema: dict[str, Any] = json.loads(prompt_file(_PACKAGE, "reply.schema.json"))
    return schema


def _of_part(part: Part) -> dict[str, str]:
    heading = "The diff" if part.count == 1 else f"The diff, part {part.number} of {part.count}"
    return {
        "other_files": data_block(
            "Also changed, and not shown here; open those that the diff bears on",
            _listed(part.other_paths),
        ),
        "diff": data_block(heading, part.diff),
    }


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}\n[cut]"


def _listed(paths: tuple[str, ...]) -> str:
    lines = [one_line(path) for path in paths[:_MAX_LISTED_FILES]]
    if len(paths) > len(lines):
        lines.append(f"and {counted(len(paths) - len(lines), 'more file')}")
    return "\n".join(lines)
