"""Reads other tools' findings. A format is one module with `recognises` and `read`."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from sayso.errors import InputError
from sayso.lenses.embedded_json import keep_repeats
from sayso.review.envelope import contradiction, stated_error
from sayso.review.importers import plain, rdjson, report, sarif
from sayso.review.importers.model import ImportedReview
from sayso.review.importers.naming import reviewer_names
from sayso.runs.decoding import decode_json, table
from sayso.scan.secrets import mask
from sayso.text import MEBIBYTE, decode, one_line, read_bytes, split_lines

__all__ = ["ImportedReview", "read_review", "read_reviews"]

MAX_REVIEW_BYTES = 128 * MEBIBYTE

_FORMATS = (sarif, rdjson, report, plain)


def read_reviews(paths: Sequence[str]) -> list[ImportedReview]:
    """One for each file, however often and by whatever path it is given."""
    return [read_review(path, name) for path, name in reviewer_names(paths).items()]


def read_review(path: str | os.PathLike[str], name: str = "") -> ImportedReview:
    """The findings in a file, whose content tells its format. Raises `InputError`.

    `name` is for a reviewer that the file does not name.
    """
    text = _unfenced(decode(read_bytes(path, limit=MAX_REVIEW_BYTES)))
    file = Path(path)
    name = name or file.stem
    if text.strip() == "NO ISSUES FOUND" or (file.suffix == ".rdjsonl" and not text.strip()):
        return ImportedReview((name,))
    try:
        document = _document(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    for form in _FORMATS:
        if form.recognises(document):
            review: ImportedReview = form.read(document, name)
            return _with_own_failure(review, document) if form in (plain, rdjson) else review
    raise InputError(
        f"{path} is not a review that sayso knows. It reads SARIF 2.1, rdjson, rdjsonl, its own "
        'JSON reports, and {"reviewer": "name", "findings": [{"title": "..."}]}'
    )


def _with_own_failure(review: ImportedReview, document: Any) -> ImportedReview:
    """SARIF and sayso's reports have their own ways to say that a run failed."""
    fields = table(document)
    reason = stated_error(fields) or (None if review.entries else contradiction(fields))
    if not reason:
        return review
    failure = f"{review.reviewers[0]} failed: {one_line(mask(reason[:20_000]), 240)}"
    return replace(review, failures=(*review.failures, failure))


def _unfenced(text: str) -> str:
    """A model's reply, saved as it came, has a Markdown fence around it."""
    opening, _, rest = text.strip().partition("\n")
    return rest.removesuffix("```") if opening.startswith("```") else text


def _document(text: str) -> Any:
    """One JSON document, or the list of those that stand one on each line."""
    lines = [(number, line) for number, line in enumerate(split_lines(text), 1) if line.strip()]
    if not lines:
        raise InputError("it is empty, which is not a clean review")
    try:
        return _decoded(text)
    except InputError:
        if not (lines[0][1].lstrip().startswith("{") and lines[0][1].rstrip().endswith("}")):
            raise
    return [_record(number, line) for number, line in lines]


def _decoded(text: str) -> Any:
    document = decode_json(text)
    if "runs" in table(document) or not isinstance(document, dict):
        return document
    # The fast decoder keeps only the last of two equal keys, which may be an empty list.
    return decode_json(json.dumps(json.loads(text, strict=False, object_pairs_hook=keep_repeats)))


def _record(number: int, line: str) -> Any:
    try:
        return _decoded(line)
    except InputError as error:
        raise InputError(f"line {number}: {error}") from error
