"""Ruff, Black, flake8, Pylint, mypy, Pyright and ty."""

from msgspec.structs import replace

from sayso.runners.build import (
    Summary,
    diagnostics,
    summaries,
    verdict,
)
from sayso.runners.commands import kinds_of
from sayso.runners.lines import find
from sayso.runners.model import Reading

_SUMMARIES = (
    Summary("ruff", "lint", " remaining)", r"Found \d+ errors? \(\d+ fixed, (?P<failed>\d+) rem"),
    Summary("ruff", "format", " already formatted", r"\d+ files? already formatted$", True),
    Summary("ruff", "format", " reformatted", r"\d+ files? reformatted\b", True),
    Summary("ruff", "format", " left unchanged", r"\d+ files? (?:would be )?left unchanged", True),
    Summary("ruff", "format", " would be ref", r"(?P<failed>\d+) files? would be reformatted"),
    Summary("mypy", "types", "Success: ", r"Success: no issues found in \d+ source file", True),
    Summary("mypy", "types", "Found ", r"Found (?P<failed>\d+) errors? in \d+ files? \("),
    Summary("ty", "types", " diagnostic", r"Found (?P<failed>\d+) diagnostics?$"),
    Summary(
        "pyright",
        "types",
        " warning",
        r"(?P<failed>\d+) errors?, (?P<warnings>\d+) warnings?, \d+ (?:information|note)s?$",
    ),
)
_LINT_CODE = r"\S+\.pyi?:\d+:\d+: [A-Z]+\d+:? "
_MYPY_ERROR = r"\S+\.pyi?:\d+(?::\d+)?: error: .*\[[a-z-]+\]$"


def read(text: str, command: str) -> list[Reading]:
    readings = [*summaries(text, _SUMMARIES), *_shared_wording(text, command)]
    if "black" in command or "All done!" in text:
        readings = [replace(r, runner="black") if r.kind == "format" else r for r in readings]
    kinds = {reading.kind for reading in readings}
    if "lint" not in kinds:
        runner = next((name for name in ("pylint", "ruff") if name in command), "flake8")
        readings += diagnostics(runner, "lint", find(text, ".py:", _LINT_CODE)) or [
            verdict("pylint", "lint", line, ok=True)
            for line in find(text, "rated at 10", r"Your code has been rated at 10\.00/10")
        ]
    if "types" not in kinds:
        readings += diagnostics("mypy", "types", find(text, ": error: ", _MYPY_ERROR))
    return readings


def _shared_wording(text: str, command: str) -> list[Reading]:
    """ty ends as Ruff does when all is well, and tsc and Biome count errors in Ruff's words."""
    only_types = "All checks" in text and kinds_of(command) == {"types"}
    clean = Summary("ruff", "lint", "All checks passed!", r"All checks passed!$", True)
    rules = [replace(clean, runner="ty", kind="types") if only_types else clean]
    if "ruff" in command or ".py:" in text or " fixable with " in text:
        rules.append(Summary("ruff", "lint", "Found ", r"Found (?P<failed>\d+) errors?\.$"))
    return list(summaries(text, rules))
