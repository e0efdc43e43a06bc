"""What Codex's tools are given and give back, in its several wrappings."""

import re
import shlex
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from sayso.runs.decoding import (
    integer,
    json_or_text,
    leading_number,
    string,
    table,
    tables,
    text_of,
)
from sayso.runs.model import StepStatus

_HEADERS = ("Chunk ID:", "Command:", "Exit code:", "Wall time", "Script ")
_DENIALS = ("aborted", "exec command rejected", "patch rejected", "rejected by user")
_FAILURES = (
    "apply_patch verification failed",
    "exec_command failed",
    "failed to ",
    "Script failed",
)
_PATCH_VERBS = {"add": "Add", "delete": "Delete"}
_LITERAL = r"""("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|`(?:[^`\\]|\\.)*+`)"""
_SCRIPT_CALL = (
    rf"""(?s)\bcmd["']?\s?:\s?{_LITERAL}|(?=.\*\*\* Begin Patch){_LITERAL}"""
    r"""|write_stdin\(\{\s?["']?session_id["']?\s?:\s?([0-9]{1,10})"""
)


class ToolResult(Struct, frozen=True):
    output: str
    exit_code: int | None = None
    status: StepStatus | None = None
    process: str = ""
    """The id under which a command that still runs is polled."""


def read_outcome(result: Any) -> ToolResult:
    """A result as the model saw it: JSON, or text below a header."""
    text = text_of(table(result).get("content", result))
    header, found, body = text.partition("\nOutput:\n")
    if not found or not header.startswith(_HEADERS):
        header, body = "", text
    code = _number_after(header, "Process exited with code", "Exit code:")
    process = _number_after(header, "Process running with session ID")
    fields = table(json_or_text(body)) if not header or header.startswith("Script") else {}
    if "output" in fields:
        body, process = text_of(fields["output"]), integer(fields.get("session_id"))
        code = integer(table(fields.get("metadata", fields)).get("exit_code"))
    if code is None and process is not None:
        return ToolResult(body, status="running", process=str(process))
    if code is None and text.startswith(_DENIALS):
        return ToolResult(body, status="denied")
    return ToolResult(body, code, "failed" if text.startswith(_FAILURES) else None)


def command_text(command: Any) -> str:
    """The script of `bash -lc SCRIPT`, given as a list or as one string; else the command."""
    if isinstance(command, str):
        try:
            words = shlex.split(command) if "sh -lc " in command[:40] else []
        except ValueError:
            words = []
        return words[2] if len(words) == 3 else command
    words = list(map(str, command)) if isinstance(command, list) else []
    wrapped = len(words) >= 3 and words[-2] in ("-c", "-lc", "-Command")
    return words[-1] if wrapped else shlex.join(words)


def patch_text(changes: Any) -> str:
    """A recorded change, written again as the patch that `apply_patch` takes."""
    by_path = table(changes) or {string(change.get("path")): change for change in tables(changes)}
    lines = ["*** Begin Patch"]
    for path, change in by_path.items():
        fields = table(change)
        verb = _PATCH_VERBS.get(string(fields.get("type") or fields.get("kind")), "Update")
        lines.append(f"*** {verb} File: {path}")
        if moved := string(fields.get("move_path")):
            lines.append(f"*** Move to: {moved}")
        if verb == "Add":
            lines += (f"+{line}" for line in string(fields.get("content")).splitlines())
        elif verb == "Update":
            lines.append(string(fields.get("unified_diff")).rstrip("\n"))
    return "\n".join([*lines, "*** End Patch"])


def calls_in_script(code: str) -> Iterator[tuple[str, Any]]:
    """The commands and patches that JavaScript spells out, for when no event recorded them."""
    for command, patch, process in re.findall(_SCRIPT_CALL, code):
        if command:
            yield "exec_command", {"cmd": _unquote(command)}
        elif patch:
            yield "apply_patch", _unquote(patch)
        else:
            yield "write_stdin", {"session_id": int(process)}


def _unquote(literal: str) -> str:
    escapes = {"n": "\n", "t": "\t", "r": "\r"}
    return re.sub(r"(?s)\\(.)", lambda found: escapes.get(found[1], found[1]), literal[1:-1])


def _number_after(header: str, *labels: str) -> int | None:
    label = next((label for label in labels if label in header), None)
    return leading_number(header.rpartition(label)[2]) if label else None
