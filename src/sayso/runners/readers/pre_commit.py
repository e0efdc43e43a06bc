"""The hooks of pre-commit, which hides the output of those that pass."""

from sayso.runners.build import verdict
from sayso.runners.commands import kinds_of
from sayso.runners.lines import UNPREFIXED, find, following
from sayso.runners.model import Reading

_HOOK = UNPREFIXED + r"(?P<name>[^.].*?)\.{3,}(?P<outcome>Passed|Failed)$"
_MENDED = r"- files were modified by this hook"
"""A formatter "fails" by doing its work, and leaves nothing wrong."""


def read(text: str, command: str) -> list[Reading]:
    return [
        verdict("pre-commit", kind, line, ok=line["outcome"] == "Passed")
        for line in find(text, ("..Passed", "..Failed"), _HOOK)
        for kind in sorted(kinds_of(line["name"].lower().replace("ruff-", "ruff ")))
        if not (kind == "format" and following(text, line, 3, _MENDED))
    ]
