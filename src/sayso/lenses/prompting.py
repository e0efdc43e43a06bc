"""Fills prompt templates so that text from outside stays data."""

import hashlib
from importlib.resources import files
from string import Template


def prompt_file(package: str, name: str) -> str:
    return files(package).joinpath(f"prompts/{name}").read_text(encoding="utf-8")


def fill(package: str, name: str, **values: str) -> str:
    """The template `prompts/NAME.md` of `package`. Values are inserted once, never expanded."""
    return Template(prompt_file(package, f"{name}.md")).substitute(values)


def data_block(heading: str, text: str) -> str:
    """`text` between two marks that it cannot contain, since they hold its own hash."""
    if not text.strip():
        return ""
    mark = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
    body = text.removesuffix("\n")
    return f"## {heading}\n\n<data {mark}>\n{body}\n</data {mark}>\n\n"
