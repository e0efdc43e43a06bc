"""Lends a copy what is installed in the checkout, but none of the checkout's own code.

A virtual environment comes first on `PATH`, and the project's own modules come from the copy, even
if installed editable. `node_modules` is linked, and a workspace's own packages lead into the copy.
Ignored build products, such as `.so` and `_version.py`, are copied. Submodules and the paths in
`link` are linked. A worktree with nothing installed borrows from the main one.
"""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath

from msgspec import Struct

from sayso.change.git import Git

SHIM = Path(__file__).with_name("shim")

# What an install builds inside the source folders.
_BUILT = (".so", ".dylib", ".node", ".mo", ".egg-info", "_pb2.py", "/_version.py", "/version.py")
_TOOL_CACHES = frozenset({".cache", ".vite", ".vite-temp", ".vitest", ".tmp"})
_PYTHON_PROJECT = ("pyproject.toml", "setup.py", "setup.cfg")
_INSTALL_RECORDS = (".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml")


class Dependencies(Struct, frozen=True):
    """Paths are relative to `checkout`, and git ignores all but the submodules."""

    checkout: Path
    environments: tuple[str, ...] = ()
    node_modules: tuple[str, ...] = ()
    built: tuple[str, ...] = ()
    submodules: tuple[str, ...] = ()

    @classmethod
    def find(cls, git: Git) -> "Dependencies":
        """This checkout's; in a linked worktree where nothing is installed, the main one's."""
        if git.bare:
            return cls(git.root)
        found = _survey(git)
        is_linked = git.git_dir != git.common_dir and git.common_dir.name == ".git"
        if is_linked and not (found.environments or found.node_modules):
            main = Git(
                git.common_dir.parent, git.common_dir, git.common_dir, git.common_dir / "index"
            )
            return _survey(main)
        return found

    @property
    def folders(self) -> list[Path]:
        """What the links that `lend` makes lead to."""
        lent = (*self.environments, *self.node_modules, *self.submodules)
        return [self.checkout / path for path in lent]

    def environment_for(self, cwd: str) -> Path | None:
        """The virtual environment nearest to the folder `cwd`."""
        for folder in (PurePosixPath(cwd), *PurePosixPath(cwd).parents):
            here = [path for path in self.environments if PurePosixPath(path).parent == folder]
            if here:
                usual = [path for path in here if PurePosixPath(path).name in (".venv", "venv")]
                return self.checkout / (usual or here)[0]
        return None

    def search_path(self, cwd: str) -> str:
        """The user's PATH, after the project's own environment."""
        environment = self.environment_for(cwd)
        own = [str(environment / "bin")] if environment else []
        return os.pathsep.join([*own, os.environ.get("PATH", os.defpath)])

    def fingerprint(self) -> list[str]:
        """Changes when a package is installed or removed."""
        active = [Path(os.environ[v]) for v in ("VIRTUAL_ENV", "CONDA_PREFIX") if v in os.environ]
        environments = [*active, *(self.checkout / path for path in self.environments)]
        marks = [str(p) for e in environments for p in e.glob("lib/*/site-packages/*.dist-info")]
        records = [f"{folder}/{name}" for folder in self.node_modules for name in _INSTALL_RECORDS]
        marks += [stamp(self.checkout / path) for path in (*records, *self.built)]
        marks += [name for path in self.node_modules for name in _packages(self.checkout / path)]
        return sorted(marks)

    def lend(self, copy: Path, more: Iterable[str] = ()) -> None:
        """Put them into `copy`, and also the paths in `more`."""
        for path in self.node_modules:
            if _is_free(copy, path):
                self._mirror(path, copy)
        for path in self.built:  # copied, since Python resolves links and would leave the copy
            if _is_free(copy, path):
                source = self.checkout / path
                (shutil.copytree if source.is_dir() else shutil.copy)(source, copy / path)
        for path in (*self.environments, *self.submodules, *more):
            if _is_free(copy, path) and (self.checkout / path).exists():
                (copy / path).symlink_to(self.checkout / path)

    def variables(self, copy: Path, cwd: str, inherited: Mapping[str, str]) -> dict[str, str]:
        """`inherited`, changed so that a command in the folder `cwd` of `copy` runs its code."""
        folders = [copy / folder for folder in (PurePosixPath(cwd), *PurePosixPath(cwd).parents)]
        programs = [str(folder / "node_modules/.bin") for folder in folders]
        search = [self._moved(path, copy) for path in inherited["PATH"].split(os.pathsep)]
        variables = {
            **inherited,
            "PATH": os.pathsep.join([*filter(os.path.isdir, programs), *search]),
            "PWD": str(copy / cwd),
            "PYTHONPATH": os.pathsep.join(filter(None, [str(SHIM), inherited.get("PYTHONPATH")])),
            "SAYSO_CHECKOUT": str(self.checkout.resolve()),
            "SAYSO_COPY": str(copy),
            "SAYSO_SOURCES": os.pathsep.join(_python_sources(folders)),
            # Else these would install the copy into the user's environment.
            "UV_NO_SYNC": "1",
            "npm_config_verify_deps_before_run": "false",
            "pnpm_config_verify_deps_before_run": "false",
        }
        if environment := self.environment_for(cwd):
            variables["VIRTUAL_ENV"] = str(environment)
        return variables

    def _mirror(self, folder: str, copy: Path) -> None:
        """Link package by package, since those of a workspace must lead into the copy."""
        installed, mirror = self.checkout / folder, copy / folder
        mirror.mkdir()
        for name in _packages(installed):  # thousands, for which strings are quicker than paths
            source, link = f"{installed}/{name}", f"{mirror}/{name}"
            if "/" in name:
                os.makedirs(os.path.dirname(link), exist_ok=True)
            if os.path.islink(source) and "/node_modules/" not in (
                real := os.path.realpath(source)
            ):
                source = self._moved(real, copy)
            os.symlink(source, link)

    def _moved(self, path: str, copy: Path) -> str:
        """The copy's counterpart of a path in the checkout's own code."""
        root, given = self.checkout.resolve(), Path(path)
        lent = any(given.is_relative_to(self.checkout / folder) for folder in self.environments)
        if lent or not given.is_relative_to(root):
            return path
        moved = copy / given.relative_to(root)
        # An ignored folder of tools has no counterpart. A new package must stay missing.
        return str(moved) if moved.exists() or given.name != "bin" else path


def stamp(path: Path) -> str:
    try:
        return f"{path}@{path.stat().st_mtime_ns}"
    except OSError:
        return ""


def _survey(git: Git) -> Dependencies:
    listing = git.run(
        "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"
    )
    ignored = {os.fsdecode(path).rstrip("/") for path in listing.split(b"\0") if path}
    # An environment that ignores itself is listed by its content.
    ignored |= {path.removesuffix("/pyvenv.cfg") for path in ignored}
    environments = sorted(p for p in ignored if os.path.isfile(f"{git.root}/{p}/pyvenv.cfg"))
    rest = sorted(p for p in ignored if not p.startswith(tuple(f"{e}/" for e in environments)))
    return Dependencies(
        checkout=git.root,
        environments=tuple(environments),
        node_modules=tuple(p for p in rest if PurePosixPath(p).name == "node_modules"),
        built=tuple(p for p in rest if p.endswith(_BUILT) and (git.root / p).exists()),
        submodules=tuple(_submodules(git)),
    )


def _submodules(git: Git) -> Iterator[str]:
    if (git.root / ".gitmodules").exists():
        for entry in git.run("ls-files", "-z", "--stage").split(b"\0"):
            if entry.startswith(b"160000 "):
                yield os.fsdecode(entry.partition(b"\t")[2])


def _packages(folder: Path) -> Iterator[str]:
    for name in os.listdir(folder) if folder.is_dir() else ():
        if (name.startswith("@") or name == ".bin") and (folder / name).is_dir():
            yield from (f"{name}/{inner}" for inner in os.listdir(folder / name))
        elif name not in _TOOL_CACHES:
            yield name


def _is_free(copy: Path, path: str) -> bool:
    """Whether `path` can be made: its folder is really in the copy, and lacks that name."""
    target = copy / path
    if not target.parent.is_dir() or not target.parent.resolve().is_relative_to(copy):
        return False
    if target.is_dir() and not target.is_symlink() and not any(target.iterdir()):
        target.rmdir()  # how git checks out a submodule
    return not os.path.lexists(target)


def _python_sources(folders: list[Path]) -> Iterator[str]:
    for folder in folders:
        if any((folder / name).exists() for name in _PYTHON_PROJECT):
            source = folder / "src"
            is_layout = source.is_dir() and not (source / "__init__.py").exists()
            yield str(source if is_layout and any(source.rglob("*.py")) else folder)
