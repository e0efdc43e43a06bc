"""The package as a user gets it: installed outside the checkout, with all its data files."""

import shutil
import subprocess
import sys
import sysconfig

import pytest

from support.panel import KEY, finding, raises
from support.repos import Repo
from support.tools import PROJECT

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-index", "--no-deps", "--no-build-isolation"]


@pytest.fixture
def source(tmp_path):
    source = Repo.create(tmp_path / "source")
    shutil.copytree(PROJECT / "src", source.path / "src")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(PROJECT / name, source.path)
    source.commit()
    return source.path


def as_wheel(source):
    subprocess.run([*PIP, "wheel", *OFFLINE, "-w", source / "dist", source], check=True)
    return next(source.glob("dist/*.whl"))


def as_git_url(source):
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
def test_an_installed_sayso_verifies_a_change(source, package, shop, panel, tmp_path):
    site = tmp_path / "site"
    subprocess.run([*PIP, "install", *OFFLINE, "--target", site, package(source)], check=True)
    shutil.rmtree(source)
    panel.reviewers(one=raises(finding()))
    # Without `site`, Python sees the dependencies but not the editable install beside them.
    search = f"import sys; sys.path += {[str(site), sysconfig.get_path('purelib')]!r}"
    start = f"{search}; exec(open({str(site / 'bin/sayso')!r}).read())"
    ran = subprocess.run(
        [sys.executable, "-S", "-c", start, "verify"], cwd=shop.path, capture_output=True, text=True
    )
    assert (ran.returncode, KEY in ran.stdout) == (1, True), ran.stderr


def test_the_demo_audits_blocks_and_verifies_without_a_model(panel, home):
    panel.reviewers(one=raises(finding()))
    ran = subprocess.run(["python", PROJECT / "examples/demo.py"], capture_output=True, text=True)
    assert (ran.returncode, panel.called) == (0, [])
    assert "Test skipped" in ran.stdout
    assert "28 turns in 5 sessions: 3 " in ran.stdout
    assert ran.stdout.index("sent the agent back") < ran.stdout.index("3 tests passed on this code")
    assert not (home / ".local").exists()
