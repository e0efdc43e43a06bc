"""The snapshot's code must run, whichever way the checkout is installed."""

import runpy
import subprocess
import sys

import pytest

from sayso.config.proof import Check, ProofSettings
from sayso.proof.dependencies import SHIM
from sayso.proof.proving import prove
from support.shops import change_of

# The shape of the import hook that setuptools writes for an editable install.
FINDER = """
import importlib.util, sys

class Finder:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        if name == "thing":
            return importlib.util.spec_from_file_location(name, {origin!r})

sys.meta_path.append(Finder)
"""


def first_and_base(repo, files, *cmd, **settings):
    settings = ProofSettings(checks=(Check("it", cmd),), retries=0, **settings)
    [result] = prove(change_of(repo, files), settings).checks
    return result.run.output.strip(), result.base.output.strip()


@pytest.mark.parametrize("install", ["path", "finder", "copy"])
def test_python(repo, install):
    folder = "src" if install == "copy" else "lib"
    module = f"{folder}/thing/__init__.py"
    repo.commit({".gitignore": ".venv\n", "pyproject.toml": "", module: "WHO = 'base'"})
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", repo.path / ".venv"], check=True)
    [site] = repo.path.glob(".venv/lib/*/site-packages")
    installed = {
        "path": {"thing.pth": f"{repo.path}/lib\n"},
        "finder": {
            "thing.pth": "import __editable___thing_finder\n",
            "__editable___thing_finder.py": FINDER.format(origin=str(repo.path / module)),
        },
        "copy": {"thing.py": "WHO = 'stale'"},
    }[install] | {"dependency.py": "", "sitecustomize.py": "print('customised', end=' ')"}
    repo.write({site / name: text for name, text in installed.items()})
    script = "import dependency, thing; print(thing.WHO); exit(1)"
    outputs = first_and_base(repo, {module: "WHO = 'change'"}, "python", "-c", script)
    assert outputs == ("customised change", "customised base")


def test_a_node_workspace_leads_into_the_copy(repo, use_tools):
    use_tools("node")
    repo.commit({".gitignore": "node_modules\n", "packages/a/index.js": "exports.who = 'base'"})
    repo.write({"node_modules/@other/b/index.js": "exports.who = 'dependency'"})
    (repo.path / "node_modules/@shop").mkdir()
    (repo.path / "node_modules/@shop/a").symlink_to("../../packages/a")
    script = "console.log(require('@shop/a').who, require('@other/b').who); process.exit(1)"
    files = {"packages/a/index.js": "exports.who = 'change'"}
    outputs = first_and_base(repo, files, "node", "-e", script)
    assert outputs == ("change dependency", "base dependency")


def test_other_ignored_files_come_along_only_when_named(repo):
    repo.commit({".gitignore": "*.local\n"})
    files = {"a.local": "a", "b.local": "b", "new": ""}
    outputs = first_and_base(repo, files, "sh", "-c", "cat *.local; exit 1", link=("a.local",))
    assert outputs == ("a", "a")


def test_a_linked_worktree_borrows_from_the_main_one(repo, tmp_path):
    repo.commit({".gitignore": "node_modules\n"})
    repo.write({"node_modules/a": "borrowed"})
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    linked = type(repo)(tmp_path / "linked")
    outputs = first_and_base(linked, {"new": ""}, "sh", "-c", "cat node_modules/a; exit 1")
    assert outputs == ("borrowed", "borrowed")


def test_a_checkout_below_pythons_own_prefix_is_redirected_too(monkeypatch):
    monkeypatch.setattr(sys, "base_prefix", "/usr")
    monkeypatch.setenv("SAYSO_CHECKOUT", "/usr/src/app")
    monkeypatch.setenv("SAYSO_COPY", "/copy")
    in_copy = runpy.run_path(str(SHIM / "sitecustomize.py"))["_in_copy"]
    assert (in_copy("/usr/src/app/lib"), in_copy("/usr/lib")) == ("/copy/lib", "/usr/lib")
