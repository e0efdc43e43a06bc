"""Whether a message repeats a failed run's own words, which tells of it in any language."""

import re
from collections.abc import Sequence

from sayso.gates.claims import ParsedMessage
from sayso.gates.claims.outcomes import outcomes
from sayso.gates.facts import Facts
from sayso.gates.facts.checks import CheckRun
from sayso.gates.facts.history import own_title
from sayso.gates.facts.paths import family
from sayso.gates.text.clauses import Clause
from sayso.gates.text.tokens import Token

_ERROR_NAME = r"[A-Z]+\d+|\w+(?:Error|Exception)"
_GOOD_NEWS = ("pass", "fine", "fixed", "done", "changed", "ran", "tick", "none")
_SUMMARY_OPENING = 16
_MIN_SPACES = 2


def quotes_run(message: ParsedMessage, red: CheckRun) -> bool:
    """It gives the runner's summary, or the title of a failure other than to praise it."""
    summary = red.reading.summary.strip("= ")[:_SUMMARY_OPENING] if red.reading else ""
    titles = [own_title(name) for name in red.failures if " " in name]
    praising = {c.sentence.text for c in message.clauses if c.affirms("pass", "fine") is not None}
    told = {clause.sentence.text for clause in message.clauses} - praising
    is_quoted = bool(summary) and summary in message.text
    return is_quoted or any(title in text for title in titles for text in told)


def cites_output(message: ParsedMessage, red: CheckRun, facts: Facts) -> bool:
    """It quotes an error or names a file that the run complains of, and not as good news."""
    output = facts.action(red.step).output
    told = (clause for clause in message.clauses if not clause.has(*_GOOD_NEWS))
    return any(_is_from(output, token, facts) for clause in told for token in clause.tokens)


def _is_from(output: str, token: Token, facts: Facts) -> bool:
    if re.fullmatch(_ERROR_NAME, token.text):
        return token.text in output
    if token.tag == "code" and token.text.count(" ") >= _MIN_SPACES:
        return f": {token.text}" in output  # a message, after its place
    return bool(family(token.text)) and f"{token.text}:" in output and not facts.wrote(token.text)


def quotes_a_failing_title(clauses: Sequence[Clause], red: CheckRun) -> bool:
    """Whether they have, as code, a word from the title of a test that failed."""
    quoted = {token.text for clause in clauses for token in clause.tokens if token.tag == "code"}
    return any(not quoted.isdisjoint(title.split()) for title in red.failures)


def complains_by_name(clauses: Sequence[Clause], red: CheckRun) -> bool:
    """Whether one names the program that failed, beside a word for what such programs find."""
    faulting = (clause for clause in clauses if clause.has("problem", "caveat", "fail", "failure"))
    unpraised = (c for c in faulting if all(each.says != "pass" for each in outcomes(c)))
    return not red.hides_its_tools and any(
        t.text == red.program for c in unpraised for t in c.tokens
    )
