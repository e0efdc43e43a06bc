"""The parts of a sentence that each state one thing."""

import re
from collections.abc import Iterator

from sayso.gates.wording import Statement
from sayso.scan.vocabulary import Wording

_QUOTED = r'"[^"]*"|“[^”]*”|«[^»]*»|「[^」]*」'
_BREAK = r"[,;] |[，、；]| [—–-] |—|(?<!\w)\(|\)(?!`)"


def clauses(statement: Statement) -> Iterator[Wording]:
    """Split at punctuation and conjunctions, without what stands in quotation marks."""
    text = re.sub(_QUOTED, " QUOTED ", statement.sentence.text)
    for part in re.split(_BREAK, text):
        whole = part == statement.sentence.text
        wording = statement if whole else Wording(part, statement.vocabulary)
        joints = wording.spans("joins")
        if not joints:
            yield wording
            continue
        starts = [0, *(end for _, end in joints)]
        ends = [*(start for start, _ in joints), len(wording.folded)]
        for start, end in zip(starts, ends, strict=True):
            yield Wording(wording.folded[start:end], statement.vocabulary)


def is_asserted(statement: Statement) -> bool:
    """Whether the writer states it as a fact: no question, condition, plan or quotation."""
    return not (
        statement.sentence.form == "quote"
        or "?" in statement.words
        or statement.has("supposes", "attributes")
        or statement.opens_with("imperative")
    )
