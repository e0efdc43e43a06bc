"""Takes the manual's pictures: `python examples/pictures.py docs/images`. Needs Chromium.

Each shows what sayso really prints for the invented project in shop.py. No model is called: the
agent is scripted, and script1, script2 and script3 are `command` lenses with the replies below.
"""

import contextlib
import io
import json
import os
import pty
import shutil
import subprocess
import sys
from pathlib import Path

import tomlkit
from playwright.sync_api import sync_playwright
from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text
from shop import open_shop
from transcripts import write_past_sessions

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
VERIFY = ["sayso", "verify", "--panel", "--run", "../run.json"]
COLUMNS = 110
SHADES = [(0, 0, 0), (255, 146, 153), (116, 216, 148), (240, 197, 94), *[(138, 182, 255)] * 4]
TERMINAL = TerminalTheme((15, 18, 24), (231, 234, 240), SHADES)
WINDOW = """<body style="margin:0;background:{background};color:{foreground}">
<pre style="margin:0;padding:24px;font:14px/1.35 'DejaVu Sans Mono',Menlo,monospace;
white-space:pre-wrap;width:110ch">{code}</pre>"""


def set_reviewers(home):
    lenses = [
        {"model": name, "focus": focus, "cmd": ["echo", json.dumps({"findings": findings})]}
        for name, (focus, findings) in REVIEWERS.items()
    ]
    settings = home / ".config/sayso/config.toml"
    settings.parent.mkdir(parents=True)
    settings.write_text(tomlkit.dumps({"verify": {"lenses": lenses}}))


def printed_by(shop, *command):
    """What a command that fails prints to a terminal."""
    env = {"HOME": str(shop.home), "PATH": os.environ["PATH"], "COLUMNS": str(COLUMNS)}
    ours, theirs = pty.openpty()
    program, printed = [sys.executable, "-m", *command], b""
    with subprocess.Popen(program, cwd=shop.path, env=env, stdout=theirs) as process:
        os.close(theirs)
        with contextlib.suppress(OSError):  # how Linux says that the program has closed its side
            while data := os.read(ours, 65536):
                printed += data
    os.close(ours)
    if process.returncode != 1:
        sys.exit(f"sayso exited {process.returncode}, and should fail")
    return printed.decode().replace("\r\n", "\n")


def terminal(shop, *command):
    return Text.from_ansi(f"$ {' '.join(command)}\n{printed_by(shop, *command)}".rstrip())


def without_tables(audit):
    """The worst turns and the summary, for the README's first screen."""
    blocks = audit.split("\n\n")
    turns = [block for block in blocks if "sayso check" in block]
    return Text("\n\n").join([*turns, Text.styled("[…]", "dim"), blocks[-1]])


def conversation(shop):
    """Each message of the agent, and the hook's words to the person. Hosts add their own frame."""
    turns = (f"agent: {said}\n{reply['systemMessage']}" for said, reply in shop.hooked_turn())
    text = Text("\n\n".join(turns))
    for line, style in {"agent: .*": "bold", "sayso sent .*": "red", "sayso: .*": "green"}.items():
        text.highlight_regex(f"(?m)^{line}", style)
    return text


def photograph(page, text, path):
    console = Console(file=io.StringIO(), record=True)
    console.print(text, soft_wrap=True)
    page.set_content(console.export_html(theme=TERMINAL, code_format=WINDOW, inline_styles=True))
    page.locator("pre").screenshot(path=path)


def main(folder):
    folder.mkdir(exist_ok=True)
    with open_shop() as shop, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-lcd-text"]
        )
        page = browser.new_page(viewport={"width": 1040, "height": 800})
        write_past_sessions(shop.home, shop.path)
        photograph(page, without_tables(terminal(shop, "sayso", "audit")), folder / "audit.png")
        photograph(page, conversation(shop), folder / "receipt.png")

        shop.make_flawed_change()
        set_reviewers(shop.home)
        photograph(page, terminal(shop, *VERIFY), folder / "terminal.png")
        page.set_content(printed_by(shop, *VERIFY, "--fresh", "--format", "html"))
        last = page.locator("#claims").bounding_box()
        top = {"x": 0, "y": 0, "width": 1040, "height": last["y"] + last["height"] + 12}
        page.screenshot(path=folder / "page.png", full_page=True, clip=top)


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "docs/images"))
