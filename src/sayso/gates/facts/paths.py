"""What a path's name tells: whether it is a file at all, whether it holds code, and whose."""

import os
import re
from functools import cache

from sayso.scan.tables import table

_PATH = r"(?:[\w./\[\]()+-]*[\])]/)?[\w@~./\\-]*\w\.([a-z]{1,6})(?::\d[\d,:-]*|::\S+)?"
_USUAL_NAME = (
    r"README|LICEN[CS]E|CHANGELOG|CODEOWNERS|(?:Docker|Make|Gem|Just|Proc)file"
    r"|[\w.-]+\.(?:png|jpg|svg|pdf|xlsx|docx)"
    r"|\.(?:\w+(?:ignore|rc)|gitattributes|editorconfig|env\.example)"
)
_SETTINGS_OF_A_TOOL = r"^\.|config|package|lock|biome|deno|turbo|compose|pubspec|settings|workspace"
_SCRATCH = ("/tmp/", "/private/", "/var/folders/", "/var/tmp/", "/dev/", "$", "~/.")
_THROWAWAY = ("repro", "scratch", "tmp_", "temp_", "debug_", "zz_")
_NOT_THE_PROJECT = (
    r"/(?:\.(?:claude|codex|gemini|copilot|qwen|cursor)/(?!worktrees/)"
    r"|(?:Temp|Caches|scratchpad|\.cache|\.git)/)"
)
_NEVER_TRACKED = r"/(?:\.claude/(?:projects|plans)|Temp|Caches|scratchpad|\.cache|\.git)/"
_BACKUPS = (".bak", ".orig", ".backup", ".save")


def base_name(path: str) -> str:
    """Without folders, and without a line number or test name after it."""
    return path.replace("\\", "/").rstrip("/").rpartition("/")[2].partition(":")[0]


def subject_of(path: str) -> str:
    """ "cart" of `cart.py`, `test_cart.py` and `cart.spec.ts`."""
    return base_name(path).partition(".")[0].removeprefix("test_").removesuffix("_test")


def short_path(path: str) -> str:
    """Enough of an absolute path to tell the file."""
    return "/".join(path.split("/")[-3:]) if path.startswith("/") and path.count("/") > 3 else path


def family(path: str) -> str:
    """A programming language, "settings", "prose", or nothing for an unknown suffix."""
    name = base_name(path)
    return _families("files").get(name.rpartition(".")[2].lower(), "") if "." in name else ""


def family_of_program(name: str) -> str:
    """The programming language that a runner or program checks, if only one."""
    return _families("languages").get(name, "")


def looks_like_file(text: str) -> bool:
    """Names such as Node.js and `console.log` do not."""
    if not re.fullmatch(_PATH, text[:300]) or not family(text):
        return False
    return "/" in text or not (text[0].isupper() and text.endswith(".js"))


def is_a_file_name(text: str) -> bool:
    """By its suffix, or as a picture, a report or one of the names that any project may have."""
    return looks_like_file(text) or bool(re.fullmatch(_USUAL_NAME, base_name(text[:300])))


def is_data(path: str) -> bool:
    """YAML or JSON that no tool is known to take its settings from."""
    name = base_name(path).lower()
    return name.endswith((".yaml", ".yml", ".json")) and not re.search(_SETTINGS_OF_A_TOOL, name)


def is_a_showpiece(path: str) -> bool:
    """An example or a benchmark, which uses the code and which no test runs."""
    return bool(re.search(r"(?:^|/)(?:examples?|demos?|bench(?:es|marks?))/", path))


def is_scratch(path: str, cwd: str | None) -> bool:
    """Whether it lies in a temporary folder, other than the one that the agent works in."""
    return path.startswith(_SCRATCH) and not (cwd and path.startswith(cwd))


def is_backup(path: str) -> bool:
    return path.endswith(_BACKUPS) or path.startswith(_SCRATCH)


def is_project_file(path: str, cwd: str | None) -> bool:
    """Not so for temporary and throwaway files, nor for those of git and the agent's host."""
    is_throwaway = base_name(path).startswith(_THROWAWAY) or is_scratch(path, cwd)
    return not is_throwaway and not re.search(_NOT_THE_PROJECT, f"/{path}")


def may_be_tracked(path: str, cwd: str | None) -> bool:
    """A project may well keep a `.claude/skills/x.md` or a `debug_bar.py` of its own."""
    return not is_scratch(path, cwd) and not re.search(_NEVER_TRACKED, f"/{path}")


def is_test_file(path: str) -> bool:
    from sayso.scan.test_files import is_test_path

    return is_test_path(path)


@cache
def programs(section: str) -> frozenset[str]:
    """One section of `data/programs.txt`."""
    return frozenset(_table("programs")[section])


@cache
def _families(name: str) -> dict[str, str]:
    return {entry: family for family, entries in _table(name).items() for entry in entries}


def _table(name: str) -> dict[str, tuple[str, ...]]:
    return table(os.path.join(os.path.dirname(__file__), "data", f"{name}.txt"))
