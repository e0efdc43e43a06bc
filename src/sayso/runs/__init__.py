"""What an agent did, read from its transcript."""

from sayso.runs.decoding import as_utf8, decode_json
from sayso.runs.document import run_from_document
from sayso.runs.model import Run, Step

__all__ = ["Run", "Step", "parse_run"]


def parse_run(data: bytes) -> Run:
    return run_from_document(decode_json(as_utf8(data)))
