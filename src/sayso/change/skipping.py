"""Which files no reviewer needs to read."""

import re

from sayso.change.model import FileChange
from sayso.scan.lock_files import is_lock_file

WAIVERS_FILE = "sayso-waivers.toml"
"""It holds conclusions, which no reviewer or judge is shown."""

_GENERATED_ENDINGS = (
    *(".min.js", ".min.css", ".js.map", ".css.map"),
    *("_pb2.py", "_pb2.pyi", "_pb2_grpc.py", ".pb.go", ".pb.cc", ".pb.h"),
    *(".g.dart", ".freezed.dart", ".designer.cs"),
)
_GENERATED_FOLDERS = frozenset({"node_modules", "__pycache__"})
_GENERATED_MARK = (
    r"(?im)^\W{1,8}(?:@generated\b|.{0,80}\b(?:auto-?)?generated\b.{0,120}do not edit)"
)


def skip_reason(file: FileChange, old: str | None, new: str | None) -> str | None:
    if file.path == WAIVERS_FILE:
        return "waivers"
    *folders, name = file.path.lower().split("/")
    if is_lock_file(name):
        return "lock file"
    if name.endswith(_GENERATED_ENDINGS) or not _GENERATED_FOLDERS.isdisjoint(folders):
        return "generated"
    # On both sides, or adding the mark to a file would take it out of review.
    versions = [text for text in (old, new) if text is not None]
    if versions and all(re.search(_GENERATED_MARK, text[:1000]) for text in versions):
        return "generated"
    return None
