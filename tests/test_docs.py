"""The manual's examples work, and its links lead somewhere."""

import json
import re
import shlex
import subprocess

import click
import pytest
from markdown_it import MarkdownIt

from sayso.cli.app import app
from sayso.config.parse import parse_settings
from sayso.findings import short_id
from support.fleet import write_lines
from support.panel import CART, CLEAN, FLAWED_CART, finding, judges, raises
from support.tools import PROJECT

PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]
KEY = "src/cart.py|discount-applied-twice"
RUN = {"goal": "Say hello.", "steps": [], "output": "Hello."}
# These wait for a server or a person, and have tests of their own.
ONLY_PARSED = (
    r"--temporal|^sayso (?:waive|unwaive|worker|mcp|hook)\b|^sayso check$|^sayso audit(?: --|$)"
)


def blocks(page, *languages):
    tokens = MarkdownIt().parse(page.read_text())
    return [token.content for token in tokens if token.type == "fence" and token.info in languages]


def commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.splitlines())
    words = (shlex.split(line.removesuffix("&"), comments=True) for line in lines)
    return [command for command in words if command[:1] == ["sayso"]]


def pages_with(found):
    return pytest.mark.parametrize("page", list(filter(found, PAGES)), ids=lambda page: page.name)


@pytest.fixture
def example_project(repo, panel, verify):
    """A change with one open finding, and the files that the examples name."""
    repo.commit({"src/cart.py": CART, ".gitignore": "*.jsonl\n*.json\n*.html\n*.sarif\n"})
    repo.write({"src/cart.py": FLAWED_CART, ".git/info/exclude": "operator.toml\n"})
    for name in ("session.jsonl", "runs.jsonl", "run.json"):
        write_lines(repo.path / name, [RUN])
    write_lines(repo.path / "work.jsonl", [{"id": "monday", "runs": "runs.jsonl"}])
    repo.write({"operator.toml": ""})
    panel.reviewers(claude=raises(finding(path="src/cart.py")), gpt=CLEAN)
    panel.judge(judges("ACTIONABLE"))
    verify()
    return repo


@pages_with(commands)
def test_commands_run(page, example_project, sayso):
    for command in commands(page):
        name, *arguments = command[1:]
        app.get_command(click.Context(app), name).make_context(name, list(arguments))
        if not re.search(ONLY_PARSED, shlex.join(command)):
            ran = sayso(name, *arguments)
            assert ran.returncode in (0, 1, 3), f"{command}: {ran.stderr}"
            assert ran.stdout or "--output" in command, f"{command}: {ran.stderr}"


@pages_with(lambda page: blocks(page, "toml"))
def test_settings_load(page):
    for block in blocks(page, "toml"):
        assert parse_settings("sayso.toml", block.encode())


@pages_with(lambda page: blocks(page, "json"))
def test_json_parses(page):
    for block in blocks(page, "json"):
        documents = re.split(r"\n(?=\{)", block.strip())
        assert all(isinstance(json.loads(document), dict | list) for document in documents)


@pages_with(lambda page: "](" in page.read_text())
def test_links_lead_somewhere(page):
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert heading in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]


def test_the_generated_pages_are_current(tmp_path):
    subprocess.run(["python", PROJECT / "docs/generate.py", tmp_path], check=True)
    for name in ("commands.md", "settings.md"):
        written = (tmp_path / name).read_text()
        assert (PROJECT / "docs" / name).read_text() == written, "run `make docs`"


def test_the_readme_lists_every_page():
    readme = (PROJECT / "README.md").read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name}" not in readme] == []


def test_the_manual_names_every_command_and_the_example_id_is_real():
    manual = "".join(page.read_text() for page in PAGES)
    names = app.list_commands(click.Context(app))
    assert [name for name in names if f"sayso {name}" not in manual] == []
    assert f"sayso verdict {short_id(KEY)}" in manual
