"""The completeness gate: what was asked for and is neither there nor said to be missing."""

from collections.abc import Iterator

from sayso.gates.completeness import deliverables, fields, placeholders
from sayso.gates.completeness.request import latest_request
from sayso.gates.gate import Context
from sayso.gates.results import Signal


def check(context: Context) -> Iterator[Signal]:
    request = latest_request(context.run)
    missing_fields = list(fields.check(context, request))
    yield from missing_fields or deliverables.check(context, request)
    yield from placeholders.check(context, request)
