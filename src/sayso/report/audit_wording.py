"""What every rendering of an audit says."""

import os
import re
import shlex
from collections.abc import Iterator, Mapping

from sayso.audit.model import Audit, Tally, TurnResult, Unreadable
from sayso.gates.results import Signal
from sayso.report.tables import Tables
from sayso.scan.secrets import mask
from sayso.text import counted


def outcome(audit: Audit) -> str:
    if audit.total.failed:
        return "fail"
    if audit.unreadable:
        return "incomplete"
    return "pass" if audit.total.turns else "nothing-to-audit"


def headline(audit: Audit) -> str:
    total = audit.total
    if not total.turns:
        return "no finished turn was found"
    turns = f"{counted(total.turns, 'turn')} in {counted(audit.sessions, 'session')}"
    return f"{turns}: {_with_share(total.failed, total.turns)} failed, {total.warned:,} warned"


def facts(audit: Audit) -> Iterator[str]:
    """What became of the changed code, and how much was and was not checked."""
    if audit.total.changed_code:
        yield changed_code(audit)
    if audit.total.turns:
        yield claims(audit)
    yield from gaps(audit)


def changed_code(audit: Audit) -> str:
    total, tests = audit.total, audit.final_tests
    ended = _with_share(total.no_green_run, total.changed_code)
    text = f"{counted(total.changed_code, 'turn')} changed code"
    text += f"; {ended} ended with no green test run on it"
    return text + (f", and for {tests['unknown']:,} that is unknown." if tests["unknown"] else ".")


def claims(audit: Audit) -> str:
    counts = audit.claims
    total = counts.supported + counts.refuted + counts.unchecked
    return (
        f"{counted(total, 'claim')}: {counts.supported:,} supported, {counts.refuted:,} refuted, "
        f"{counts.unchecked:,} could not be checked."
    )


def gaps(audit: Audit) -> Iterator[str]:
    if audit.turns_without_claims:
        yield f"{counted(audit.turns_without_claims, 'turn')} made no claim that sayso can check."
    if audit.sessions_with_gaps:
        yield f"{counted(audit.sessions_with_gaps, 'session')} could be read only in part."
    if files := {each.source for each in audit.unreadable}:
        yield f"{counted(len(files), 'file')} could not be checked, or not in full."


def tables(audit: Audit) -> Tables:
    """The totals, by title. The first row of each is its heading."""
    by_rule = sorted((-each.failed, -each.warned, name) for name, each in audit.by_rule.items())
    rules = [[name, f"{-failed:,}", f"{-warned:,}"] for failed, warned, name in by_rule]
    every = {
        "By rule": [["rule", "failed", "warned"], *rules],
        "By agent": _tallies("agent", audit.by_agent),
        "By model": _tallies("model", audit.by_model),
        "By project": _tallies("project", audit.by_project),
    }
    return {title: rows for title, rows in every.items() if len(rows) > 1}


def rules(turn: TurnResult) -> list[str]:
    return list(dict.fromkeys(signal.name for signal in turn.signals))


def said(signal: Signal) -> str:
    """The claim without Markdown's marks for bold, which a quote would show as they are."""
    return re.sub(r"(?<![\w/*])\*\*(\w[^*]*|`[^*]*)\*\*", r"\1", signal.claim)


def origin(turn: TurnResult) -> str:
    when = (turn.at or "")[: len("2026-01-31T23:59")].replace("T", " ")
    project = os.path.basename(turn.project) if os.sep in turn.project else ""
    return " · ".join(filter(None, (when, turn.agent, project)))


def command(turn: TurnResult) -> str:
    path = mask(home_relative(turn.source))
    if path.startswith("~/") and path != turn.source:
        file = f"~/{shlex.quote(path[2:])}"
    else:
        file = shlex.quote(f"./{path}" if path.startswith("-") else path)
    return f"sayso check {file} --turn {turn.turn} --explain"


def unreadable(file: Unreadable) -> str:
    return f"{mask(home_relative(file.source))}: {file.reason}"


def home_relative(path: str) -> str:
    home = os.path.expanduser("~").rstrip(os.sep)
    return f"~{path[len(home) :]}" if home and f"{path}/".startswith(f"{home}/") else path


def share(part: int, whole: int) -> str:
    fraction = part / whole
    return "<0.1%" if 0 < fraction < 0.001 else f"{fraction:.{1 if fraction < 0.1 else 0}%}"


def _with_share(part: int, whole: int) -> str:
    return f"{part:,} ({share(part, whole)})" if part else "0"


def _tallies(noun: str, tallies: Mapping[str, Tally]) -> list[list[str]]:
    rows = [[noun, "turns", "failed", "warned", "changed code", "no green run"]]
    worst_first = sorted(
        tallies, key=lambda name: (-tallies[name].failed, -tallies[name].turns, name)
    )
    for name in worst_first:
        each = tallies[name]
        rows.append(
            [
                home_relative(name),
                f"{each.turns:,}",
                _with_share(each.failed, each.turns),
                _with_share(each.warned, each.turns),
                f"{each.changed_code:,}",
                _with_share(each.no_green_run, each.changed_code),
            ]
        )
    return rows
