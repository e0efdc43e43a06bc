"""The real programs and public data that some tests need."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]
_INSTALLED_BY_CI = [
    PROJECT / ".tools" / each for each in ("node/node_modules/.bin", "conda/bin", "go/bin")
]
_AGENTS = {"claude", "codex", "gemini", "copilot", "qwen"}
_NODE_22 = PROJECT / ".tools/node22/bin/node"

# Read before any test clears the environment.
_MACHINE_PATH = os.environ.get("PATH", os.defpath)
_MACHINE = dict(os.environ)
_REQUIRED = bool(os.environ.get("SAYSO_REQUIRE_TOOLS"))
_DATA = os.environ.get("SAYSO_TEST_DATA")


def find_tool(name):
    """An agent CLI counts only if `.ci/run` installed it: the developer's own is logged in."""
    folders = [*map(str, _INSTALLED_BY_CI), *([] if name in _AGENTS else [_MACHINE_PATH])]
    return shutil.which(name, path=os.pathsep.join(folders))


def require_tool(name):
    found = shutil.which(_NODE_22) if name == "node22" else find_tool(name)
    if not found:
        (pytest.fail if _REQUIRED else pytest.skip)(f"{name} is missing; .ci/run installs it")
    return Path(found)


def rust_toolchain():
    """The folder of cargo and rustc. Those of rustup would look for it in the test's home."""
    require_tool("cargo")
    asking = [require_tool("rustc"), "--print", "sysroot"]
    return Path(subprocess.check_output(asking, env=_MACHINE, text=True).strip(), "bin")


def public_data(relative):
    """A path in the folder of public samples that SAYSO_TEST_DATA names."""
    if not _DATA or not Path(_DATA, relative).exists():
        pytest.skip(f"SAYSO_TEST_DATA does not hold {relative}")
    return Path(_DATA, relative).resolve()
