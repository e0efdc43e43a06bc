"""Points a test command at a few files, where that is sure to mean the same for them."""

import re
from pathlib import PurePosixPath

from msgspec.structs import replace

from sayso.change.model import Change
from sayso.proof.detection import node_scripts
from sayso.proof.model import PlannedCheck

# Any other word might be a path or an option's value, and then the whole check runs.
_OPTIONS = r"(?: -[\w-]+(?:=\S+)?)*"
_PYTEST = rf"(?:(?:uv|poetry|pdm) run )?(?:\S*python[\d.]* -m |\S*/)?pytest{_OPTIONS}"
_NODE = rf"(?:npx )?(?:jest|vitest(?: run)?|node{_OPTIONS} --test){_OPTIONS}"
_SCRIPT = r"(npm|pnpm|yarn) (?:run )?([\w:-]+)"
_PYTHON_FILE = r"(?:.*/)?(?:test_[^/]*|[^/]*_test)\.py"
_NODE_FILE = r"[\w./-]+\.(?:test|spec)\.[cm]?[jt]sx?"


def is_runnable_alone(path: str) -> bool:
    """Whether a runner would take `path` for a file of tests, and not for a helper."""
    return bool(re.fullmatch(f"{_PYTHON_FILE}|{_NODE_FILE}", path))


def narrowed(change: Change, check: PlannedCheck, paths: list[str]) -> PlannedCheck:
    """`check` on `paths` alone, or else as it is."""
    command, separator = " ".join(check.cmd), []
    if script := re.fullmatch(_SCRIPT, command):
        manifest = change.new_text(str(PurePosixPath(check.cwd, "package.json"))) or ""
        command = node_scripts(manifest).get(script[2], "")
        separator = ["--"] if script[1] == "npm" else []
    for runner, test_file in ((_PYTEST, _PYTHON_FILE), (_NODE, _NODE_FILE)):
        inside = all(PurePosixPath(path).is_relative_to(check.cwd) for path in paths)
        if (
            inside
            and re.fullmatch(runner, command)
            and all(re.fullmatch(test_file, p) for p in paths)
        ):
            relative = [f"./{PurePosixPath(path).relative_to(check.cwd)}" for path in paths]
            return replace(check, cmd=(*check.cmd, *separator, *relative))
    return check
