"""The checks that a Python, Node, Rust or Go project declares or implies.

They are looked for at the root, or up to two folders down.

    Python  pytest, else `unittest discover`; `ruff check` where it is configured
    Node    the scripts `test`, `typecheck`, `type-check` and `lint`
    Rust    `cargo test`
    Go      `go test ./...`, `go vet ./...`
"""

import json
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from msgspec import Struct

from sayso.change.git import Git, path_name
from sayso.proof.dependencies import Dependencies
from sayso.proof.model import PlannedCheck
from sayso.scan.test_files import is_fixture_path, is_test_path

_NOT_PROJECTS = frozenset({"docs", "example", "examples", "node_modules", "third_party", "vendor"})
_MAX_DEPTH = 2
_NODE_SCRIPTS = ("test", "typecheck", "type-check", "lint")
_LOCK_FILES = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}

Found = Iterator[tuple[str, tuple[str, ...]]]
"""Each check's name and command."""


class Project(Struct, frozen=True):
    """One folder of a tree."""

    git: Git
    tree: str
    folder: str
    files: frozenset[str]
    """From `folder`."""
    search_path: str
    environment: Path | None

    def text(self, name: str) -> str:
        path = str(PurePosixPath(self.folder, name))
        return (self.git.text(self.tree, path) or "") if name in self.files else ""

    def has_program(self, name: str) -> bool:
        return shutil.which(name, path=self.search_path) is not None


def _python(project: Project) -> Found:
    python = "python" if project.has_program("python") else "python3"
    tests = sorted(path for path in project.files if _is_python_test(path))
    if tests and _needs_unittest(project, tests[0]):
        folder = PurePosixPath(tests[0]).parts[0]
        is_plain_folder = folder != tests[0] and f"{folder}/__init__.py" not in project.files
        start = ("-s", folder) if is_plain_folder else ()
        yield "unittest", (python, "-m", "unittest", "discover", *start)
    elif tests:
        pytest = ("pytest",) if _stands_alone(project, python) else (python, "-m", "pytest")
        # Not `-q`: with another in the project's `addopts`, pytest would print no summary.
        yield "pytest", (*pytest, "--verbosity=-1", "-rfE", "--continue-on-collection-errors")
    uses_ruff = "[tool.ruff" in project.text("pyproject.toml")
    if (uses_ruff or project.files & {"ruff.toml", ".ruff.toml"}) and project.has_program("ruff"):
        yield "ruff", ("ruff", "check", "--no-fix", ".")


def _is_python_test(path: str) -> bool:
    name = PurePosixPath(path).name
    is_named = name.endswith("_test.py") or (name.startswith("test_") and name.endswith(".py"))
    return is_named and not is_fixture_path(path)


def _needs_unittest(project: Project, test: str) -> bool:
    text = project.text(test)
    search_path = str(project.environment / "bin") if project.environment else project.search_path
    has_pytest = shutil.which("pytest", path=search_path) is not None
    return not has_pytest and "unittest" in text and "pytest" not in text


def _stands_alone(project: Project, python: str) -> bool:
    """Whether pytest is installed apart from the interpreter, which is not the project's own."""
    found = [shutil.which(name, path=project.search_path) for name in ("pytest", python)]
    pytest, interpreter = (PurePosixPath(path).parent if path else None for path in found)
    return pytest is not None and pytest != interpreter and not project.environment


def node_scripts(manifest: str) -> dict[str, str]:
    try:
        package: Any = json.loads(manifest)
        return {name: text for name, text in package["scripts"].items() if isinstance(text, str)}
    except (ValueError, RecursionError):
        return {"test": ""}  # a broken manifest must fail the check, and not remove it
    except (KeyError, TypeError, AttributeError):
        return {}


def _node(project: Project) -> Found:
    scripts = node_scripts(project.text("package.json"))
    managers = (name for lock, name in _LOCK_FILES.items() if lock in project.files)
    manager = next(filter(project.has_program, managers), "npm")
    for name in _NODE_SCRIPTS:
        if name in scripts and "no test specified" not in scripts[name]:
            yield f"node {name}", (manager, "run", name)


def _rust(project: Project) -> Found:
    whole = ("--workspace",) if "[workspace]" in project.text("Cargo.toml") else ()
    yield "cargo test", ("cargo", "test", *whole, "--no-fail-fast")


def _go(project: Project) -> Found:
    if any(path.endswith("_test.go") for path in project.files):
        yield "go test", ("go", "test", "./...")
    yield "go vet", ("go", "vet", "./...")


# The files that mark a project's folder, and whether one is needed at all.
_ECOSYSTEMS: tuple[tuple[Callable[[Project], Found], tuple[str, ...], bool], ...] = (
    (_python, ("pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini"), False),
    (_node, ("package.json",), True),
    (_rust, ("Cargo.toml",), True),
    (_go, ("go.mod",), True),
)


def detect_checks(git: Git, tree: str, dependencies: Dependencies) -> list[PlannedCheck]:
    """Those of the root, or for a language that has none there, those of the folders below."""
    listing = git.run("ls-tree", "-r", "-z", "--name-only", tree)
    paths = path_name(listing).split("\0")

    def checks(detect: Callable[[Project], Found], folder: str) -> list[PlannedCheck]:
        prefix = f"{folder}/" if folder else ""
        files = frozenset(path[len(prefix) :] for path in paths if path.startswith(prefix))
        installed = dependencies.search_path(folder), dependencies.environment_for(folder)
        return [
            PlannedCheck(
                name=f"{name} in {folder}" if folder else name,
                cmd=cmd,
                cwd=folder,
                paths=(folder,) if folder else (),
                detected=True,
            )
            for name, cmd in detect(Project(git, tree, folder, files, *installed))
        ]

    found = []
    for detect, manifests, needs_manifest in _ECOSYSTEMS:
        folders = _project_folders(paths, manifests) or ([] if needs_manifest else [""])
        at_root = checks(detect, "") if "" in folders else []
        found += at_root or [check for f in folders if f for check in checks(detect, f)]
    return found


def _project_folders(paths: list[str], manifests: tuple[str, ...]) -> list[str]:
    folders = set()
    for path in (path for path in paths if path.endswith(manifests)):
        *parents, name = path.split("/")
        is_sample = is_test_path(path) or is_fixture_path(path) or _NOT_PROJECTS & set(parents)
        if name in manifests and len(parents) <= _MAX_DEPTH and not is_sample:
            folders.add("/".join(parents))
    return sorted(folders)
