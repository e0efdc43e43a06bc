"""Which project a checkout belongs to, whatever its folder is called."""

import contextlib
import re
from collections.abc import Iterable
from urllib.parse import unquote

from msgspec import Struct

from sayso.change import Git
from sayso.errors import GitError
from sayso.store.memory.forgetting import digest
from sayso.store.memory.graph import PROJECT, Entity
from sayso.text import encodable

KNOWN_BY = "known by"

_REMOTE = "remote "
_HOSTED = r"(?:[a-z+]++://)?+(?:[^/]*@)?([^/:]++)(?::\d++(?=/))?[:/]++(.+)"


class Identity(Struct, frozen=True):
    folder: str
    marks: tuple[str, ...]
    """Its remotes and its first commit; with neither, its place on disk."""

    @property
    def name(self) -> str:
        """Its remote's host and path, else its folder."""
        remotes = (mark.removeprefix(_REMOTE) for mark in self.marks if mark.startswith(_REMOTE))
        return next(remotes, self.folder)

    @property
    def bare_names(self) -> set[str]:
        """What people and other tools call it."""
        names = (self.folder, *(remote.rpartition("/")[2] for remote in _remotes(self.marks)))
        return {name.casefold() for name in names}

    def entity(self, known: Iterable[Entity]) -> Entity:
        """This project, under the name that it has among the `known`, else under a new one."""
        names = (e.name for e in known if e.kind == PROJECT and self._is(e.values(KNOWN_BY)))
        name = next(names, f"{self.folder} ({digest(self.marks[0])[:8]})")
        return Entity(name, PROJECT, tuple(f"{KNOWN_BY}: {mark}" for mark in self.marks))

    def _is(self, marks: list[str]) -> bool:
        # Projects made from one template share their first commit, so remotes decide.
        ours, theirs = _remotes(self.marks), _remotes(marks)
        return bool(ours & theirs if ours and theirs else set(self.marks) & set(marks))


def identify(git: Git) -> Identity:
    marks = _marks(git)
    # A clone of a folder, which may be shallow, is the project that the folder is.
    origin = git.query("config", "remote.origin.url")
    if origin and _is_local(origin):
        with contextlib.suppress(GitError):
            source = Git.discover(git.root / unquote(origin.removeprefix("file://")))
            marks = _marks(source) + marks
    home = git.common_dir
    folder = home.parent.name if home.name.startswith(".") else home.name.removesuffix(".git")
    return Identity(
        encodable(folder), tuple(dict.fromkeys(marks)) or (encodable(f"folder {home}"),)
    )


def _marks(git: Git) -> list[str]:
    lines = (git.query("config", "--get-regexp", r"^remote\..*\.url$") or "").splitlines()
    urls = dict(line.partition(" ")[::2] for line in lines)
    main = [urls[key] for key in ("remote.origin.url", "remote.upstream.url") if key in urls]
    marks = [_REMOTE + address for url in main or urls.values() if (address := _address(url))]
    if git.commit("HEAD") and not (git.common_dir / "shallow").exists():
        root = git.line("rev-list", "--max-parents=0", "--first-parent", "HEAD", "--")
        marks.append(f"first commit {root}")
    return marks


def _address(url: str) -> str | None:
    """Host and path, without the protocol, credentials and port that differ between clones."""
    found = None if _is_local(url) else re.fullmatch(_HOSTED, url.lower().partition("?")[0])
    return f"{found[1]}/{found[2].strip('/').removesuffix('.git')}" if found else None


def _is_local(url: str) -> bool:
    return url.startswith("file:") or ":" not in url.partition("/")[0]


def _remotes(marks: Iterable[str]) -> set[str]:
    return {mark for mark in marks if mark.startswith(_REMOTE)}
