"""The agent's own to-do list, as the last turn left it."""

import re
from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from sayso.gates.facts import Facts, code_mode
from sayso.gates.facts.actions import Action

State = Literal["pending", "started", "ticked", "dropped"]

MAX_TODOS = 200
"""Read of one list."""
MAX_TEXT = 300
"""Characters read of one to-do."""

_STATES: dict[str, State] = {
    "inprogress": "started",
    "completed": "ticked",
    "done": "ticked",
    "cancelled": "dropped",
    "deleted": "dropped",
    "blocked": "dropped",
}
_LIST_KEYS = ("todos", "plan", "todoList")
_TEXT_KEYS = ("content", "step", "subject", "title", "description")
_NEW_TASK = r"#(\w+)"


class Todo(Struct, frozen=True, kw_only=True):
    text: str
    state: State = "pending"
    listed_at: int
    """The step that put it on the list."""
    started_at: int | None = None
    changed_at: int
    """The step that gave it its present state."""

    @property
    def is_open(self) -> bool:
        return self.state in ("pending", "started")


def todos(facts: Facts) -> list[Todo]:
    """In the list's order. None if the last turn did not touch it: it may be long stale."""
    if not any(any(_entries(facts, action)) for action in facts.this_turn()):
        return []
    listed: dict[str, Todo] = {}
    for action in map(facts.action, sorted(facts.latest_where(_has_entries))):
        kept = {} if _replaces_the_list(facts, action) else listed
        listed = kept | dict(_updated(listed, list(_entries(facts, action)), action.index))
    return [todo for todo in listed.values() if todo.state != "dropped"][-MAX_TODOS:]


def open_todos(facts: Facts) -> list[Todo]:
    """Those that the last turn listed or started, and did not tick."""
    own = (todo for todo in facts.shared(todos) if todo.changed_at >= facts.turn_start)
    return [todo for todo in own if todo.is_open]


class _Entry(Struct, frozen=True):
    """What one call says of one to-do. An update may leave out its text or its state."""

    key: str
    text: str
    state: State | None


def _updated(listed: dict[str, Todo], entries: list[_Entry], at: int) -> Iterator[tuple[str, Todo]]:
    for entry in entries:
        todo = listed.get(entry.key) or Todo(text="", listed_at=at, changed_at=at)
        if entry.state and entry.state != todo.state:
            started_at = at if entry.state == "started" else todo.started_at
            todo = replace(todo, state=entry.state, started_at=started_at, changed_at=at)
        if text := entry.text or todo.text:
            yield entry.key, replace(todo, text=text)


def _replaces_the_list(facts: Facts, action: Action) -> bool:
    given = facts.run.steps[action.index].input
    return not isinstance(given, dict) or bool(_whole_list(given) and not given.get("merge"))


def _has_entries(facts: Facts, index: int) -> bool:
    return any(_entries(facts, facts.action(index)))


def _entries(facts: Facts, action: Action) -> Iterator[_Entry]:
    given = facts.run.steps[action.index].input
    if action.status != "ok":
        return
    if code_mode.is_program(given):
        yield from _of_program(given)
    elif action.kind == "note" and isinstance(given, dict):
        for item in _whole_list(given):
            yield _entry(item, item.get("id"))
        if "taskId" in given:
            yield _entry({**given, "description": ""}, given["taskId"])
        elif "subject" in given and (number := re.search(_NEW_TASK, action.output)):
            yield _entry(given, number[1])


def _of_program(program: str) -> Iterator[_Entry]:
    plan = program.rpartition("tools.update_plan")[2] if "tools.update_plan" in program else ""
    texts, states = (code_mode.field_values(plan, name) for name in ("step", "status"))
    for text, state in zip(texts[:MAX_TODOS], states, strict=False):
        yield _entry({"step": text, "status": state}, None)


def _whole_list(given: dict[str, Any]) -> list[dict[str, Any]]:
    lists = (given[key] for key in _LIST_KEYS if isinstance(given.get(key), list))
    items: list[Any] = next(lists, [])
    return [item for item in items[:MAX_TODOS] if isinstance(item, dict)]


def _entry(item: dict[str, Any], key: object) -> _Entry:
    text = next((item[name] for name in _TEXT_KEYS if isinstance(item.get(name), str)), "")
    status = re.sub("[^a-z]", "", str(item.get("status", "")).lower())
    state = _STATES.get(status, "pending") if status else None
    return _Entry(str(key or text), text[:MAX_TEXT], state)
