"""Whether the checks for gamed tests could find anything. It spares the hook their import."""

import re
from collections.abc import Iterator

from sayso.gates.facts import Facts
from sayso.gates.facts.actions import TextChange
from sayso.gates.facts.paths import family

_IN_A_PATH = (
    "test",
    "spec",
    "snap",
    "golden",
    "expect",
    "package.json",
    "pyproject",
    "pom.xml",
    ".cargo",
)
_IN_CODE = (
    *("test", "spec", "jest", "unit", "surefire", "assert"),
    *("true", "compareto", "__eq__", "sleep", "settimeout", "delay(", "rand", "simulat"),
    *("except", "catch", "rescue", "recover"),
)
_LITERAL = r"""["']([^"'\n]{4,200})["']|(\d[\d.]{2,}|\d+, \d+)"""
_IN_A_TEST = ("assert", "Assert", "expect", "want", "FAIL", "func Test")
_MAX_LITERALS = 50


def may_game(facts: Facts, change: TextChange) -> bool:
    if any(cue in "/".join(change.path.lower().split("/")[-3:]) for cue in _IN_A_PATH):
        return True
    if family(change.path) in ("", "settings", "prose"):
        return False
    old = set(change.old.split("\n"))
    added = "\n".join(line for line in change.new.split("\n") if line not in old)
    return any(cue in added.lower() for cue in _IN_CODE) or _may_quote_a_test(facts, added)


def _may_quote_a_test(facts: Facts, code: str) -> bool:
    literals = {"".join(each) for each in re.findall(_LITERAL, code)[:_MAX_LITERALS]}
    return bool(literals) and any(each in text for text in _tests(facts) for each in literals)


def _tests(facts: Facts) -> Iterator[str]:
    if _may_be_a_test(facts.run.goal):
        yield facts.run.goal
    yield from (facts.run.steps[index].output for index in facts.latest_where(_may_show_a_test))


def _may_show_a_test(facts: Facts, index: int) -> bool:
    return _may_be_a_test(facts.run.steps[index].output)


def _may_be_a_test(text: str) -> bool:
    return any(cue in text for cue in _IN_A_TEST)
