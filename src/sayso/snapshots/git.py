"""Asks git about a work tree, so that it writes nothing there and starts no program.

It does not use `subprocess`, whose import would take longer than most answers.
"""

import os
import select
import time

SECONDS = 5
"""The most that one answer may take."""

_SIGKILL = 9
_SETTINGS = (
    ("core.fsmonitor", "false"),
    ("core.hooksPath", os.devnull),
    ("core.splitIndex", "false"),
    ("core.untrackedCache", "true"),
    ("status.showUntrackedFiles", "all"),
)
_VARIABLES = {
    "GIT_ALLOW_PROTOCOL": "",  # a partial clone must fetch nothing
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "LC_ALL": "C",
}
_NO_REPOSITORY = {f"GIT_{name}": os.devnull for name in ("DIR", "CONFIG_GLOBAL", "CONFIG_SYSTEM")}
_KEPT_VARIABLES = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM")
_FILTER_OFF = (("clean", ""), ("process", ""), ("required", "false"))


class UnseenError(Exception):
    """The work tree could not be looked at."""


class Question:
    """A command of git's that runs while the caller does something else."""

    def __init__(
        self,
        root: str,
        *arguments: str,
        stdin: str | int = os.devnull,
        index: str = "",
        filters: tuple[str, ...] = (),
        in_repository: bool = True,
    ) -> None:
        """`stdin` is a path or a descriptor. Git may refresh `index`, a copy. `filters` are off."""
        self._verb = arguments[0]
        variables = _environment(index, filters)
        if not in_repository:
            variables |= _NO_REPOSITORY
        self._answer, answering = os.pipe()
        try:
            self._process = os.posix_spawnp(
                "git",
                ["git", "-C", root, *arguments],
                variables,
                file_actions=[
                    (os.POSIX_SPAWN_DUP2, stdin, 0)
                    if isinstance(stdin, int)
                    else (os.POSIX_SPAWN_OPEN, 0, stdin, os.O_RDONLY, 0),
                    (os.POSIX_SPAWN_DUP2, answering, 1),
                    (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
                ],
            )
        except OSError:
            os.close(self._answer)
            raise
        finally:
            os.close(answering)

    def answer(self, *, worst_exit: int = 0) -> bytes:
        deadline, parts = time.monotonic() + SECONDS, []
        try:
            while select.select([self._answer], [], [], max(deadline - time.monotonic(), 0))[0]:
                if not (part := os.read(self._answer, 1 << 20)):
                    break
                parts.append(part)
            else:
                os.kill(self._process, _SIGKILL)
                os.waitpid(self._process, 0)
                raise UnseenError(f"git {self._verb} took more than {SECONDS} seconds")
        finally:
            os.close(self._answer)
        if not 0 <= os.waitstatus_to_exitcode(os.waitpid(self._process, 0)[1]) <= worst_exit:
            raise UnseenError(f"git {self._verb} failed")
        return b"".join(parts)

    def fields(self) -> list[str]:
        """For a command that was given `-z`."""
        return os.fsdecode(self.answer()).split("\0")[:-1]


def filters_in(settings: list[str]) -> tuple[str, ...]:
    """The filter drivers among the fields of `git config --list -z`."""
    keys = (setting.partition("\n")[0] for setting in settings if setting.startswith("filter."))
    return tuple({key.rpartition(".")[0] for key in keys})


def _environment(index: str, filters: tuple[str, ...]) -> dict[str, str]:
    """Settings go by variables, since `-c` cannot name a filter with "=" in its name."""
    inherited = os.environ.items()
    variables = {k: v for k, v in inherited if not k.startswith("GIT_") or k in _KEPT_VARIABLES}
    off = [(f"{name}.{key}", value) for name in filters for key, value in _FILTER_OFF]
    for number, (key, value) in enumerate([*_SETTINGS, *off]):
        variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    variables |= {**_VARIABLES, "GIT_CONFIG_COUNT": str(len(_SETTINGS) + len(off))}
    return variables | ({"GIT_INDEX_FILE": index, "GIT_OPTIONAL_LOCKS": "1"} if index else {})
