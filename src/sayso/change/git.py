"""Starts git, and reads what it prints."""

import os
import subprocess
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path

from msgspec import Struct

from sayso.errors import GitError
from sayso.text import MEBIBYTE, decode, marked_encoding, one_line

MAX_FILE_BYTES = 8 * MEBIBYTE
"""Larger files are not read."""

# The user's settings that would change what git prints, or make reading it start a program.
_OVERRIDES = (
    "color.ui=never",
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    "core.safecrlf=false",
    "core.splitIndex=false",
    "diff.suppressBlankEmpty=false",
)
_PROTOCOLS = "file:git:http:https:ssh"
_FETCH_SECONDS = 900
_DROPPED_VARIABLES = ("GIT_DIFF_OPTS", "GIT_EXTERNAL_DIFF", "GIT_LITERAL_PATHSPECS")


class Git(Struct, frozen=True):
    """One checkout, or a bare repository."""

    root: Path
    git_dir: Path
    common_dir: Path
    """Shared by all linked worktrees."""
    index: Path
    bare: bool = False

    @classmethod
    def discover(cls, folder: str | os.PathLike[str] = ".") -> "Git":
        """The repository that holds `folder`."""
        where = ("--git-dir", "--git-common-dir", "--git-path", "index", "--show-toplevel")
        query = ("rev-parse", "--is-bare-repository", "--path-format=absolute", *where)
        done = _start(query, Path(folder), {}, b"")
        bare, *lines = os.fsdecode(done.stdout).removesuffix("\n").split("\n")
        paths = [Path(line) for line in lines]
        if bare == "true":  # it has no top level, which git counts as a failure
            return cls(paths[0], paths[0], paths[1], paths[2], bare=True)
        if b"not a git repository" in done.stderr:
            raise GitError(
                f"{Path(folder).resolve()} is not a git repository, nor inside one; "
                "run sayso in one, or name it with -C DIR"
            )
        if done.returncode:
            raise _failure(query, done.stderr, done.returncode)
        if len(paths) != 4:
            raise GitError("sayso needs git 2.31 or newer")
        git_dir, common_dir, index, root = paths
        return cls(root, git_dir, common_dir, index)

    @classmethod
    def create_bare(cls, folder: Path) -> "Git":
        git = cls(folder, folder, folder, folder / "index", bare=True)
        if not (folder / "objects").is_dir():
            folder.mkdir(parents=True, exist_ok=True)
            git.run("init", "--quiet", "--bare")
        return git

    def run(self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
        done = _start(args, self.root, {**self._location, **(env or {})}, stdin)
        if done.returncode:
            raise _failure(args, done.stderr, done.returncode)
        return done.stdout

    def line(self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> str:
        return self.run(*args, stdin=stdin, env=env).decode(errors="replace").strip()

    def query(self, *args: str) -> str | None:
        """The answer of a command that exits 1 for "none"; any other failure raises."""
        done = _start(args, self.root, self._location, b"")
        if done.returncode not in (0, 1):
            raise _failure(args, done.stderr, done.returncode)
        return None if done.returncode else done.stdout.decode(errors="replace").strip()

    def fetch(
        self,
        url: str,
        refspecs: Iterable[str],
        cancel: threading.Event | None = None,
        *,
        options: Iterable[str] = (),
    ) -> None:
        quiet = ("--quiet", "--no-tags", "--no-auto-gc")
        self.ask_remote("fetch", *quiet, *options, "--", url, *refspecs, cancel=cancel)

    def ask_remote(self, *args: str, cancel: threading.Event | None = None) -> str:
        """Unlike all else that git does here, this can hang, so it has a time limit."""
        from sayso import process

        env = _environment({**self._location, "GIT_ALLOW_PROTOCOL": _PROTOCOLS})
        done = process.run(
            _command(args), cwd=self.root, env=env, timeout=_FETCH_SECONDS, cancel=cancel
        )
        if done.stopped_by:
            raise GitError(f"git {args[0]} did not finish within {_FETCH_SECONDS} s")
        if done.exit_code:
            raise _failure(args, done.stderr, done.exit_code)
        return done.stdout.decode(errors="replace")

    def commit(self, ref: str) -> str | None:
        return self.query("rev-parse", "--verify", "-q", "--end-of-options", f"{ref}^{{commit}}")

    def branch(self) -> str | None:
        ref = self.query("symbolic-ref", "-q", "HEAD")
        return ref and ref.removeprefix("refs/heads/")

    def empty_tree(self) -> str:
        return self.line("hash-object", "-t", "tree", "--stdin")

    def sizes(self, blobs: Iterable[str]) -> dict[str, int]:
        """The size of each of `blobs` (ids, or `TREE:path`) that exists and is a file."""
        names = [name for name in dict.fromkeys(blobs) if "\n" not in name and "\0" not in name]
        if not names:
            return {}
        answers = self.run(
            "cat-file", "--batch-check=%(objecttype) %(objectsize)", stdin=_of(names)
        )
        return {
            name: int(answer[5:])
            for name, answer in zip(names, answers.split(b"\n"), strict=False)
            if answer.startswith(b"blob ") and answer[5:].isdigit()
        }

    def contents(self, blobs: Iterable[str]) -> dict[str, bytes]:
        """The content of each of `blobs`, which must exist."""
        names = list(dict.fromkeys(blobs))
        output = self.run("cat-file", "--batch=%(objectsize)", stdin=_of(names)) if names else b""
        contents, position = {}, 0
        for name in names:
            start = output.index(b"\n", position) + 1
            if not (size := output[position : start - 1]).isdigit():
                raise GitError(f"git has lost the object {name}; `git fsck` says more")
            contents[name] = output[start : start + int(size)]
            position = start + int(size) + 1
        return contents

    def files(self, tree: str, paths: Iterable[str]) -> dict[str, bytes]:
        """Those of `paths` that are files in `tree` and not too large."""
        inside = (path for path in paths if not {"", ".", ".."} & set(path.split("/")))
        sizes = self.sizes(f"{tree}:{path}" for path in inside)
        found = self.contents(name for name, size in sizes.items() if size <= MAX_FILE_BYTES)
        return {name[len(tree) + 1 :]: data for name, data in found.items()}

    def text(self, tree: str, path: str) -> str | None:
        data = self.files(tree, [path]).get(path)
        return None if data is None or is_binary(data) else decode(data)

    @property
    def _location(self) -> dict[str, str]:
        # Inside a git hook these arrive as paths relative to some other folder.
        location = {"GIT_DIR": str(self.git_dir), "GIT_INDEX_FILE": str(self.index)}
        return location if self.bare else {**location, "GIT_WORK_TREE": str(self.root)}


def is_binary(data: bytes) -> bool:
    """Unlike git, count UTF-16 as text, and let no stray NUL hide source code from review."""
    head = data[:8000]
    if b"\0" not in head or marked_encoding(head):
        return False
    unprintable = sum(c < "\t" or c == "\ufffd" for c in head.decode(errors="replace"))
    return unprintable * 20 > len(head)


def path_name(raw: bytes) -> str:
    """A path as git printed it, fit for JSON even if it is not UTF-8."""
    return raw.decode(errors="backslashreplace")


def _of(names: list[str]) -> bytes:
    return "".join(f"{name}\n" for name in names).encode(errors="replace")


def _command(args: Iterable[str]) -> list[str]:
    return ["git", *(word for setting in _OVERRIDES for word in ("-c", setting)), *args]


def _environment(variables: Mapping[str, str]) -> dict[str, str]:
    inherited = {k: v for k, v in os.environ.items() if k not in _DROPPED_VARIABLES}
    quiet = {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"}
    return {**inherited, **quiet, **variables}


def _start(
    args: Iterable[str], folder: Path, variables: Mapping[str, str], stdin: bytes
) -> subprocess.CompletedProcess[bytes]:
    env = _environment(variables)
    try:
        return subprocess.run(_command(args), cwd=folder, env=env, input=stdin, capture_output=True)
    except OSError as error:
        if error.filename == "git":
            raise GitError("git is not installed, or not on PATH") from error
        raise GitError(f"cannot run git in {folder}: {error.strerror}") from error


def _failure(args: Iterable[str], stderr: bytes, exit_code: int) -> GitError:
    command = next(word for word in args if not word.startswith("-") and "=" not in word)
    cause = one_line(stderr.decode(errors="replace"), 500) or f"exit code {exit_code}"
    return GitError(f"git {command} failed: {cause}")
