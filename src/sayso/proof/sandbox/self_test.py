"""Tries the sandbox's walls. One that was not tried on this machine is not used."""

import os
import sys
import tempfile
from pathlib import Path

from sayso.config.proof import SandboxLimits
from sayso.proof.model import SandboxStatus
from sayso.proof.sandbox.jail import Jail, bubblewrap
from sayso.text import one_line

# The last line asks the kernel for a second process under a limit of one.
_PROBE = """
echo ok > inside || echo "the copy cannot be written"
test -e "$1" && echo "a file outside the copy can be seen"
test -w /usr && echo "the system can be written"
test "$(readlink /proc/self/ns/net)" = "$2" && echo "the network is shared"
prlimit --nproc=1 sh -c 'true & wait' 2> /dev/null && echo "the process limit does not hold"
echo sound
"""


def sandbox_status() -> SandboxStatus:
    if sys.platform != "linux":
        return SandboxStatus(False, "the sandbox is bubblewrap, which runs only on Linux")
    if not bubblewrap():
        return SandboxStatus(False, "bubblewrap is not installed (`apt install bubblewrap`)")
    try:
        said = _probe()
    except OSError as error:
        said = str(error)
    if said != "sound":
        cause = one_line(said.removesuffix("sound")) or "it printed nothing"
        return SandboxStatus(False, f"bubblewrap (0.8 or newer) failed its test: {cause}")
    return SandboxStatus(True, "bubblewrap keeps out files and the network, and limits processes")


def _probe() -> str:
    with tempfile.TemporaryDirectory(prefix="sayso-") as folder:
        copy, outside = Path(folder, "copy").resolve(), Path(folder, "outside").resolve()
        copy.mkdir()
        outside.touch()
        network = os.readlink("/proc/self/ns/net")
        jail = Jail(copy=copy, limits=SandboxLimits(seconds=20))
        done, _ = jail.run(["sh", "-c", _PROBE, "probe", str(outside), network])
    return done.stdout.decode(errors="replace").strip()
