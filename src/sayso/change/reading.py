"""Reads a change out of git."""

import fnmatch
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from sayso.change.attributes import declared_generated
from sayso.change.base import choose_base
from sayso.change.git import MAX_FILE_BYTES, Git, is_binary
from sayso.change.model import Base, Change, FileChange, Hunk, Scope
from sayso.change.patch import parse_diff, parse_hunks
from sayso.change.skipping import skip_reason
from sayso.change.snapshot import Snapshot, require_few_enough, take_snapshot, too_large
from sayso.errors import InputError, SettingsError
from sayso.text import MEBIBYTE, decode

MAX_CHANGE_BYTES = 1024 * MEBIBYTE

_CONTEXT = "--unified=5"
_SUBMODULE_MODE = "160000"
# Past the size limit only the name can tell, since reading such a file is what the limit avoids.
_BINARY_ENDINGS = (
    *(".7z", ".a", ".avi", ".bin", ".bz2", ".db", ".dll", ".dmg", ".dylib", ".exe", ".gif"),
    *(".gz", ".jar", ".jpeg", ".jpg", ".mov", ".mp3", ".mp4", ".npy", ".onnx", ".parquet"),
    *(".pdf", ".png", ".psd", ".pt", ".safetensors", ".so", ".sqlite", ".tar", ".tgz", ".wasm"),
    *(".wav", ".webm", ".whl", ".xz", ".zip", ".zst"),
)


def read_change(git: Git, scope: Scope | None = None, base: Base | None = None) -> Change:
    scope = scope or Scope()
    return compare(git, scope, base or choose_base(git, scope), take_snapshot(git, scope))


def compare(git: Git, scope: Scope, base: Base, snapshot: Snapshot) -> Change:
    """The change from `base` to `snapshot`, within `scope`'s paths."""
    for path in scope.paths:
        if scope.head or git.bare or not (git.root / path).exists():
            _require_known(git, path, (base.commit, snapshot.tree))
    trees = (base.commit, snapshot.tree, "--", *scope.paths)
    options = ("-r", "-z", "--raw", "--find-renames", "--ignore-submodules=none")
    # Listing costs little, and lets a change past the limits be refused before it is diffed.
    listed = parse_diff(git.run("diff-tree", *options, "--no-renames", *trees))
    require_few_enough(len(listed))
    sizes = git.sizes(blob for file in listed for blob in _blobs(file))
    contents = _contents(git, listed, sizes)
    threshold = f"core.bigFileThreshold={MAX_FILE_BYTES}"
    diffed = parse_diff(git.run("-c", threshold, "diff-tree", *options, "-p", _CONTEXT, *trees))

    texts = {blob: decode(data) for blob, data in contents.items() if not is_binary(data)}
    old = {file.old_path: texts[file.old_blob] for file in diffed if file.old_blob in texts}
    new = {file.path: texts[file.new_blob] for file in diffed if file.new_blob in texts}
    files = {file.path: _with_content(git, file, sizes, contents, texts) for file in diffed}
    files |= {file.path: file for file in snapshot.left_out if within(file.path, scope.paths)}
    excluded, unchecked = exclusion(scope.exclude), exclusion(scope.unchecked)
    generated, self_marked = _generated(git, files, base.commit, snapshot.tree)

    def sorted_out(file: FileChange) -> FileChange:
        reason = file.skipped or skip_reason(file, old.get(file.old_path), new.get(file.path))
        reason = reason or ("generated" if file.path in generated else None)
        if excluded(file.path) and excluded(file.old_path):
            is_trusted = unchecked(file.path) and unchecked(file.old_path)
            if is_trusted or file.unreadable:
                return replace(file, skipped="excluded", unreadable=None, hunks=())
            return replace(file, skipped=reason or "excluded", excluded_by_change=not reason)
        return replace(file, skipped=reason, unreadable=None) if reason else file

    return Change(
        git=git,
        scope=scope,
        base=base,
        tree=snapshot.tree,
        files=tuple(map(sorted_out, files.values())),
        old_texts=old,
        new_texts=new,
        marked_generated=tuple(sorted(self_marked)),
    )


def within(path: str, pathspecs: tuple[str, ...]) -> bool:
    return not pathspecs or any(
        spec == "."
        or f"{path}/".startswith(f"{spec.rstrip('/')}/")
        or fnmatch.fnmatchcase(path, spec)
        for spec in pathspecs
    )


def _require_known(git: Git, path: str, trees: Iterable[str]) -> None:
    """A mistyped path must not read as "nothing to verify"."""
    empty = git.empty_tree()
    if not any(git.run("diff-tree", "-r", "--name-only", empty, t, "--", path) for t in trees):
        raise InputError(f"no file in the repository matches {path!r}")


def _blobs(file: FileChange) -> list[str]:
    sides = ((file.old_blob, file.old_mode), (file.new_blob, file.new_mode))
    return [blob for blob, mode in sides if blob and mode != _SUBMODULE_MODE]


def _contents(git: Git, files: list[FileChange], sizes: dict[str, int]) -> dict[str, bytes]:
    blobs = {
        blob for file in files for blob in _blobs(file) if sizes.get(blob, 0) <= MAX_FILE_BYTES
    }
    if sum(sizes.get(blob, 0) for blob in blobs) > MAX_CHANGE_BYTES:
        raise InputError(
            f"the changed files hold more than {MAX_CHANGE_BYTES // MEBIBYTE:,} MiB; "
            "name the paths to verify, or choose a nearer --base"
        )
    return git.contents(blobs)


def _with_content(
    git: Git,
    file: FileChange,
    sizes: dict[str, int],
    contents: dict[str, bytes],
    texts: dict[str, str],
) -> FileChange:
    blobs = _blobs(file)
    if not blobs or file.old_blob == file.new_blob:
        return file
    if (largest := max(sizes[blob] for blob in blobs)) > MAX_FILE_BYTES:
        if file.status == "deleted":
            return replace(file, hunks=())
        if file.path.lower().endswith(_BINARY_ENDINGS):
            return replace(file, hunks=(), skipped="binary")
        return replace(file, hunks=(), unreadable=too_large(largest))
    if blobs[-1] not in texts:
        return replace(file, hunks=(), skipped="binary")
    is_utf8 = all(contents[blob].endswith(texts.get(blob, "").encode()) for blob in blobs)
    if file.hunks and is_utf8:
        return file
    old, new = (texts.get(blob or "", "") for blob in (file.old_blob, file.new_blob))
    return replace(file, hunks=_diff_as_text(git, old, new))


def _diff_as_text(git: Git, old: str, new: str) -> tuple[Hunk, ...]:
    """For text that is not in UTF-8, or that `.gitattributes` has git take for binary."""
    if old == new:
        return ()
    blobs = [git.line("hash-object", "-w", "--stdin", stdin=text.encode()) for text in (old, new)]
    plain = ("--text", "--no-ext-diff", "--no-textconv", "--no-color", _CONTEXT)
    return tuple(parse_hunks(git.run("diff", *plain, *blobs)))


def exclusion(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    if not patterns:
        return lambda path: False
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(patterns).match_file
    except ValueError as error:
        raise SettingsError(f"`verify.exclude`: {error}") from error


def _generated(
    git: Git, files: dict[str, FileChange], base: str, tree: str
) -> tuple[set[str], set[str]]:
    """The files that the base and `tree` mark as generated, and those that only `tree` does."""
    now = declared_generated(git, tree, files)
    names = {name for path in now for name in (path, files[path].old_path)}
    before = declared_generated(git, base, names)
    both = {path for path in now if {path, files[path].old_path} <= before}
    return both, now - both
