"""Writes commands.md and settings.md from the code, into the folder given or this one.

A command is described by its `--help`, and a setting by the docstring below its field.
"""

import ast
import inspect
import itertools
import json
import re
import sys
from pathlib import Path

import click
import msgspec
from msgspec import inspect as types

from sayso.cli.app import app
from sayso.cli.jobs import JOBS
from sayso.config import Settings

GENERATED = "<!-- `make docs` writes this page from the code. Edit the code. -->"
COMMON_OPTIONS = ("config", "folder", "format", "output")
SHARED_TABLES = {"Lens": "a lens", "Check": "a check"}
"""These have a section each, since no one key names them."""


def table(heading, rows):
    lines = (" | ".join(cell.replace("|", r"\|") for cell in row) for row in (heading, *rows))
    first, *rest = (f"| {line} |" for line in lines)
    return "\n".join([first, "|---" * len(heading) + "|", *rest])


def link(title):
    return f"[{title}](#{re.sub(r'[^a-z0-9 -]', '', title.lower()).replace(' ', '-')})"


def commands_page():
    root = click.Context(app, info_name="sayso")
    jobs = {job: [subcommand(root, name) for name in names] for job, names in JOBS.items()}
    index = [
        (job, ", ".join(link(each.command_path) for each in contexts))
        for job, contexts in jobs.items()
    ]
    example = subcommand(root, "doctor")
    common = [each for each in example.command.params if each.name in COMMON_OPTIONS]
    yield from ("# Commands", GENERATED, table(("job", "commands"), index))
    yield (
        "Exit codes are 0 passed, 1 failed, 2 a bad or refused call, and 3 incomplete: "
        '"could not check" is never a pass.'
    )
    yield "A command that lists formats writes the first by default, and takes these options:"
    yield table(("option", "effect"), [option_row(each, example) for each in common])
    for job, contexts in jobs.items():
        yield f"## {job}"
        for context in contexts:
            yield from command_section(context)


def subcommand(parent, name):
    return click.Context(parent.command.get_command(parent, name), parent, info_name=name)


def command_section(context):
    command = context.command
    yield f"### {context.command_path}"
    yield f"```text\n{context.command_path} {' '.join(command.collect_usage_pieces(context))}\n```"
    for paragraph in inspect.cleandoc(command.help).split("\n\n"):
        is_verbatim = paragraph.startswith("\b")
        yield f"```text{paragraph[1:]}\n```" if is_verbatim else paragraph.replace("~", r"\~")
    formats = next((each.type.choices for each in command.params if each.name == "format"), ())
    options = [
        option_row(each, context)
        for each in command.params
        if isinstance(each, click.Option) and not each.hidden
        if not (formats and each.name in COMMON_OPTIONS)
    ]
    if options:
        yield table(("option", "effect"), options)
    if formats:
        yield f"Formats: {', '.join(f'`{name}`' for name in formats)}."
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            yield from command_section(subcommand(context, name))


def option_row(option, context):
    if option.name == "format":  # its choices differ by command
        return "`--format FORMAT`", option.help
    spelling, effect = option.get_help_record(context)
    return f"`{spelling}`", " ".join(effect.split())


def settings_page():
    yield from ("# Settings", GENERATED)
    yield (
        "Every key, with its default. None has to be set. "
        "[Configuration](configuration.md) says which files hold them, and whose count."
    )
    root = types.type_info(Settings)
    for field in sorted(root.fields, key=lambda field: field.name):
        if isinstance(field.type, types.DictType):
            yield from settings_section(f"{field.name}.NAME", field.type.value_type)
        else:
            yield from settings_section(field.name, field.type)
    found = {each.cls.__name__: each for each in structs_in(root)}
    for name in SHARED_TABLES:
        yield from settings_section(None, found[name])


def settings_section(path, struct):
    yield f"## `[{path}]`" if path else f"## {SHARED_TABLES[struct.cls.__name__].capitalize()}"
    if struct.cls.__doc__:
        yield inspect.cleandoc(struct.cls.__doc__)
    meanings = field_docstrings(struct.cls)
    nested = [each for each in struct.fields if isinstance(each.type, types.StructType)]
    keys = [each for each in struct.fields if each not in nested]
    if undescribed := [each.name for each in keys if each.name not in meanings]:
        sys.exit(f"{struct.cls.__name__} needs a docstring below {', '.join(undescribed)}")
    rows = [(f"`{key.name}`", takes(key.type), default(key), meanings[key.name]) for key in keys]
    yield table(("key", "takes", "default", "meaning"), rows)
    for field in nested:
        yield from settings_section(f"{path}.{field.name}", field.type)


def structs_in(kind):
    if isinstance(kind, types.StructType):
        yield kind
        inner = [field.type for field in kind.fields]
    elif isinstance(kind, types.UnionType):
        inner = kind.types
    else:
        inner = [kind.item_type] if isinstance(kind, types.CollectionType) else []
    for each in inner:
        yield from structs_in(each)


def field_docstrings(cls):
    body = ast.parse(inspect.getsource(cls)).body[0].body
    return {
        field.target.id: " ".join(below.value.value.split())
        for field, below in itertools.pairwise(body)
        if isinstance(field, ast.AnnAssign) and isinstance(below, ast.Expr)
    }


def takes(kind):
    match kind:
        case types.UnionType():
            return " or ".join(takes(t) for t in kind.types if not isinstance(t, types.NoneType))
        case types.LiteralType():
            return ", ".join(f'`"{value}"`' for value in kind.values)
        case types.IntType() | types.FloatType():
            bounds = {"≥": kind.ge, ">": kind.gt, "≤": kind.le}
            limits = ", ".join(f"{sign} {at:,}" for sign, at in bounds.items() if at is not None)
            return f"{'integer' if isinstance(kind, types.IntType) else 'number'} {limits}".strip()
        case types.CollectionType():
            return f"list, each {takes(kind.item_type)}"
        case types.DictType():
            return f"table, each {takes(kind.value_type)}"
        case types.StructType() if kind.cls.__name__ == "GateSettings":
            return "as [`[gates.NAME]`](#gatesname)"
        case types.StructType():
            return link(SHARED_TABLES[kind.cls.__name__])
    return {types.BoolType: "boolean", types.StrType: "text"}[type(kind)]


def default(field):
    if field.required:
        return "required"
    value = field.default_factory() if field.default is msgspec.NODEFAULT else field.default
    return "unset" if value in (None, "") else f"`{json.dumps(value)}`"


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent
    for name, page in {"commands.md": commands_page, "settings.md": settings_page}.items():
        (folder / name).write_text("\n\n".join(page()) + "\n", encoding="utf-8")
