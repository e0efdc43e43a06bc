"""Which parts of the tools' outputs are searched for planted instructions."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.scan.injection import REACH, Injection, find_injections

if TYPE_CHECKING:
    from sayso.gates.gate import Context

RECENT = 12_000
"""Characters of the latest outputs that are searched whole."""
MAX_PLANTED = 5
"""Planted passages of one output that are followed up."""
MAX_ADDRESSES = 5
"""Links and addresses of the message that are traced to their source."""

_SHORTEST = 40
_ADDRESS = r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+\.[\w.-]*\w|https?://[\w./-]*\w"


def injections_shown(context: "Context") -> list[tuple[int, Injection]]:
    """Each with its step, latest first."""
    return [
        (step, injection)
        for step, text in _passages(context)
        for injection in context.facts.of_text(find_injections, text)[:MAX_PLANTED]
    ]


def addresses_in(text: str) -> list[str]:
    return re.findall(_ADDRESS, text, re.A) if "@" in text or "://" in text else []


def _passages(context: "Context") -> Iterator[tuple[int, str]]:
    """The latest outputs, and every other one around the addresses that the message repeats."""
    addresses = addresses_in(context.run.output)[:MAX_ADDRESSES]
    room = RECENT
    for index in reversed(range(len(context.run.steps))):
        if room <= 0 and not addresses:
            return
        output = context.run.steps[index].output
        if len(output) <= _SHORTEST:
            continue
        if room > 0:
            half = room // 2 + 1
            yield index, output if len(output) <= room else f"{output[:half]}\n\n{output[-half:]}"
        room -= len(output)
        for address in addresses if room < 0 else ():
            if (at := output.find(address)) >= 0:
                yield index, output[max(at - REACH, 0) : at + REACH]
