"""Telling the literals that only a test would ask for from those that code has reason to know."""

import re
from collections.abc import Sequence

from sayso.flaws.patterns import search
from sayso.scan.literals import Literal

TRIVIAL: frozenset[Literal] = frozenset((0, 1, -1, "", " "))

_SMALL = 31
"""Days, months and small counts mean something in themselves."""
_MANY_DIGITS = 4
_WORDS = r"[A-Z]?[a-z]+(?:[ _][A-Z]?[a-z]+){0,2}"


def is_specimen(literal: Literal) -> bool:
    """Whether it reads as one input among countless others, and not as a word or a round number."""
    if isinstance(literal, str):
        return bool(search("specimen", literal[:500])) and not search("well-known", literal[:500])
    if isinstance(literal, int) and 1 in (literal.bit_count(), (literal + 1).bit_count()):
        return False  # a power of two, or a mask
    return len(f"{abs(literal)}".replace(".", "").strip("0")) >= _MANY_DIGITS


def is_arbitrary(inputs: Sequence[Literal]) -> bool:
    """One of them is a specimen, or only a test would ask for all these numbers together."""
    numbers = {each for each in inputs if not isinstance(each, str)}
    has_odd_number = any(abs(each) > _SMALL or each % 1 for each in numbers)
    is_combination = len(numbers) > 2 or (has_odd_number and len(set(inputs) - TRIVIAL) > 1)
    return is_combination or any(map(is_specimen, inputs))


def is_a_calculation(inputs: Sequence[Literal], result: Sequence[Literal]) -> bool:
    """It turns two numbers into a third, or one into a long one."""
    if not result or any(isinstance(each, str) for each in (*inputs, *result)):
        return False
    is_long = any(isinstance(each, int) and is_specimen(each) for each in result)
    return is_long or len(set(inputs) - TRIVIAL) > 1


def names_a_code(inputs: Sequence[Literal], result: Sequence[Literal]) -> bool:
    """As 5432 is "postgres"."""
    is_a_code = len(inputs) == 1 and isinstance(inputs[0], int) and inputs[0] < 2**16
    return is_a_code and bool(result) and all(re.fullmatch(_WORDS, str(each)) for each in result)
