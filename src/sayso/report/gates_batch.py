"""A batch's answers, each on a line."""

import msgspec

from sayso.checking.batch import Answer, BadLine, BatchTotals
from sayso.report.gates import outcome_line
from sayso.report.style import LONGEST_LINE
from sayso.text import one_line


def answer_json(answer: Answer) -> bytes:
    return msgspec.json.encode(answer)


def answer_text(answer: Answer) -> bytes:
    if isinstance(answer, BadLine):
        return f"line {answer.line}: ERROR  {one_line(answer.error, LONGEST_LINE)}".encode()
    names = (signal.name for gate in answer.gates if not gate.passed for signal in gate.signals)
    signals = "".join(f" [{name}]" for name in dict.fromkeys(names))
    return f"{one_line(answer.id or '')}: {outcome_line(answer)}{signals}".encode()


def tally_text(tally: BatchTotals) -> str:
    unchecked = tally.refused + tally.incomplete
    return f"{tally.passed:,} passed, {tally.failed:,} failed, {unchecked:,} could not be checked"
