"""Scripted lenses, and a small change with a known flaw for them to talk about."""

import json
import sys
from pathlib import Path

import tomlkit

CLEAN = {"text": "NO ISSUES FOUND"}
BROKEN = {"exit": 1, "text": "rate limited"}

CART = """\
def subtotal(items):
    return sum(item.price * item.count for item in items)


def total(items, discount):
    amount = subtotal(items)
    return round(amount, 2)
"""
FLAW = "amount = amount * (1 - discount) * (1 - discount)"
FLAWED_CART = CART.replace("    return round", f"    {FLAW}\n    return round")
FIXED_CART = FLAWED_CART.replace(FLAW, "amount = amount * (1 - discount)")
KEY = "cart.py|discount-applied-twice"


def finding(**fields):
    return {
        "path": "cart.py",
        "line": 7,
        "severity": "P2",
        "title": "Discount applied twice",
        "detail": "The discount factor is multiplied in twice, so the total is too low.",
        "quote": FLAW,
        **fields,
    }


REWORDED = finding(
    title="Total is discounted two times",
    detail="The discount is applied a second time, which makes the total too low.",
)
OTHER_ISSUE = finding(
    title="No validation of a negative argument",
    detail="Values outside 0 to 1 are accepted and should raise ValueError.",
)


def raises(*findings, **options):
    return {"text": json.dumps({"findings": list(findings)}), **options}


def judges(verdict="NON_ACTIONABLE", confidence=0.9, evidence=("cart.py:1", "cart.py:6")):
    answer = {"verdict": verdict, "confidence": confidence, "evidence": list(evidence)}
    return {"text": json.dumps({**answer, "reasoning": "As the code shows."})}


class Panel:
    """Sets up lenses in the user's own settings file, which a change cannot have edited."""

    def __init__(self, home):
        self.folder = home / "panel"
        self.folder.mkdir()
        self.file = home / ".config/sayso/config.toml"
        self.file.parent.mkdir(parents=True)
        self.settings = {"verify": {}}

    def lens(self, model, *replies):
        self.script(model, *replies)
        program = Path(__file__).with_name("scripted_lens.py")
        cmd = [sys.executable, "-S", str(program), str(self.folder), model]
        return {"model": model, "via": "command", "cmd": cmd}

    def script(self, model, *replies):
        (self.folder / f"{model}.json").write_text(json.dumps(replies))

    def reviewers(self, **replies):
        """Each keyword is a model, with its one reply or a list of them."""
        listed = {m: r if isinstance(r, list) else [r] for m, r in replies.items()}
        self.set(lenses=[self.lens(model, *each) for model, each in listed.items()])

    def fixer(self, *replies):
        self.set(fixer=self.lens("fixer", *replies))

    def judge(self, *replies, model="judge"):
        self.set("verdict", judge=self.lens(model, *replies))

    def set(self, table="verify", **values):
        self.settings.setdefault(table, {}).update(values)
        self.file.write_text(tomlkit.dumps(self.settings))

    def calls(self, task=None):
        log = self.folder / "calls.jsonl"
        calls = map(json.loads, log.read_text().splitlines()) if log.exists() else ()
        return [call for call in calls if task in (None, call["task"])]

    @property
    def called(self):
        return [call["model"] for call in self.calls()]
