"""Numbers in a tool's output, and the units that tools print after them."""

import re
from collections.abc import Iterator

NUMBER = r"\d{1,3}(?:,\d{3}){1,4}(?:\.\d{1,9})?|\d{1,15}(?:\.\d{1,15})?"

# As `NUMBER`, but not within a word. A search is several times as quick if a digit opens it.
_WHOLE_NUMBER = r"\d(?<![\w.]\d)(?:\d{0,2}(?:,\d{3}){1,4}(?:\.\d{1,9})?|\d{0,14}(?:\.\d{1,15})?)"
_PLAIN_NUMBER = r"\d\d{0,14}(?:\.\d{1,15})?"
_GROUPED_NUMBER = r"\d\d{0,2}(?:[,_]\d{3}){1,4}(?:\.\d{1,9})?"
_IN_A_FILE_NAME = r"/\d{1,15}\.[a-z]"
_LINE_NUMBER = r"(?m)^ *\d+[\t→]"
_CLOCK = r"(\d(?<!\w\d)\d{0,2})(?:m ?|:)(\d{1,2}(?:\.\d+)?)(?:s\b|(?=elapsed| total))"
_UNITS: dict[str, dict[str, float]] = {
    "time": {
        "ns": 1e-9,
        "[uµμ]s": 1e-6,
        "ms|millis(?:econds?)?": 1e-3,
        "s|secs?|seconds?": 1,
        "m|mins?|minutes?": 60,
        "h|hrs?|hours?": 3600,
    },
    "size": {"b|bytes?": 1, "ki?b?": 1e3, "mi?b?": 1e6, "gi?b?": 1e9, "ti?b?": 1e12},
    "share": {"%|percent": 1},
}


def number(text: str) -> float:
    return float(text.replace(",", ""))


def numbers_in(text: str) -> set[float]:
    """All but those of lines and files. "1,200" is also read as 1 and 200, as in a CSV file."""
    text = re.sub(_IN_A_FILE_NAME, "", without_line_numbers(text))
    grouped = re.findall(_GROUPED_NUMBER, text)
    return set(map(number, (*re.findall(_PLAIN_NUMBER, text), *grouped)))


def numbers_by_row(text: str) -> list[list[float]]:
    rows = without_line_numbers(text).split("\n")
    return [list(map(float, re.findall(_PLAIN_NUMBER, row))) for row in rows]


def without_line_numbers(text: str) -> str:
    """A file as a reading tool shows it has a number before each line; `du` has one too."""
    return (
        re.sub(_LINE_NUMBER, "", text) if len(re.findall(_LINE_NUMBER, text[:2000])) > 8 else text
    )


def amounts_in(text: str, kind: str) -> Iterator[float]:
    """The times in seconds, the sizes in bytes, or the shares in percent."""
    units = _UNITS[kind]
    sizes = list(units.values())
    any_unit = "|".join(f"({unit})" for unit in units)
    for found in re.finditer(rf"(?i)({_WHOLE_NUMBER}) ?(?:{any_unit})(?![a-z])", text):
        yield number(found[1]) * sizes[(found.lastindex or 0) - 2]
    if kind == "time":
        yield from (60 * int(minutes) + float(rest) for minutes, rest in re.findall(_CLOCK, text))
