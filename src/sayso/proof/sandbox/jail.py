"""Starts a command under bubblewrap.

It gets a loopback of its own and a cleared environment. It reads `/usr`, six entries of `/etc`,
toolchains and installed dependencies. It runs as the user; for root as `nobody`, since the kernel
exempts root from the process limit. The memory limit also bounds a file's size, but not the number
of files. Go and Rust compile from nothing in each run.
"""

import os
import shutil
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from sayso import process
from sayso.config.proof import SandboxLimits
from sayso.proof.sandbox.watchdog import Breach, watching
from sayso.text import MEBIBYTE

SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"
HOME = "/tmp/home"

_NOBODY = 65534
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32")
# Not all of /etc: it holds the machine's own secrets, such as a registry's password in pip.conf.
_FROM_ETC = ("alternatives", "group", "ld.so.cache", "localtime", "nsswitch.conf", "passwd")
_OWN_USERS = ("--unshare-user", "--disable-userns", "--cap-drop", "ALL")
# The watchdog needs bubblewrap's process id, which `exec` keeps.
_TELL_ID = ("/bin/sh", "-c", 'echo $$ > "$0" && exec "$@"')


class Jail(Struct, frozen=True, kw_only=True):
    copy: Path
    """The one folder of the machine that it can write to."""
    readable: tuple[Path, ...] = ()
    variables: dict[str, str] = {}
    limits: SandboxLimits = SandboxLimits()

    def run(
        self, cmd: Sequence[str], cancel: threading.Event | None = None
    ) -> tuple[process.Finished, Breach | None]:
        """How it ended, and the limit that the watchdog ended it at. May raise `OSError`."""
        if os.geteuid() == 0:
            _give_away(self.copy)
        with tempfile.TemporaryDirectory(prefix="sayso-") as folder:
            id_file = Path(folder, "id")
            with watching(id_file, self.limits) as breaches:
                done = process.run(
                    [*_TELL_ID, str(id_file), *self._argv(), *cmd],
                    cwd=Path("/"),
                    env={},
                    timeout=self.limits.seconds,
                    output_limit=self.limits.output_kb * 1024,
                    merge_stderr=True,
                    cancel=cancel,
                )
        return done, next(iter(breaches), None)

    def _argv(self) -> list[str]:
        bwrap = bubblewrap() or "bwrap"
        apart = [f"--unshare-{name}" for name in ("ipc", "pid", "net", "uts", "cgroup-try")]
        outer = [bwrap, *apart, "--die-with-parent", "--new-session", *self._mounts(bwrap)]
        if os.geteuid() != 0:
            return [*outer, *_OWN_USERS, "--", *self._limited()]
        # The kernel lets root pass the process limit, in any namespace. So root only mounts, and
        # then becomes nobody, in a user namespace that counts its processes apart from others'.
        nobody = [f"--reuid={_NOBODY}", f"--regid={_NOBODY}", "--clear-groups", "--no-new-privs"]
        inner = [bwrap, *_OWN_USERS, "--dev-bind", "/", "/", "--"]
        return [*outer, "--", "setpriv", *nobody, *inner, *self._limited()]

    def _mounts(self, bwrap: str) -> list[str]:
        size = str(self.limits.memory_mb * MEBIBYTE // 4)
        mounts = ["--proc", "/proc", "--dev", "/dev"]
        for folder in ("/tmp", "/dev/shm"):
            mounts += ["--perms", "1777", "--size", size, "--tmpfs", folder]
        mounts += ["--perms", "0777", "--dir", HOME]
        shown = [*_SYSTEM, *(f"/etc/{name}" for name in _FROM_ETC), bwrap, *map(str, self.readable)]
        for path in _outermost(shown):
            mounts += [*_parents(path), "--ro-bind-try", path, path]
        mounts += [*_parents(str(self.copy)), "--bind", str(self.copy), str(self.copy)]
        mounts += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", str(self.copy)]
        return [*mounts, "--setenv", "PATH", SYSTEM_PATH]

    def _limited(self) -> list[str]:
        """The kernel's limits stand a little above the watchdog's, which can name what it saw."""
        memory = self.limits.memory_mb * MEBIBYTE
        limits = [
            f"--nproc={self.limits.processes + 1}",
            f"--data={2 * memory}",
            f"--fsize={memory}",
        ]
        variables = {"PATH": SYSTEM_PATH, "HOME": HOME, "LANG": "C.UTF-8", **self.variables}
        # The shell takes a name with "=" for a program, where `env` would take it for a variable.
        start = ["env", "-i", *(f"{k}={v}" for k, v in variables.items()), "/bin/sh", "-c"]
        return ["prlimit", *limits, "--core=0", "--", *start, 'exec "$@"', "sandbox"]


def bubblewrap() -> str | None:
    found = shutil.which("bwrap")
    return found and os.path.realpath(found)


def _outermost(paths: list[str]) -> list[str]:
    unique = sorted(set(paths))
    return [path for path in unique if not any(path.startswith(f"{other}/") for other in unique)]


def _parents(path: str) -> list[str]:
    """Left to itself, bubblewrap makes them such that only their owner can pass."""
    return [word for parent in Path(path).parents[-2::-1] for word in ("--dir", str(parent))]


def _give_away(copy: Path) -> None:
    os.chown(copy, _NOBODY, _NOBODY)
    for folder, folders, files in os.walk(copy):
        for name in (*folders, *files):
            os.chown(Path(folder, name), _NOBODY, _NOBODY, follow_symlinks=False)
