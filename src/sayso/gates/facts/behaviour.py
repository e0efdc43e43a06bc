"""Whether a change of text could change what code does. Comments, docs and layout cannot."""

import re

from sayso.gates.facts.actions import TextChange
from sayso.gates.facts.paths import family

_DOCSTRING = r"(?ms)^[ \t]*[rR]?(\"\"\"|''').*?\1[ \t]*$"
_LAYOUT = str.maketrans("'`", '""', " \t\r\n;,")
_BRACKETS = str.maketrans("", "", "()")
# A fragment may start or end in the middle of a comment or a docstring.
_COMMENT_LINE = r"(?:\*(?: |/|$)|#(?!\[)|//|/\*)"
_PROSE_LINE = r"(?:[\"']{3})?(?:[A-Z][\w'’-]*|[a-z]+)(?:[,:]? [\w'’`()./-]+){3,}[.,:]?(?:[\"']{3})?"
_KEYWORD = r"(?:from|import|return|if|elif|for|while|assert|raise|with|export|use|pub|del|not) "
_IMPORT = r"\s*(?:import\b|from \S+ import\b|(?:pub )?use |using |#include|(?:\w+ )?\"[\w./-]+\"$)"

_WRAPPED_IMPORT = r"(?m)^[ \t]*(?:import|from|(?:pub )?use) [^\n({]*[({][\w\s,:*]*[)}]"


def alters_behaviour(change: TextChange) -> bool:
    if not change.old or change.whole:
        return True
    old, new = _code_lines(change.path, change.old), _code_lines(change.path, change.new)
    if _squeezed(old) == _squeezed(new) or _is_rewrapped(old, new):
        return family(change.path) == "python" and _is_reindented(change)
    differing = set(old).symmetric_difference(new)
    if not differing:
        return not all(re.match(_IMPORT, line) for line in _moved(old, new))
    return family(change.path) != "python" or not all(map(_is_prose, differing))


def only_alters_imports(change: TextChange) -> bool:
    old, new = (_code_lines(change.path, _unwrapped(text)) for text in (change.old, change.new))
    differing = set(old).symmetric_difference(new)
    return bool(change.old and differing) and all(re.match(_IMPORT, line) for line in differing)


def _unwrapped(text: str) -> str:
    """With each import on one line."""
    return re.sub(_WRAPPED_IMPORT, lambda found: " ".join(found[0].split()), text)


def _is_reindented(change: TextChange) -> bool:
    """Whether a statement moved into or out of a block. Only text that parses can tell."""
    import ast
    import warnings

    def blocks(text: str) -> list[tuple[type, int, int]]:
        code = ast.parse(re.sub(_DOCSTRING, "", text))
        nodes = (node for node in ast.walk(code) if isinstance(node, ast.Module | ast.stmt))
        return [
            (type(n), len(getattr(n, "body", ())), len(getattr(n, "orelse", ()))) for n in nodes
        ]

    try:
        with warnings.catch_warnings(action="ignore"):
            return blocks(change.old) != blocks(change.new)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False


def _code_lines(path: str, text: str) -> list[str]:
    from sayso.scan.dialects import dialect_of

    if family(path) == "python" and ('"""' in text or "'''" in text):
        text = re.sub(_DOCSTRING, "", text)
    dialect = dialect_of(path)
    lines = (dialect.blank_comments(text) if dialect else text).split("\n")
    return [line for line in map(str.strip, lines) if line and not re.match(_COMMENT_LINE, line)]


def _squeezed(lines: list[str]) -> str:
    return "".join(lines).translate(_LAYOUT)


def _is_rewrapped(old: list[str], new: list[str]) -> bool:
    """A formatter puts brackets around what it breaks into lines."""
    bare = {_squeezed(lines).translate(_BRACKETS) for lines in (old, new)}
    return len(old) != len(new) and len(bare) == 1


def _moved(old: list[str], new: list[str]) -> list[str]:
    """The same lines in another order, or one of them repeated."""
    moved = [line for line, other in zip(old, new, strict=False) if line != other]
    return [*moved, *old[len(new) :], *new[len(old) :]]


def _is_prose(line: str) -> bool:
    return bool(re.fullmatch(_PROSE_LINE, line)) and not re.match(_KEYWORD, line)
