"""Whether a reproducer failed in the way that it named.

A traceback quotes its source, and with it `expect`, also when the script itself is wrong. So quoted
source counts only where it is the very assertion that failed.
"""

import re
from collections.abc import Iterator
from itertools import groupby, takewhile

from sayso.findings import Reproducer
from sayso.scan.dialects import dialect_of

# Source is indented under this line in Python's tracebacks and in pytest's short ones.
_PLACE = r'(?P<margin>E?[ |]*)File ".*", line \d+|\S+:\d+: in \S+$'
_POINTED = ">   "  # pytest's long ones
_CARET = r"[ #|]*[~^]+\s*$"
_NUMBERED = r"[ >]*+\d* *\|"  # Jest, Vitest and compilers
_NUMBER = r"[ >]*\d+ *\|"
_NODE_QUOTES = "evaluated to a falsy value:"  # the `assert.ok` that failed
_MARGIN = r"^\S+: line \d+: `|^[\s#>|\d]+"
_ERROR = r"E?[ |]*(?:\w*(?:Error|Exception)\b|Failed:|assert\b|expect\()"
_FAILED_ASSERTION = r"E?[ |]*(?:AssertionError|Failed:|assert\b|(?:Error: )?expect\()"


def fails_as_expected(reproducer: Reproducer, exit_code: int, output: str) -> bool:
    expect = " ".join(reproducer.expect.split())
    lines = [line for line in output.split("\n") if line.strip()]
    scripts = [
        text
        for name, text in reproducer.files.items()
        if dialect_of(name) or any(name in word for word in reproducer.cmd)
    ]
    own = set(map(_bare, "\n".join([*scripts, *reproducer.cmd]).split("\n"))) - {_bare(expect), ""}
    quoted = _framed(lines) | {at for at, line in enumerate(lines) if _bare(line) in own}
    return exit_code != 0 and expect in " ".join(" ".join(_said(lines, quoted)).split())


def _bare(line: str) -> str:
    return re.sub(_MARGIN, "", line).rstrip("' \t")


def _framed(lines: list[str]) -> set[int]:
    """The lines whose layout marks them as source, whichever file they are from."""
    found: set[int] = set()

    def take(start: int, step: int, pattern: str) -> None:
        onward = range(start, len(lines) if step > 0 else -1, step)
        found.update(takewhile(lambda at: at not in found and re.match(pattern, lines[at]), onward))

    for at, line in enumerate(lines):
        if place := re.match(_PLACE, line):
            take(at + 1, 1, re.escape(place["margin"] or "") + "  ")
        elif line.startswith(_POINTED):
            take(at, 1, "[> ]   ")
            take(at - 1, -1, "    ")
        elif re.match(_CARET, line) and "|" in line:
            take(at, 1, _NUMBERED)
            take(at - 1, -1, _NUMBERED)
        elif re.match(_CARET, line) and at > 1 and re.search(r"\S:\d+$", lines[at - 2]):  # Node
            found.update((at - 1, at))
    return found


def _said(lines: list[str], quoted: set[int]) -> Iterator[str]:
    error = ""  # the latest one
    for is_quote, group in groupby(range(len(lines)), quoted.__contains__):
        places = list(group)
        block = [lines[at] for at in places]
        if not is_quote:
            error = next((line for line in reversed(block) if re.match(_ERROR, line)), error)
            yield from block
            continue
        # Numbered source follows its error, and any other comes before it.
        after = "".join(lines[places[-1] + 1 : places[-1] + 2])
        cause = error if re.match(_NUMBER, block[0]) else after
        if re.match(_FAILED_ASSERTION, cause) or lines[places[0] - 1].endswith(_NODE_QUOTES):
            yield from _assertion(block)


def _assertion(block: list[str]) -> list[str]:
    """The statement that `block` points at, unless it leaves open which assertion failed."""
    for at, line in enumerate(block):
        if line.startswith(_POINTED) and not re.match(_NUMBERED, line):
            block = block[at:]
            break
        if at and re.match(_CARET, line) and re.match(_NUMBER, block[0]):
            block = block[at - 1 : at]
            break
    return block if len(re.findall(r"\b(?:assert|expect\()", " ".join(block))) < 2 else []
