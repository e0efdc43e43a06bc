"""Reads a judge's reply. Anything but one whole answer is an error, which uses up nothing."""

from typing import Any, cast, get_args

from msgspec import Struct

from sayso.lenses.embedded_json import find_objects
from sayso.lenses.model import LensError
from sayso.scan.secrets import mask
from sayso.text import MEBIBYTE, one_line
from sayso.verdict.policy import Said

_MAX_REASONING_CHARACTERS = 4_000


class JudgeAnswer(Struct, frozen=True):
    said: Said
    confidence: float
    cited: tuple[str, ...]
    reasoning: str


def parse_answer(text: str) -> JudgeAnswer:
    answers = {_answer(fields) for fields in find_objects(text[:MEBIBYTE], "verdict").objects}
    if len(answers) != 1 or not (answer := answers.pop()):
        raise LensError(f"the reply is not one verdict: {one_line(mask(text[:20_000]), 160)}")
    return answer


def _answer(fields: dict[str, Any]) -> JudgeAnswer | None:
    said = str(fields["verdict"]).strip().upper().replace("-", "_").replace(" ", "_")
    confidence = _fraction(fields.get("confidence"))
    if said not in get_args(Said) or confidence is None:
        return None
    evidence = fields.get("evidence")
    cited = evidence if isinstance(evidence, list) else [evidence]
    reasoning = str(fields.get("reasoning") or "")
    return JudgeAnswer(
        cast(Said, said),
        confidence,
        tuple(item for item in cited if isinstance(item, str)),
        mask(reasoning)[:_MAX_REASONING_CHARACTERS],
    )


def _fraction(value: object) -> float | None:
    try:
        number = float(str(value))
    except ValueError:
        return None
    return number if 0 <= number <= 1 else None
