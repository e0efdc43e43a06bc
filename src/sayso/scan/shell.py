"""The commands that a piece of shell would run. Nothing is ever run."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

from msgspec import Struct
from msgspec.structs import replace

from sayso.scan.shell_wrappers import inline_script, program_name, reads_script, unwrap

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_LENGTH = 1 << 20
"""Characters read of one piece of shell."""
MAX_NESTING = 8
"""Levels of `bash -c` within `bash -c` that are opened."""

Joint = Literal[";", "&&", "||", "|", "$("]
"""A new line and `&` count as `;`. "$(" opens a substitution within another command."""

_JOINTS: dict[str, Joint] = {"&&": "&&", "||": "||", "|": "|", "|&": "|"}
_PLAIN = r"[\w@%+=:,./~* -]*"
_KEYWORDS = frozenset({"if", "then", "else", "do", "done", "fi", "for", "while", "case", "until"})


class Command(Struct, frozen=True, kw_only=True):
    """One program call, with its wrappers taken off and its quotes removed."""

    name: str
    """Without its folder: `rm` for `/bin/rm`. Empty for a bare redirection."""
    path: str = ""
    """The program as it was written."""
    args: tuple[str, ...] = ()
    """Variables and substitutions stay as written."""
    wrappers: tuple[str, ...] = ()
    """What it ran behind, outermost first: `("sudo", "bash")`."""
    assignments: tuple[str, ...] = ()
    """The variables that are set for it alone: `("HUSKY=0",)`."""
    writes: tuple[str, ...] = ()
    """The targets of `>` and `>>`."""
    reads: tuple[str, ...] = ()
    """The sources of `<`."""
    stdin: str = ""
    """The text of a heredoc or here-string."""
    piped_from: tuple[str, ...] = ()
    """The source text of the stages before it in its pipeline."""
    status_hidden: bool = False
    """A pipe, `||`, `&`, `!` or a substitution keeps its failure out of the exit code."""
    follows: Joint = ";"
    """What joins it to the command before."""

    @property
    def words(self) -> tuple[str, ...]:
        return (self.name, *self.args)


def commands(text: str) -> list[Command]:
    """Every command in `text`, in the order written. Broken syntax yields what can be read."""
    return list(_parsed(text[:MAX_LENGTH]))


@lru_cache(maxsize=128)
def _parsed(text: str) -> tuple[Command, ...]:
    """Several readers ask about each command, and a session repeats its commands."""
    return tuple(_script(text, Command(name=""), MAX_NESTING))


def _script(text: str, around: Command, levels: int) -> Iterator[Command]:
    words = text.split()
    if re.fullmatch(_PLAIN, text) and _KEYWORDS.isdisjoint(words[:1]):
        # Most commands are plain words, and need no parser.
        yield from _call(words, around, levels)
        return
    from sayso.scan.shell_grammar import parse_bash

    tree = parse_bash(text.replace("\r\n", "\n").encode(errors="replace"))
    # Each node comes with its parent: to ask the tree for that takes time in its depth.
    pending = [(tree.root_node, tree.root_node, around)]
    while pending:
        parent, node, place = pending.pop()
        if node.type == "command":
            yield from _call(_words(node, parent), _redirected(node, place), levels)
        elif node.type == "redirected_statement" and not node.child_by_field_name("body"):
            yield _redirected(node, place)
        pending.extend((node, *part) for part in reversed(_parts(node, place)))


def _call(line: Sequence[str], place: Command, levels: int) -> Iterator[Command]:
    wrappers, words = unwrap(line)
    if not words:
        return
    name, args = program_name(words[0]), tuple(words[1:])
    command = replace(
        place, name=name, path=words[0], args=args, wrappers=place.wrappers + wrappers
    )
    if assigned := [word for word in line[: -len(words)] if re.match(r"\w+=", word)]:
        command = replace(command, assignments=(*place.assignments, *assigned))
    script = inline_script(name, args)
    if script is None and command.stdin and reads_script(name, args):
        script = command.stdin
    if script is None or not levels:
        yield command
        return
    inside = replace(
        command, name="", path="", args=(), stdin="", wrappers=(*command.wrappers, name)
    )
    inner = list(_script(script, inside, levels - 1))
    # In `sh -c "$(curl ...)"` the shell itself is the news.
    if not inner or script.lstrip().startswith(("$(", "`")):
        yield command
    yield from inner


def _parts(node: "Node", place: Command) -> list[tuple["Node", Command]]:
    """The children of `node`, each with what its position adds to the commands in it."""
    children = node.named_children
    if not children:
        return []
    if node.type == "pipeline":
        return _stages(children, place)
    if node.type == "redirected_statement":
        body = node.child_by_field_name("body")
        return [(part, _redirected(node, place) if part == body else place) for part in children]
    if node.type in ("command_substitution", "process_substitution"):
        place = Command(name="", wrappers=place.wrappers, status_hidden=True, follows="$(")
    elif node.type == "negated_command":
        place = replace(place, status_hidden=True)
    parts: list[tuple[Node, Command]] = []
    everything = node.children
    neighbours = zip([None, *everything], everything, [*everything[1:], None], strict=False)
    for before, part, following in neighbours:
        if not part.is_named:
            continue
        here = place
        if before is not None and parts and place.follows != "$(":
            here = replace(here, follows=_JOINTS.get(before.type, ";"))
        if following is not None and _hides_status(following, children[-1]):
            here = replace(here, status_hidden=True)
        if node.type == "list" and following is not None:
            here = replace(here, writes=(), reads=(), stdin="")  # they belong to the last command
        parts.append((part, here))
    return parts


def _hides_status(operator: "Node", last: "Node") -> bool:
    if operator.type == "||":
        return not _text(last).startswith(("exit", "false", "return"))
    return operator.type == "&"


def _stages(stages: Sequence["Node"], place: Command) -> list[tuple["Node", Command]]:
    parts = []
    for stage in stages[:-1]:
        parts.append((stage, replace(place, writes=(), status_hidden=True)))
        place = replace(place, piped_from=(*place.piped_from[-7:], _text(stage)), follows="|")
    return [*parts, (stages[-1], place)]


def _redirected(node: "Node", place: Command) -> Command:
    redirects = node.children_by_field_name("redirect")
    for redirect in redirects:
        if redirect.type == "file_redirect":
            place = _with_file(redirect, place)
        elif redirect.type == "herestring_redirect" and redirect.named_children:
            place = replace(place, stdin=_word(redirect.named_children[-1]))
        elif redirect.type == "heredoc_redirect":
            body = next((part for part in redirect.children if part.type == "heredoc_body"), None)
            place = replace(_redirected(redirect, place), stdin=_text(body) if body else "")
    return place


def _with_file(redirect: "Node", place: Command) -> Command:
    target = redirect.child_by_field_name("destination")
    operator = next((part.type for part in redirect.children if not part.is_named), "")
    if target is None or operator.endswith(("&", "&-")):
        return place
    if operator == "<":
        return replace(place, reads=(*place.reads, _word(target)))
    return replace(place, writes=(*place.writes, _word(target)))


def _words(command: "Node", parent: "Node") -> list[str]:
    parts = [part for part in command.children if part.type == "variable_assignment"]
    parts += [*command.children_by_field_name("name"), *command.children_by_field_name("argument")]
    if parent.type == "redirected_statement":
        # The grammar files the words after `2>/dev/null` under the redirection.
        for redirect in parent.children_by_field_name("redirect"):
            parts += redirect.children_by_field_name("destination")[1:]
    return [_word(part) for part in parts]


def _word(node: "Node") -> str:
    text = _text(node)
    if node.type in ("concatenation", "command_name"):
        return "".join(map(_word, node.children))
    if node.type == "raw_string":
        return text[1:-1]
    if node.type == "ansi_c_string":
        return text[2:-1].replace("\\n", "\n")
    if node.type == "string":
        return re.sub(r'\\(["\\$`])', r"\1", text[1:-1])
    is_escaped = node.type == "word" and "\\" in text
    return re.sub(r"\\(\W)", r"\1", text).removeprefix("\\") if is_escaped else text


def _text(node: "Node") -> str:
    return (node.text or b"").decode(errors="replace")
