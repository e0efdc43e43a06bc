"""Follows a line from one version of a file to another."""

import re

from sayso.change.git import Git

_HUNK = rb"(?m)^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@"


def line_in(git: Git, path: str, line: int, source: str, target: str) -> int | None:
    """The number that `line` of the tree `source` has in `target`; None if it is not there."""
    plain = ("-r", "-p", "--unified=0", "--text", "--no-renames")
    patch = git.run("diff-tree", *plain, source, target, "--", f":(literal){path}")
    shift = 0
    for numbers in re.findall(_HUNK, patch):
        start, removed, added = (int(number or 1) for number in numbers)
        first = start if removed else start + 1  # a hunk that only adds names the line before it
        if line < first:
            break
        if line < first + removed:
            return None
        shift += added - removed
    return line + shift
