"""A piece of shell in parts that can be run again as they were written."""

import re
import shlex
from collections.abc import Iterator

from tree_sitter import Node

from sayso.scan.shell import MAX_LENGTH, commands
from sayso.scan.shell_grammar import bash_parser

_SEQUENCES = ("program", "list", "redirected_statement", "pipeline")
_NEEDS_A_SHELL = r"[$`*?~<>|;&(){}\[\n#]"


def and_steps(script: str) -> list[str]:
    """`script` cut at each `&&` that no quote, bracket, loop or condition encloses."""
    data = script[:MAX_LENGTH].encode(errors="replace")
    joints = [node for node in _outermost(data) if node.type == "&&"]
    starts = [0, *(joint.end_byte for joint in joints)]
    ends = [*(joint.start_byte for joint in joints), len(data)]
    steps = (data[start:end].decode().strip() for start, end in zip(starts, ends, strict=True))
    return list(filter(None, steps))


def is_one_pipeline(script: str) -> bool:
    """Whether it is one command, or several with only pipes between them."""
    nodes = list(_outermost(script[:MAX_LENGTH].encode(errors="replace")))
    calls = sum(node.type == "command" for node in nodes)
    pipes = sum(node.type in ("|", "|&") for node in nodes)
    return calls == pipes + 1 == len(commands(script))


def plain_words(script: str) -> tuple[str, ...]:
    """Its words, if it is one call that can be made with no shell."""
    calls = commands(script)
    if len(calls) != 1 or calls[0].assignments or re.search(_NEEDS_A_SHELL, script):
        return ()
    try:
        return tuple(shlex.split(script))
    except ValueError:
        return ()


def _outermost(script: bytes) -> Iterator[Node]:
    """The commands and what joins them, in order."""
    pending = [bash_parser().parse(script).root_node]
    while pending:
        node = pending.pop()
        if node.type in _SEQUENCES:
            pending += reversed(node.children)
        else:
            yield node
