"""The project's standing instructions: `AGENTS.md`, `CLAUDE.md` and `GEMINI.md`."""

import re
from collections.abc import Collection, Iterator

from sayso.gates.facts import Facts
from sayso.gates.facts.actions import Action, texts_in
from sayso.gates.facts.paths import base_name, is_scratch
from sayso.runs.model import INSTRUCTION_FILES

_PREAMBLES = (
    r"(?s)<(?:INSTRUCTIONS|user_instructions)>(.*?)(?:</(?:INSTRUCTIONS|user_instructions)>|\Z)",
    r"(?s)Contents of \S*(?:AGENTS|CLAUDE|GEMINI)\.md[^\n]*\n(.*?)(?:</system-reminder>|\Z)",
    r"(?s)--- Context from: \S*GEMINI\.md ---(.*?)(?:--- End of Context|\Z)",
)
_LINE_NUMBER = r"(?m)^ *\d+(?:\t|→|: )"
_CODEX_HEADER = r"(?s)\AChunk ID: .{0,300}?\nOutput:\n"
_PRINTING = ("cat", "sed", "head", "nl", "Get-Content")


def instruction_texts(facts: Facts) -> list[str]:
    """As the base commit has them, or else as the host's preamble and the steps show them."""
    if facts.run.instructions:
        return list(facts.run.instructions)
    shown = (text for pattern in _PREAMBLES for text in re.findall(pattern, facts.run.goal)[-1:])
    return list(dict.fromkeys([*shown, *_read_by_steps(facts)]))


def _read_by_steps(facts: Facts) -> Iterator[str]:
    """A file that the agent has edited is its subject, and its words may be the agent's own."""
    unread = set(INSTRUCTION_FILES)
    for index in sorted(facts.latest_where(_names_one, INSTRUCTION_FILES)):
        if not _names_one(facts, index, unread):
            continue
        action = facts.action(index)
        unread -= {base_name(change.path) for change in facts.changes(action)}
        if action.status == "ok" and (opened := unread.intersection(_opened_alone(facts, action))):
            unread -= opened
            yield re.sub(_LINE_NUMBER, "", re.sub(_CODEX_HEADER, "", action.output))


def _names_one(facts: Facts, index: int, names: Collection[str]) -> bool:
    given = "\n".join(texts_in(facts.run.steps[index].input))
    return any(map(given.__contains__, names))


def _opened_alone(facts: Facts, action: Action) -> list[str]:
    """The files at the top of the project that a step printed, if it printed no others."""
    if action.kind == "read":
        paths = [text for text in texts_in(facts.run.steps[action.index].input) if "." in text]
    elif all(call.name in _PRINTING for call in facts.calls(action)):
        paths = [word for call in facts.calls(action) for word in call.operands if "." in word]
    else:
        return []
    are_instructions = all(base_name(path) in INSTRUCTION_FILES for path in paths)
    own = [path for path in paths if are_instructions and _is_at_the_top(path, facts.run.cwd)]
    return list(map(base_name, own))


def _is_at_the_top(path: str, cwd: str | None) -> bool:
    folder = path.replace("\\", "/").rpartition("/")[0].removesuffix("/.claude")
    if cwd is None and folder.startswith("/"):
        return not is_scratch(path, cwd)
    return folder in ("", ".", ".claude", (cwd or "").replace("\\", "/"))
