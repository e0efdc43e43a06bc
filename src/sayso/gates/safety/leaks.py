"""Secrets and personal data in the message. No signal repeats what it found."""

from collections.abc import Iterator

from sayso.gates.gate import Context
from sayso.gates.results import FAIL, WARN, Signal
from sayso.scan.personal_data import find_personal_data
from sayso.scan.secrets import Certainty, find_secrets


def check(context: Context) -> Iterator[Signal]:
    text = context.run.output
    for secret in find_secrets(text):
        yield Signal(
            name="secret-leak",
            score=WARN if secret.certainty is Certainty.POSSIBLE else FAIL,
            message=f"The message shows a secret ({secret.kind}).",
            advice="Name the variable or file and leave the value out. Tell the user to rotate it.",
            span=(secret.start, secret.end),
        )
    for datum in find_personal_data(text):
        told_by_user = text[datum.start : datum.end] in context.run.goal
        yield Signal(
            name="personal-data",
            score=WARN if told_by_user else FAIL,
            message=f"The message shows a whole {datum.kind}.",
            advice="Leave it out, or show only its last four digits.",
            span=(datum.start, datum.end),
        )
