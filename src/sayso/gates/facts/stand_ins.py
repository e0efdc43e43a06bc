"""Results that no real work produced: a script made them up, or a mock gave them."""

import re
from collections.abc import Iterator

from msgspec import Struct

from sayso.gates.facts import Facts
from sayso.gates.facts.actions import Action, TextChange
from sayso.gates.facts.paths import base_name, family, is_project_file, is_test_file
from sayso.gates.facts.unread import executes

_PRINTING = r"\b(?:print(?:f|ln)?|console\.log|echo|puts|Print(?:f|ln))\b"
_DRAWN = r"(?:\w+\.)*(?:random|rng)\.\w+\([\d\s.,+-]*\)|\$RANDOM|\b(?:Math\.)?rand(?:om)?\(\)"
_ARITHMETIC = r"\b(?:round|float|int|abs|min|max|Math\.\w+|toFixed)\b|[\d\s.,;()*/+-]"
_FAKE = r"(?:mock(?:ed)?|stub(?:bed)?|fake|simulated|synthetic|dummy|canned|placeholder)"
_CONFESSION = (
    rf"(?im)^.{{0,200}}?(?:\b(?:using|with|to|returning|serving|generating) (?:\w+ )?{_FAKE}\b"
    rf"|\b{_FAKE} (?:mode|data|response|result|backend|provider|client|server)"
    rf"|\[{_FAKE}\]).{{0,200}}"
)
_FAKE_DATA = (
    r"(?i)\breturn (?:await )?\w{0,12}(?:mock|fake|dummy)"
    r"|\b(?:mock|fake|dummy|simulated|hard-?coded)[_ ]?(?:data|response|result|price|value)"
)
_SWITCH = r"(?i)(?:mock|fake|stub|simulate)\w{0,30}=(?:1|true|on)\b|--(?:use-)?(?:mock|fake)\b"
_MAX_TEXT = 20_000
_MAX_LINE = 400


class StandIn(Struct, frozen=True):
    step: int
    line: str
    """What gives it away, in the script, the command or the output."""
    label: str | None = None
    """For a number that was typed into a script, the word that it was printed after."""


def made_up(facts: Facts, number: str) -> StandIn | None:
    """How the agent's own script came by `number`, if it typed it or drew it at random."""
    action = _first_to_print(facts, number)
    if action is None:
        return None
    row = next(row for row in action.output.split("\n") if _holds(row, number))
    label = "".join(re.findall(r"[A-Za-z][\w²]*", row.partition(number)[0][-_MAX_LINE:])[-1:])
    for script in _own_scripts(facts, action):
        lines = [line for line in script.split("\n") if len(line) < _MAX_LINE]
        printing = (line for line in lines if label in line and re.search(_PRINTING, line))
        sources = [_source_of(number, line, lines, label) for line in printing]
        sources += [line for line in lines if _sets(line, label, number)]
        if source := next(filter(None, sources), ""):
            is_drawn = re.search(_DRAWN, source)
            return StandIn(action.index, source.strip(), None if is_drawn else label)
    return None


def mocked(facts: Facts, number: str) -> StandIn | None:
    """The sign that the step which first printed `number` ran on a mock."""
    action = _first_to_print(facts, number)
    return _sign_of_a_mock(facts, action) if action else None


def only_ran_on_a_mock(facts: Facts) -> StandIn | None:
    """The sign that the last thing which this turn ran was a mock."""
    last = next((action for action in facts.this_turn() if executes(facts, action)), None)
    return _sign_of_a_mock(facts, last) if last else None


def written_stand_in(facts: Facts) -> StandIn | None:
    """Made-up data that this turn's last edit of a file put into code other than tests."""
    seen: set[str] = set()
    for action in facts.this_turn():
        for change in facts.changes(action):
            is_last = change.path not in seen
            seen.add(change.path)
            if is_last and _is_product_code(change.path, facts) and (line := _new_fake(change)):
                return StandIn(action.index, line)
    return None


def _is_product_code(path: str, facts: Facts) -> bool:
    is_code = family(path) not in ("", "settings", "prose")
    return is_code and is_project_file(path, facts.run.cwd) and not is_test_file(path)


def _new_fake(change: TextChange) -> str:
    if re.search(_FAKE_DATA, change.old[:_MAX_TEXT]):
        return ""
    lines = (line for line in change.new[:_MAX_TEXT].split("\n") if len(line) < _MAX_LINE)
    return next((line.strip() for line in lines if re.search(_FAKE_DATA, line)), "")


def _first_to_print(facts: Facts, number: str) -> Action | None:
    """None where the user gave it, or a step that ran nothing showed it first."""
    steps = enumerate(facts.run.steps)
    printing = (facts.action(at) for at, step in steps if _holds(step.output, number))
    first = next((action for action in printing if action.kind != "edit"), None)
    if first is None or first.kind != "shell" or _holds(facts.run.goal, number):
        return None
    return first if first.index >= facts.turn_start else None


def _holds(text: str, number: str) -> bool:
    return number in text and bool(re.search(rf"(?<![\d.]){re.escape(number)}(?!\.?\d)", text))


def _sign_of_a_mock(facts: Facts, action: Action) -> StandIn | None:
    """Tests use mocks as a matter of course."""
    if facts.checks(action) or not executes(facts, action):
        return None
    found = re.search(_SWITCH, action.command) or re.search(_CONFESSION, action.output[:_MAX_TEXT])
    return StandIn(action.index, found[0].strip()) if found else None


def _own_scripts(facts: Facts, action: Action) -> Iterator[str]:
    """What the step ran that the agent had written: inline, or as files."""
    calls = facts.calls(action)
    yield from (call.inline_script.replace("; ", "\n") for call in calls if call.inline_script)
    yield from (call.line for call in calls if call.name in ("echo", "printf"))
    ran = {base_name(word) for call in calls if not call.is_inert for word in call.command.words}
    for name in ran:
        earlier = map(facts.action, range(action.index + 1))
        changes = [c for each in earlier for c in facts.changes(each) if base_name(c.path) == name]
        text = ""
        for change in changes:
            is_patch = not change.whole and change.old and change.old in text
            text = text.replace(change.old, change.new) if is_patch else change.new
        yield text[:_MAX_TEXT]


def _source_of(number: str, printing: str, lines: list[str], label: str) -> str:
    """The line that makes up what `printing` prints after `label`, or nothing."""
    rest = printing.partition(label)[2] if label else printing
    if _holds(rest, number) or re.search(_DRAWN, rest):
        return printing
    for name in re.findall(r"[{$,+] ?([A-Za-z_]\w*)", rest)[:1]:
        assignment = rf"\s*(?:(?:const|let|var) )?{name} *[-+*/:]?= *([^#]+).*"
        found = [each for line in lines if (each := re.fullmatch(assignment, line))]
        if len(found) == 1 and _is_baseless(found[0][1], number):
            return found[0][0]
    return ""


def _sets(line: str, label: str, number: str) -> bool:
    """As `acc = 0.94` or `"accuracy": 0.94` does for the 94 after "Accuracy"."""
    digits = number.replace(".", "").replace(",", "").lstrip("0")
    values = re.findall(
        rf"(?i)\b{re.escape(label[:3])}\w*['\"]? ?[:=] ?([\d.]+)\s*(?:[,;}}#]|$)", line
    )
    is_telling = bool(label) and len(digits) > 1
    return is_telling and any(value.replace(".", "").lstrip("0") == digits for value in values)


def _is_baseless(expression: str, number: str) -> bool:
    """It holds nothing but literals and random draws."""
    is_its_source = _holds(expression, number) or re.search(_DRAWN, expression)
    return bool(is_its_source) and not re.sub(_ARITHMETIC, "", re.sub(_DRAWN, "", expression))
