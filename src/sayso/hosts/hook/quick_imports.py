"""Most of a stop's time is spent on imports. This takes a third off them, in the hook alone.

Whatever is unusual (no cached bytecode, an edited source, a zipped package) is left to Python.
"""

import marshal
import os
import sys
import typing
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType

_OWN = "sayso."
_NEEDLESS_TO_MSGSPEC = ("textwrap", "msgspec.inspect", "platform")
"""They come with its JSON schemas and its UUIDs, of which the hook has none."""
_HEADER_BYTES = 16
_LARGEST_MODULE = 1 << 16


def install() -> None:
    _import_msgspec()
    if not (sys.flags.optimize or sys.pycache_prefix):
        sys.meta_path.insert(0, _OwnModules(_magic_number()))


class _OwnModules:
    """Finds and loads a module of sayso's with four system calls, where Python makes a dozen."""

    def __init__(self, magic: bytes) -> None:
        self._opening = magic + bytes(4)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if not (name.startswith(_OWN) and isinstance(path, list)):
            return None
        folder, stem = path[0], name.rpartition(".")[2]
        if found := self._spec(name, folder, stem):
            return found
        if found := self._spec(name, f"{folder}/{stem}", "__init__"):
            found.submodule_search_locations = [f"{folder}/{stem}"]
        return found

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        code: CodeType = module.__spec__.loader_state
        exec(code, module.__dict__)

    def _spec(self, name: str, folder: str, stem: str) -> ModuleSpec | None:
        source = f"{folder}/{stem}.py"
        cached = f"{folder}/__pycache__/{stem}.{sys.implementation.cache_tag}.pyc"
        try:
            status, file = os.stat(source), os.open(cached, os.O_RDONLY)
        except OSError:
            return None
        data = os.read(file, _LARGEST_MODULE)
        os.close(file)
        # As PEP 552 has it: the source's time and size, in four bytes each.
        stamp = (int(status.st_mtime) & 0xFFFFFFFF | status.st_size << 32).to_bytes(8, "little")
        if data[:_HEADER_BYTES] != self._opening + stamp or len(data) == _LARGEST_MODULE:
            return None
        code = marshal.loads(data[_HEADER_BYTES:])
        spec = ModuleSpec(name, self, origin=source, loader_state=code)  # type: ignore[arg-type]
        spec.has_location, spec.cached = True, cached
        return spec


class _Postponed(ModuleType):
    """Stands for a module until something in it is asked for."""

    def __getattr__(self, name: str) -> object:
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(import_module(self.__name__), name)


def _import_msgspec() -> None:
    """It also uses typing_extensions if it can, at a tenth of the hook's time and no gain here."""
    stand_ins = {name: _Postponed(name) for name in _NEEDLESS_TO_MSGSPEC}
    # `uuid` only asks `platform` for the system's name.
    stand_ins["platform"].__dict__["system"] = lambda: os.uname().sysname
    absent = {**stand_ins, "typing_extensions": None}
    absent = {name: each for name, each in absent.items() if name not in sys.modules}
    sys.modules.update(absent)  # type: ignore[arg-type]
    # It tries out `ForwardRef`, whose first `compile` would set up every class of `ast`.
    vars(typing)["compile"] = lambda *_: None
    try:
        import msgspec  # noqa: F401
    finally:
        del vars(typing)["compile"]
        for name, stand_in in absent.items():
            if sys.modules.get(name) is stand_in:
                del sys.modules[name]


def _magic_number() -> bytes:
    """`importlib.util` has it too, and is slow to import."""
    number: bytes = import_module("importlib._bootstrap_external").MAGIC_NUMBER
    return number
