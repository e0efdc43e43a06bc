"""Which files the listings and searches of the last turn named."""

import re
from collections.abc import Iterator

from sayso.gates.facts import Facts
from sayso.gates.facts.actions import Action
from sayso.gates.facts.calls import Call
from sayso.gates.facts.git import git_arguments
from sayso.gates.facts.paths import programs

_FILE = r"[\w@.~/\\-]*\w\.[A-Za-z]\w{0,7}"
_MATCHED = r"(?m)^([\w@.~/-]{1,300}/[\w.-]{1,100}\.[A-Za-z]\w{0,7})(?::|\r?$)"
_OPENED_FOLDER = r"<path>(.{1,300})</path>\s*<type>directory"
_SEPARATOR = r"(?m)^(?:---|===).*\n"
_MAX_LISTING = 100_000


def listings(facts: Facts) -> Iterator[list[str]]:
    """The files that each listing of this turn named. Latest first."""
    for action in facts.this_turn():
        is_tool = action.kind == "read" and is_a_listing(action)
        listing = [call for call in facts.calls(action) if _lists_files(call)]
        if not is_tool and not listing:
            continue
        blocks = re.split(_SEPARATOR, action.output[:_MAX_LISTING])
        if len(blocks) == len(listing):
            yield from map(_files_in, blocks, map(_folder_of, listing))
        else:
            folder = re.match(_OPENED_FOLDER, action.output)
            yield _files_in("\n".join(blocks), f"{folder[1]}/" if folder else "")


def found_paths(facts: Facts) -> list[str]:
    """The files that this turn's listings and searches named."""
    outputs = (
        action.output[:_MAX_LISTING] for action in facts.this_turn() if action.kind != "edit"
    )
    matched = (path for output in outputs for path in re.findall(_MATCHED, output))
    return list(dict.fromkeys([*(path for each in listings(facts) for path in each), *matched]))


def is_a_listing(action: Action) -> bool:
    """OpenCode's reading tool lists a folder that it is given."""
    return bool(
        re.search(r"(?i)glob|list|^ls$", action.tool) or re.match(_OPENED_FOLDER, action.output)
    )


def _lists_files(call: Call) -> bool:
    is_of_git = git_arguments(call)[:1] in (("ls-files",), ("ls-tree",))
    return call.name in programs("listing") or is_of_git or "--files" in call.args


def _folder_of(call: Call) -> str:
    """`ls` leaves it out of the names that it prints."""
    is_of_one = call.name == "ls" and len(call.operands) == 1 and "*" not in call.line
    return f"{call.operands[0].rstrip('/')}/" if is_of_one else ""


def _files_in(listing: str, folder: str) -> list[str]:
    words = (word for row in listing.split("\n") for word in _entries(row))
    return list(dict.fromkeys(folder + word for word in words if re.fullmatch(_FILE, word[:300])))


def _entries(row: str) -> list[str]:
    """A row of `ls -l` or `wc` ends in its file, and a row of plain `ls` may have several."""
    words = row.split()
    return words if all("." in word for word in words) else words[-1:]
