"""Makes any Python import the copy's code, although the checkout is what is installed.

sayso puts this folder on the PYTHONPATH of the commands that it runs. It runs in the project's
interpreter, which may be old, and after the `.pth` files of editable installs have been read.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder

TYPE_CHECKING = False  # importing typing would slow down every start
if TYPE_CHECKING:
    from typing import Any


def _in_copy(path: str) -> str:
    """The copy's counterpart of a path in the checkout. Installed packages stay where they are."""
    checkout, copy = os.environ["SAYSO_CHECKOUT"], os.environ["SAYSO_COPY"]
    real = os.path.realpath(path) + os.sep
    homes = [os.path.realpath(home) for home in (copy, sys.base_prefix, os.path.dirname(__file__))]
    # Not one that holds the checkout, as /usr holds /usr/src/app.
    inner = tuple(home + os.sep for home in homes if not checkout.startswith(home + os.sep))
    if "site-packages" in real or real.startswith(inner):
        return path
    if not real.startswith(checkout + os.sep):
        return path
    return os.path.normpath(copy + real[len(checkout) :])


class _Redirected:
    """Wraps the import hook that setuptools, Hatch and others use for editable installs."""

    def __init__(self, finder: Any) -> None:
        self._finder = finder

    def __getattr__(self, name: str) -> Any:
        return getattr(self._finder, name)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        from importlib.util import spec_from_file_location

        spec: ModuleSpec | None = self._finder.find_spec(name, path, target)
        if spec is None or not spec.origin or not spec.origin.endswith(".py"):
            return spec
        origin = _in_copy(spec.origin)
        if origin == spec.origin:
            return spec
        return spec_from_file_location(name, origin) if os.path.exists(origin) else None


def _redirect() -> None:
    sys.path[:] = [_in_copy(path) if os.path.isabs(path) else path for path in sys.path]
    # Before site-packages, where an ordinary install keeps an older copy of the project.
    installed = [at for at, path in enumerate(sys.path) if path.endswith("-packages")]
    first = installed[0] if installed else len(sys.path)
    sys.path[first:first] = filter(None, os.environ["SAYSO_SOURCES"].split(os.pathsep))
    for at, finder in enumerate(sys.meta_path):
        if "editable" in getattr(finder, "__module__", ""):
            sys.meta_path[at] = _Redirected(finder)


def _run_the_hidden_sitecustomize() -> None:
    others = [path for path in sys.path if path != os.path.dirname(__file__)]
    spec = PathFinder.find_spec("sitecustomize", others)
    if spec and spec.loader and spec.origin != __file__:
        from importlib.util import module_from_spec

        spec.loader.exec_module(module_from_spec(spec))


if __name__ == "sitecustomize" and "SAYSO_COPY" in os.environ:
    _redirect()
    _run_the_hidden_sitecustomize()
