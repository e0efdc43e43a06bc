"""Takes the README's two pictures: `python examples/pictures.py docs/images`. Needs Chromium.

Both show what `sayso verify` really prints for the change in demo.py. No model is called: the
reviewers script1, script2 and script3 are `command` lenses that print the replies below.
"""

import io
import json
import os
import pty
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import demo
import tomlkit
from playwright.sync_api import sync_playwright
from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text

TWICE = {
    "path": "cart.py",
    "line": 4,
    "severity": "P1",
    "title": "The discount is applied twice",
    "detail": "`amount` is already discounted, so 10% off 1000 comes to 810 and not 900.",
    "quote": "return round(amount * (1 - discount))",
    "suggestion": "Return `round(amount)`.",
}
UNDOCUMENTED = {
    "path": "cart.py",
    "line": 1,
    "severity": "Nit",
    "title": "The unit of a coupon is not stated",
    "quote": "def total(prices, discount=0.0, coupon=0):",
}
REVIEWERS = {
    "script1": ("correctness", [TWICE]),
    "script2": ("convention", [UNDOCUMENTED]),
    "script3": ("regression", [TWICE]),
}
COMMAND = ["sayso", "verify", "--panel", "--run", "../run.json"]
COLUMNS = 110
SHADES = [(0, 0, 0), (255, 146, 153), (116, 216, 148), (240, 197, 94), *[(138, 182, 255)] * 4]
TERMINAL = TerminalTheme((15, 18, 24), (231, 234, 240), SHADES)
WINDOW = """<body style="margin:0;background:{background};color:{foreground}">
<pre style="margin:0;padding:24px;font:14px/1.35 'DejaVu Sans Mono',Menlo,monospace;
white-space:pre-wrap;width:110ch">{code}</pre>"""


def set_up(folder):
    """The demo's shop, and a home of its own, so that neither settings nor memory are yours."""
    shop = folder / "shop"
    shop.mkdir()
    demo.write(shop, demo.CART, demo.TESTS)
    demo.git(shop, "init", "-q", "-b", "main")
    demo.git(shop, "add", ".")
    demo.git(shop, "commit", "-q", "-m", "Add the cart")
    demo.write(shop, demo.FLAWED_CART, demo.SKIPPING_TESTS)
    (folder / "run.json").write_text(json.dumps(demo.what_the_agent_did(shop)))
    lenses = [
        {"model": name, "focus": focus, "cmd": ["echo", json.dumps({"findings": findings})]}
        for name, (focus, findings) in REVIEWERS.items()
    ]
    settings = folder / ".config/sayso/config.toml"
    settings.parent.mkdir(parents=True)
    settings.write_text(tomlkit.dumps({"verify": {"lenses": lenses}}))
    return shop


def in_a_terminal(*options):
    with tempfile.TemporaryDirectory() as home:
        shop = set_up(Path(home))
        env = {"HOME": home, "PATH": os.environ["PATH"], "COLUMNS": str(COLUMNS)}
        ours, theirs = pty.openpty()
        command = [sys.executable, "-m", *COMMAND, *options]
        with subprocess.Popen(command, cwd=shop, env=env, stdout=theirs) as process:
            os.close(theirs)
            printed = b"".join(iter(lambda: read(ours), b""))
        os.close(ours)
    if process.returncode != 1:
        sys.exit(f"sayso exited {process.returncode}, and should fail")
    return printed.decode().replace("\r\n", "\n")


def read(terminal):
    try:
        return os.read(terminal, 65536)
    except OSError:  # how Linux says that the program has closed its side
        return b""


def as_html(printed):
    console = Console(file=io.StringIO(), record=True)
    console.print(Text.from_ansi(f"$ {' '.join(COMMAND)}\n{printed}".rstrip()), soft_wrap=True)
    return console.export_html(theme=TERMINAL, code_format=WINDOW, inline_styles=True)


def main(folder):
    folder.mkdir(exist_ok=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-lcd-text"]
        )
        page = browser.new_page(viewport={"width": 1040, "height": 800})
        page.set_content(as_html(in_a_terminal()))
        page.locator("pre").screenshot(path=folder / "terminal.png")
        page.set_content(in_a_terminal("--format", "html"))
        last = page.locator("#claims").bounding_box()
        top = {"x": 0, "y": 0, "width": 1040, "height": last["y"] + last["height"] + 12}
        page.screenshot(path=folder / "page.png", full_page=True, clip=top)


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "docs/images"))
