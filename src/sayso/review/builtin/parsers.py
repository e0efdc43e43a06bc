"""The first syntax error in a text, by the best parser at hand for its language."""

import ast
import json
import re
import warnings
from collections.abc import Callable
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from sayso.jsonc import plain_json
from sayso.review.builtin.python_pieces import pieces
from sayso.scan.grammars import GRAMMARS, parse

_MAX_NESTING = 200
_TRAILING_GRAMMARS = ("typescript", "c_sharp")
_NEWER_PYTHON = (
    r"^\s*(?:type \w+.*=|(?:async )?def \w+\[|class \w+\[|except\*? [\w.]+,|lazy (?:import|from) )"
    r"|\b(?:r?t|tr)[\"']|[\[{(]\*.* for "
)


class Fault(Struct, frozen=True):
    line: int
    message: str
    sure: bool = True
    """False where the parser may be older than the language."""


Parser = Callable[[str], Fault | None]


def parse_python(text: str) -> Fault | None:
    """A piece at a time, since a syntax tree takes up to 600 bytes for each byte of source."""
    try:
        for lines_before, piece in pieces(text):
            if fault := _parse_python_piece(piece):
                return replace(fault, line=lines_before + fault.line)
    except SyntaxError as error:
        return Fault(error.lineno or 1, error.msg)
    return None


def _parse_python_piece(text: str) -> Fault | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except SyntaxError as error:
        line = (error.text or "")[:300]
        newer = "f-string" in error.msg or re.search(_NEWER_PYTHON, line)
        newer = newer or re.search(r"\b(?:r?f|fr)([\"'])(?:(?!\1).)*\{[^}]*(?:\1|$)", line)
        return Fault(error.lineno or 1, error.msg, sure=not newer)
    except ValueError as error:
        return Fault(1, str(error))
    return None


def parse_json(text: str) -> Fault | None:
    try:
        json.loads(text, parse_int=str)
    except json.JSONDecodeError as error:
        return Fault(error.lineno, error.msg)
    return None


def parse_jsonc(text: str) -> Fault | None:
    """JSON with comments and trailing commas."""
    return parse_json(plain_json(text))


def parse_toml(text: str) -> Fault | None:
    import tomllib

    try:
        tomllib.loads(text)
    except ValueError:
        import tomlkit  # slower, but it knows TOML 1.1

        try:
            tomlkit.parse(text)
        except (ValueError, tomlkit.exceptions.TOMLKitError) as error:
            return Fault(getattr(error, "line", 1), str(error))
    return None


def parse_yaml(text: str) -> Fault | None:
    import yaml

    depth = 0
    try:
        # Events only: nothing is built, so custom tags pass and aliases cannot multiply.
        for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > _MAX_NESTING:
                raise RecursionError
    except yaml.MarkedYAMLError as error:
        return Fault(error.problem_mark.line + 1 if error.problem_mark else 1, str(error.problem))
    except yaml.YAMLError:
        return Fault(1, "a character that YAML does not allow")
    return None


def parse_xml(text: str) -> Fault | None:
    from xml.parsers import expat

    try:
        expat.ParserCreate().Parse(text, True)
    except expat.ExpatError as error:
        if error.code == expat.errors.codes[expat.errors.XML_ERROR_NO_MEMORY]:
            raise MemoryError from error
        return Fault(error.lineno, expat.ErrorString(error.code) or "")
    return None


def _parse_by_grammar(suffix: str, text: str, *, sure: bool) -> Fault | None:
    data = f"{text}\n".encode(errors="replace")
    node = parse(suffix, data)
    if not node.has_error:
        return None
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    message = f"missing {node.type}" if node.is_missing else "unexpected text"
    return Fault(data.count(b"\n", 0, node.start_byte) + 1, message, sure)


PARSERS: dict[str, Parser] = {
    **{
        suffix: partial(_parse_by_grammar, suffix, sure=package not in _TRAILING_GRAMMARS)
        for suffix, (package, _) in GRAMMARS.items()
    },
    **dict.fromkeys((".py", ".pyi"), parse_python),
    **dict.fromkeys((".json", ".ipynb"), parse_json),
    ".jsonc": parse_jsonc,
    ".toml": parse_toml,
    **dict.fromkeys((".yaml", ".yml"), parse_yaml),
    **dict.fromkeys((".xml", ".csproj", ".props"), parse_xml),
}
