"""A change with its secrets masked: the only form in which models and reports get it."""

import functools
import hashlib
import heapq
import zlib
from collections.abc import Iterable, Sequence
from typing import Literal, get_args

from msgspec.structs import replace

from sayso.change.base import leads_to
from sayso.change.locating import Listing, Span, nearest, squeeze
from sayso.change.model import Change, FileChange, Hunk, Line
from sayso.change.skipping import WAIVERS_FILE
from sayso.scan.dialects import dialect_of
from sayso.scan.key_blocks import MASK_OPENING
from sayso.scan.secrets import find_secrets, mask
from sayso.text import one_line, split_lines

Side = Literal["new", "old"]

_MIN_CONCEALED = 8
"""A shorter secret, out of its place, is as likely an ordinary word."""
_LANDMARKS = 16


class MaskedChange:
    """Masks whole files, not hunks: a hunk can begin in the middle of a private key."""

    def __init__(self, change: Change) -> None:
        self.change = change
        self.files = {file.path: file for file in change.files}
        self._work = [f for f in change.files if not f.skipped or f.excluded_by_change]
        self._listings: dict[tuple[str, Side], Listing | None] = {}
        self._exposed: dict[tuple[str, Side], Listing] = {}
        self._without_comments: dict[tuple[str, Side], Listing] = {}
        self._touched: dict[tuple[str, Side], set[int]] = {}
        self._differences = {(change.tree, ""): False}
        self._new_names = {file.old_path: file.path for file in change.files}

    @functools.cached_property
    def branch(self) -> str | None:
        """The name of the work: by default the checked-out branch, if the snapshot is on it."""
        if self.change.scope.branch:
            return self.change.scope.branch
        git, head = self.change.git, self.change.scope.head
        if head and not (git.commit("HEAD") and leads_to(git, head, "HEAD")):
            return None
        return git.branch()

    @functools.cached_property
    def fingerprint(self) -> str:
        """The same for two snapshots if the work differs in no more than blank space."""
        digest = hashlib.sha256()
        for file in self.change.files:
            if file.path == WAIVERS_FILE:  # to share a waiver does not make it other work
                continue
            lines = [line for hunk in file.hunks for line in hunk.lines if line.sign != " "]
            edits = [line.sign + line.text.rstrip() for line in lines if line.text.strip()]
            content = "\n".join(edits) if file.hunks else file.new_blob
            if content != "":
                digest.update(f"{file.path}\0{content}\0".encode(errors="replace"))
            if file.new_mode != (file.old_mode or "100644"):
                digest.update(f"{file.path}\0{file.new_mode}\0".encode(errors="replace"))
        return digest.hexdigest()[:32]

    @functools.cached_property
    def landmarks(self) -> tuple[int, ...]:
        """A sample of the edited lines, by which to know this work on another branch or base."""
        return tuple(heapq.nsmallest(_LANDMARKS, self._edit_marks))

    def continues(self, landmarks: Sequence[int]) -> bool:
        """Whether most of the work that had these `landmarks` is in this change."""
        return 2 * len(self._edit_marks.intersection(landmarks)) > len(landmarks)

    @functools.cached_property
    def _edit_marks(self) -> set[int]:
        hunks = (hunk for file in self._work for hunk in file.hunks)
        edits = (x.sign + squeeze(x.text) for hunk in hunks for x in hunk.lines if x.sign != " ")
        return {zlib.crc32(edit.encode(errors="replace")) for edit in edits if len(edit) > 1}

    def differs_from(self, tree: str, path: str = "") -> bool:
        """Whether `path`, or any file whatever the scope, differs in more than blank space."""
        if (tree, path) not in self._differences:
            git = self.change.git
            options = ("-r", "-p", "--unified=0", "--ignore-space-at-eol", "--ignore-blank-lines")
            pruned = not tree or git.query("cat-file", "-e", tree) is None
            only = [f":(literal){path}"] if path else []
            self._differences[tree, path] = pruned or bool(
                git.run("diff-tree", *options, tree, self.change.tree, "--", *only)
            )
        return self._differences[tree, path]

    def listing(self, path: str, side: Side = "new") -> Listing | None:
        """The masked lines of any file; `path` is its name in the snapshot."""
        if (path, side) not in self._listings:
            text = self.unmasked(path, side)
            shown = text and mask(text)
            if text and shown != text:
                self._exposed[path, side] = Listing(split_lines(text))
            self._listings[path, side] = None if shown is None else Listing(split_lines(shown))
        return self._listings[path, side]

    def exposed(self, path: str, side: Side) -> Listing | None:
        """The lines as a reviewer can read them in its copy, if the file holds a secret."""
        return self.listing(path, side) and self._exposed.get((path, side))

    def secrets_digest(self, path: str, side: Side, span: Span) -> str:
        """Tells two secrets under one mask apart, and is too short to give either away."""
        masked, exposed = self.listing(path, side), self.exposed(path, side)
        if not masked or not exposed or masked.code(span) == exposed.code(span):
            return ""
        return hashlib.sha256(squeeze(exposed.code(span)).encode(errors="replace")).hexdigest()[:4]

    def conceal(self, text: str, path: str = "") -> str:
        """Mask `text`, and also any secret of the changed files or `path` that it repeats.

        A model may read a password in its copy and name it bare, where no pattern would know it.
        """
        for secret, kind in (*self._changed_secrets, *self._secrets({path} - self.files.keys())):
            text = text.replace(secret, f"{MASK_OPENING}{kind}]")
        return mask(text)

    @functools.cached_property
    def _changed_secrets(self) -> list[tuple[str, str]]:
        return self._secrets(file.path for file in self._work)

    def _secrets(self, paths: Iterable[str]) -> list[tuple[str, str]]:
        listings = (self.exposed(path, side) for path in paths for side in get_args(Side))
        texts = ("\n".join(listing.lines) for listing in listings if listing)
        found = {
            line.strip(): secret.kind
            for text in texts
            for secret in find_secrets(text)
            for line in split_lines(text[secret.start : secret.end])
            if len(line.strip()) >= _MIN_CONCEALED
        }
        return sorted(found.items(), key=lambda item: -len(item[0]))

    def unmasked(self, path: str, side: Side) -> str | None:
        file = self.files.get(path)
        if file and not (file.new_blob if side == "new" else file.old_blob):
            return None
        if side == "new":
            return self.change.new_text(path)
        return self.change.old_text(file.old_path if file else path)

    def hunks(self, file: FileChange) -> list[Hunk]:
        return [
            replace(
                hunk,
                heading=mask(hunk.heading),
                lines=tuple(self._masked_line(file, line) for line in hunk.lines),
            )
            for hunk in file.hunks
        ]

    def touching(self, path: str, side: Side, spans: Iterable[Span]) -> list[Span]:
        """Those of `spans` in which the change adds (on the old side: removes) a line."""
        if (path, side) not in self._touched:
            file = self.files.get(path)
            lines = (file.added if side == "new" else file.removed) if file else []
            self._touched[path, side] = {line.number for line in lines}
        numbers = self._touched[path, side]
        return [s for s in spans if not numbers.isdisjoint(range(s.first, s.last + 1))]

    def locate(
        self,
        path: str,
        side: Side,
        code: str,
        line: int | None = None,
        surroundings: Sequence[str] = (),
    ) -> Span | None:
        """Where the whole lines `code` stand now; `surroundings` tell them from their twins."""
        listing = self.listing(path, side)
        spans = listing.recognise(code, surroundings) if listing else []
        return self.likeliest(path, side, spans, line)

    def locate_under_comments(
        self, path: str, side: Side, code: str, line: int | None, surroundings: Sequence[str]
    ) -> Span | None:
        """Like `locate`, for lines that have only gained a comment."""
        listing, dialect = self.listing(path, side), dialect_of(path)
        if not (listing and dialect and code):
            return None
        if (path, side) not in self._without_comments:
            bare = dialect.blank_comments("\n".join(listing.lines))
            self._without_comments[path, side] = Listing(bare.split("\n"))
        spans = self._without_comments[path, side].recognise(code, surroundings)
        return self.likeliest(path, side, spans, line)

    def likeliest(self, path: str, side: Side, spans: list[Span], line: int | None) -> Span | None:
        """The one at `line`, else the nearest in the diff, else the nearest."""
        exact = [span for span in spans if line and not span.distance(line)]
        return nearest(exact or self.touching(path, side, spans) or spans, line)

    def present_name(self, path: str) -> str:
        """`path`, or what the change renamed it to."""
        return path if path in self.files else self._new_names.get(path, path)

    def excerpt(self, path: str, side: Side, span: Span, context: int) -> list[Line]:
        """`span` and the lines around it: from the diff if it is there, else from the file."""
        hidden = ("-",) if side == "new" else ("+", " ")
        file = self.files.get(path)
        for hunk in file.hunks if file else ():
            inside = [
                index
                for index, line in enumerate(hunk.lines)
                if line.sign not in hidden and not span.distance(line.number)
            ]
            if file and inside:
                shown = hunk.lines[max(inside[0] - context, 0) : inside[-1] + context + 1]
                return [self._masked_line(file, line) for line in shown]
        listing = self.listing(path, side)
        lines = listing.lines if listing else ()
        numbers = range(max(span.first - context, 1), min(span.last + context, len(lines)) + 1)
        return [Line(" ", number, lines[number - 1]) for number in numbers]

    def _masked_line(self, file: FileChange, line: Line) -> Line:
        listing = self.listing(file.path, "old" if line.sign == "-" else "new")
        if listing is None or line.number > len(listing.lines):  # a submodule has no file
            return replace(line, text=mask(line.text))
        return replace(line, text=listing.lines[line.number - 1])


def file_header(file: FileChange) -> str:
    """The lines that open `file`'s part of a unified diff."""
    old, new = (one_line(path, 4096) for path in (file.old_path, file.path))
    lines = [f"diff --git a/{old} b/{new}"]
    if file.status == "renamed":
        lines += [f"rename from {old}", f"rename to {new}"]
    if file.status == "added":
        lines.append(f"new file mode {file.new_mode}")
    elif file.status == "deleted":
        lines.append(f"deleted file mode {file.old_mode}")
    elif file.old_mode != file.new_mode:
        lines += [f"old mode {file.old_mode}", f"new mode {file.new_mode}"]
    lines.append("--- /dev/null" if file.status == "added" else f"--- a/{old}")
    lines.append("+++ /dev/null" if file.status == "deleted" else f"+++ b/{new}")
    return "".join(f"{line}\n" for line in lines)


def hunk_text(hunk: Hunk) -> str:
    old, new = side_lengths(hunk.lines)
    header = f"@@ -{hunk.old_start},{old} +{hunk.new_start},{new} @@ {hunk.heading}".rstrip()
    return header + "\n" + "".join(f"{line.sign}{line.text}\n" for line in hunk.lines)


def side_lengths(lines: Iterable[Line]) -> tuple[int, int]:
    """How many of `lines` are in the old file, and how many in the new."""
    signs = [line.sign for line in lines]
    return len(signs) - signs.count("+"), len(signs) - signs.count("-")
