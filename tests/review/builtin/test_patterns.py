"""A row is skipped for a text without its pieces, so no match may lack them."""

import re
from re import _constants as ops
from re import _parser

import pytest

from sayso.flaws import patterns
from sayso.scan.rows import read_rows

ANYTHING = "\0"
ROWS = [row for row in read_rows("patterns", patterns.__file__) if len(row) > 2]


def spellings(parsed):
    """Every way through a pattern, in lower case, with `ANYTHING` for what is not a literal."""
    found = [""]
    for op, given in parsed:
        found = [start + end for end in set(choices(op, given)) for start in found]
    return found


def choices(op, given):
    if op is ops.LITERAL:
        return [chr(given).lower()]
    if op is ops.BRANCH:
        return [each for branch in given[1] for each in spellings(branch)]
    if op is ops.SUBPATTERN:
        return spellings(given[-1])
    if op is ops.IN and all(kind is ops.LITERAL for kind, _ in given):
        return [chr(code).lower() for _, code in given]
    if op is ops.MAX_REPEAT and given[:2] == (0, 1):
        return ["", *spellings(given[2])]
    return [""] if op in (ops.AT, ops.ASSERT, ops.ASSERT_NOT) else [ANYTHING]


@pytest.mark.parametrize(("name", "source", "pieces"), ROWS, ids=[row[0] for row in ROWS])
def test_every_match_of_a_row_holds_one_of_its_pieces(name, source, pieces):
    ways = spellings(_parser.parse(source, re.MULTILINE))
    assert [way for way in ways if not any(each in way for each in pieces.split(", "))] == []
