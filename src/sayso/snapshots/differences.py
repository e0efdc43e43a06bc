"""Works out what changed from each of a session's snapshots to the next."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import cast

from sayso.snapshots.git import Question, UnseenError
from sayso.snapshots.model import ABSENT, Difference, Moment, Snapshot
from sayso.snapshots.store import Record, Store, remove
from sayso.snapshots.taking import MAX_FILE_BYTES, UNWATCHED, is_plain_name

MAX_DIFFERENCES = 20_000
MAX_TEXTS = 1_000
MAX_TEXT_BYTES = 16 << 20
"""The latest versions are read up to these limits. The rest are only known to differ."""


class History:
    """A file's versions come from the store if they were uncommitted, and else from git."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._records = store.records()
        self._committed: dict[str, str] = {}
        self._sizes: dict[str, int] = {}
        files = (each for record in self._records for each in record[3].items())
        self.unwatched = {path for path, (_, version) in files if version == UNWATCHED}
        heads = set(pairwise(head for _, _, head, _ in self._records))
        self._moved = {(old, new): _moved(store.root, old, new) for old, new in heads if old != new}
        self._found = self._differences()
        latest_first = (each for found in reversed(self._found) for each in found)
        self.texts = self._read(v for each in latest_first for v in (each.after, each.before))

    @property
    def committed_paths(self) -> tuple[str, ...]:
        return tuple({path for paths in self._moved.values() for path in paths})

    def snapshots(self) -> Iterator[Snapshot]:
        """Versions that differ only in their line endings, which git may convert, count as one."""
        by_text = {text: version for version, text in self.texts.items()}
        same = {version: by_text[text] for version, text in self.texts.items()}
        previous = self._records[0][2]
        for (moment, command, head, _), found in zip(
            self._records, [[], *self._found], strict=True
        ):
            merged = (
                Difference(e.path, same.get(e.before, e.before), same.get(e.after, e.after))
                for e in found
            )
            differences = tuple(each for each in merged if each.before != each.after)
            brought_in = self._brought_in(previous, head)
            yield Snapshot(cast(Moment, moment), command, head, differences, brought_in)
            previous = head

    def _brought_in(self, old: str, new: str) -> frozenset[str]:
        if old == new:
            return frozenset()
        from sayso.snapshots.reflog import was_only_committed

        is_own = was_only_committed(self._store.root, old, new)
        return frozenset(() if is_own else self._moved[old, new])

    def _differences(self) -> list[list[Difference]]:
        pairs = [(old, new, self._suspects(old, new)) for old, new in pairwise(self._records)]
        if sum(len(paths) for *_, paths in pairs) > MAX_DIFFERENCES:
            raise UnseenError(f"more than {MAX_DIFFERENCES:,} files changed")
        self._look_up(
            f"{head}:{path}"
            for *ends, paths in pairs
            for *_, head, files in ends
            for path in paths
            if head and path not in files
        )
        return [list(self._differing(*each)) for each in pairs]

    def _suspects(self, old: Record, new: Record) -> list[str]:
        paths = {*_touched(old, new), *self._moved.get((old[2], new[2]), ())}
        return sorted(paths - self.unwatched)

    def _differing(self, old: Record, new: Record, paths: list[str]) -> Iterator[Difference]:
        for path in paths:
            before, after = self._version(old, path), self._version(new, path)
            if before != after:
                yield Difference(path, before, after)

    def _version(self, record: Record, path: str) -> str:
        *_, head, files = record
        return files[path][1] if path in files else self._committed.get(f"{head}:{path}", ABSENT)

    def _look_up(self, wanted: Iterable[str]) -> None:
        names = list(dict.fromkeys(wanted))
        lines = ask_in_batch(self._store, names, "cat-file", "--batch-check").decode().split("\n")
        for name, line in zip(names, lines, strict=False):
            if found := re.fullmatch(r"(\w+) blob (\d+)", line):
                self._committed[name], self._sizes[found[1]] = found[1], int(found[2])

    def _read(self, wanted: Iterable[str]) -> dict[str, str]:
        contents: dict[str, bytes] = {}
        from_git, room = [], MAX_TEXT_BYTES
        for version in list(dict.fromkeys(filter(None, wanted)))[:MAX_TEXTS]:
            if room < 0:
                break
            if (copy := self._store.copy(version)) is not None:
                contents[version] = copy
                room -= len(copy)
            elif self._sizes.get(version, MAX_FILE_BYTES + 1) <= MAX_FILE_BYTES:
                from_git.append(version)
                room -= self._sizes[version]
        output, position = ask_in_batch(self._store, from_git, "cat-file", "--batch"), 0
        for version in from_git:
            start = output.index(b"\n", position) + 1
            contents[version] = output[start : start + self._sizes[version]]
            position = start + self._sizes[version] + 1
        return {
            version: content.decode("utf-8-sig", errors="backslashreplace").replace("\r\n", "\n")
            for version, content in contents.items()
            if b"\0" not in content
        }


def _touched(old: Record, new: Record) -> Iterator[str]:
    before, after = old[3], new[3]
    if before != after:
        both = before.keys() & after.keys()
        yield from before.keys() ^ after.keys()
        yield from (path for path in both if before[path][1] != after[path][1])


def _moved(root: str, old: str, new: str) -> list[str]:
    """The files that differ between two commits. A branch that has none yet has no files."""
    if old and new:
        asked = Question(root, "diff-tree", "-r", "-z", "--name-only", "--no-renames", old, new)
    else:
        asked = Question(root, "ls-tree", "-r", "-z", "--name-only", old or new)
    return list(filter(is_plain_name, asked.fields()))


def ask_in_batch(store: Store, lines: Sequence[str], *arguments: str, end: str = "\n") -> bytes:
    if not lines:
        return b""
    given = store.scratch("names", "".join(line + end for line in lines).encode())
    try:
        return Question(store.root, *arguments, stdin=given).answer()
    finally:
        remove(given)
