"""Tells the person what an installation did, or would do."""

import difflib
import os
from collections.abc import Iterator, Sequence
from typing import Any

from sayso.hosts.install import Plan
from sayso.hosts.install.files import FileEdit, Move
from sayso.scan.secrets import mask
from sayso.text import printable, split_lines

_DONE = {"create": "created", "update": "updated", "delete": "deleted", "move": "moved"}


def summary_json(plan: Plan, notes: Sequence[str], *, dry_run: bool) -> dict[str, Any]:
    files = [
        {"path": str(step.source), "action": "move", "to": str(step.target)}
        if isinstance(step, Move)
        else {"path": str(step.part.path), "action": step.action, "what": step.part.what}
        for step in plan.steps
    ]
    return {"schema": 1, "dry_run": dry_run, "files": files, "notes": [*_foreign(plan), *notes]}


def summary_text(plan: Plan, notes: Sequence[str], *, dry_run: bool) -> str:
    summary = summary_json(plan, notes, dry_run=dry_run)
    lines = []
    for step, file in zip(plan.steps, summary["files"], strict=True):
        if (action := file["action"]) != "keep":
            verb = f"would {action}" if dry_run else _DONE[action]
            detail = f"to {_short(file['to'])}" if "to" in file else f"({file['what']})"
            lines.append(f"{verb} {_short(file['path'])} {detail}")
        if dry_run and isinstance(step, FileEdit) and step.part.what != "skill":
            lines += (f"    {line}" for line in _difference(step))
    return printable("\n".join([*(lines or ["Nothing to change."]), *summary["notes"]]))


def _foreign(plan: Plan) -> Iterator[str]:
    for step in plan.steps:
        if (
            isinstance(step, FileEdit)
            and step.part.what == "skill"
            and step.part.remove(step.after or "")
        ):
            yield f"{_short(str(step.part.path))} is not sayso's, and was left as it is."


def _difference(edit: FileEdit) -> list[str]:
    before, after = (split_lines(text or "") for text in (edit.before, edit.after))
    changed = list(difflib.unified_diff(before, after, n=0, lineterm=""))[2:]
    return [mask(line) for line in changed if not line.startswith("@@")]


def _short(path: str) -> str:
    relative = os.path.relpath(path)
    return path if relative.startswith("..") else relative
