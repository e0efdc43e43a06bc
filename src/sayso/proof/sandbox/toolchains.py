"""The parts of the user's toolchains that the sandbox may read.

Each tool is asked where it lives, which sees through the shims of pyenv, nvm, mise and rustup.
Nothing that a model wrote has a say in what is shown.
"""

import os
import sys
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from sayso import process

# Never a whole prefix, which may be the home folder or ~/.local.
_PARTS = ("bin", "include", "lib", "lib64", "libexec", "pyvenv.cfg")
_PYTHON = "import sys; print(sys.executable, sys.prefix, sys.base_prefix, sep='\\n')"
_ASK_SECONDS = 20

Ask = Callable[..., list[Path]]


class Toolchain(Struct, frozen=True):
    programs: Path
    readable: list[Path]
    variables: dict[str, str] = {}


def _python(ask: Ask) -> Toolchain | None:
    found = ask("python", "-I", "-c", _PYTHON) or ask("python3", "-I", "-c", _PYTHON)
    return _interpreter(*found) if len(found) == 3 else None


def own_python() -> Toolchain:
    """The one that runs sayso, for a reproducer that finds no `python`, or names this one."""
    return _interpreter(Path(sys.executable), Path(sys.prefix), Path(sys.base_prefix))


def _interpreter(program: Path, prefix: Path, base: Path) -> Toolchain:
    linked = [program.parent / program.readlink()] if program.is_symlink() else []
    homes = [prefix, base, *(path.parent.parent for path in (*linked, program.resolve()))]
    return Toolchain(program.parent, _parts(*homes), {"PYTHONDONTWRITEBYTECODE": "1"})


def _node(ask: Ask) -> Toolchain | None:
    found = ask("node", "-p", "process.execPath")
    return (
        Toolchain(found[0].parent, [found[0], *_parts(found[0].parent.parent)]) if found else None
    )


def _go(ask: Ask) -> Toolchain | None:
    found = ask("go", "env", "GOROOT", "GOMODCACHE")
    if len(found) != 2:
        return None
    root, modules = found
    variables = {"GOROOT": str(root), "GOMODCACHE": str(modules), "GOTOOLCHAIN": "local"}
    # Some packages keep the program beside GOROOT, and link to it from there.
    return Toolchain(root / "bin", [*found, (root / "bin/go").resolve()], variables)


def _rust(ask: Ask) -> Toolchain | None:
    found = ask("rustc", "--print", "sysroot")
    if not found:
        return None
    cargo = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo")
    readable = [*_parts(found[0]), cargo / "registry", cargo / "git/checkouts"]  # no credentials
    variables = {"CARGO_HOME": str(cargo), "CARGO_NET_OFFLINE": "true"}
    return Toolchain(found[0] / "bin", readable, variables)


def find_toolchains(checkout: Path, search_path: str) -> list[Toolchain]:
    def ask(*cmd: str) -> list[Path]:
        env = {**os.environ, "PATH": search_path}
        try:
            done = process.run(cmd, cwd=checkout, env=env, timeout=_ASK_SECONDS)
        except OSError:
            return []
        paths = [Path(os.fsdecode(line)) for line in done.stdout.splitlines()]
        return [] if done.exit_code else [path for path in paths if path.is_absolute()]

    return [found for locate in (_python, _node, _go, _rust) if (found := locate(ask))]


def _parts(*prefixes: Path) -> list[Path]:
    return [Path(os.path.normpath(prefix), part) for prefix in prefixes for part in _PARTS]
