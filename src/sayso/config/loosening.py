"""What a change's edits to the settings would loosen, and which of them hold. No I/O of its own."""

from collections.abc import Callable, Iterator
from typing import Any

from msgspec.structs import replace

from sayso.config.gates import DEFAULT_THRESHOLD, GateSettings
from sayso.config.layers import PROGRAM_KEYS, REPOSITORY_FILES, Loaded, Reader, load_settings
from sayso.config.settings import Settings
from sayso.errors import SettingsError

_IsLooser = Callable[[Any, Any], bool]
"""Takes the edited value, then the trusted one."""
_STRICTNESS = {"P0": 0, "P1": 1, "P2": 2, "any": 2, "agreed": 2, "Nit": 3}


def _excludes_more(edited: tuple[str, ...], trusted: tuple[str, ...]) -> bool:
    """Order counts once a pattern is negated, so then any edit may."""
    has_negation = any(pattern.startswith("!") for pattern in trusted)
    return edited != trusted if has_negation else not set(edited) <= set(trusted)


def _fails_less(edited: str, trusted: str) -> bool:
    needs_agreement = edited == "agreed" and trusted != "agreed"
    return needs_agreement or _STRICTNESS[edited] < _STRICTNESS[trusted]


# These never hold: each picks a judge, or decides what fails.
_REFUSED: dict[tuple[str, str], _IsLooser] = {
    **dict.fromkeys(PROGRAM_KEYS, lambda edited, trusted: edited != trusted),
    ("verify", "fail_on"): _fails_less,
    ("verify", "judge_lone"): lambda edited, trusted: edited and not trusted,
    ("hook", "require"): lambda edited, trusted: not set(edited) >= set(trusted),
    ("proof", "retries"): lambda edited, trusted: edited > trusted,
    ("proof", "mutants"): lambda edited, trusted: edited < trusted,
    ("proof", "mutation_seconds"): lambda edited, trusted: edited < trusted,
}
# These hold, since they narrow only what models do, and every report names them.
_NAMED: dict[tuple[str, str], _IsLooser] = {
    ("verify", "rounds"): lambda edited, trusted: edited < trusted,
    ("verify", "stop_when_clean"): lambda edited, trusted: edited and not trusted,
    ("verify", "exclude"): _excludes_more,
    ("memory", "enabled"): lambda edited, trusted: trusted and not edited,
}


def guard(edited: Reader, trusted: Reader) -> Loaded:
    """The settings that `edited` gives, with `trusted`'s for what a change may not decide."""
    loaded = load_settings(edited)
    names = _edited_files(edited, trusted)
    if not names:
        return loaded
    # The change may be the very one that mends a broken file.
    before = load_settings(trusted, lenient=True).settings
    refused, named = _refused(loaded.settings, before), _looser(_NAMED, loaded.settings, before)
    notes = []
    if refused:
        notes.append(
            f"This change edits {', '.join(refused)} in {', '.join(names)}, and a change does not "
            "pick its own judges or loosen its own checks: the edit was ignored. To accept it, "
            f"pass --config {names[-1]}."
        )
    if named:
        notes.append(
            f"This change sets its own {', '.join(named)} in {', '.join(names)}, which narrows "
            "the review by models but not the built-in checks. To verify it under the settings it "
            "started from, pass --base-settings."
        )
    return replace(
        loaded,
        settings=_held_back(loaded.settings, before),
        notes=tuple(notes),
        trusted_exclude=before.verify.exclude,
    )


def without_edits(edited: Reader, trusted: Reader) -> Loaded:
    """The settings that `trusted` gives, with a note on what `edited` would have loosened."""
    loaded = load_settings(trusted)
    if not (names := _edited_files(edited, trusted)):
        return loaded
    try:
        wanted = load_settings(edited).settings
    except SettingsError:
        return loaded
    keys = [*_refused(wanted, loaded.settings), *_looser(_NAMED, wanted, loaded.settings)]
    note = (
        f"This change edits {', '.join(keys)} in {', '.join(names)}. The edit was ignored: the "
        "settings are those that it started from."
    )
    return replace(loaded, notes=(note,)) if keys else loaded


def _edited_files(edited: Reader, trusted: Reader) -> list[str]:
    def tables(read: Reader, name: str) -> Settings:
        return load_settings({name: read(name)}.get, lenient=True).settings

    differing = [name for name in REPOSITORY_FILES if edited(name) != trusted(name)]
    # Most edits to pyproject.toml are none of sayso's business.
    own = [name for name in differing if tables(edited, name) != tables(trusted, name)]
    return own or differing


def _looser(
    rules: dict[tuple[str, str], _IsLooser], edited: Settings, trusted: Settings
) -> list[str]:
    return [
        f"{table}.{key}"
        for (table, key), is_looser in rules.items()
        if is_looser(getattr(getattr(edited, table), key), getattr(getattr(trusted, table), key))
    ]


def _refused(edited: Settings, trusted: Settings) -> list[str]:
    return [*_looser(_REFUSED, edited, trusted), *_looser_gates(edited, trusted)]


def _held_back(edited: Settings, trusted: Settings) -> Settings:
    for name in _looser(_REFUSED, edited, trusted):
        table, key = name.split(".")
        section = replace(getattr(edited, table), **{key: getattr(getattr(trusted, table), key)})
        edited = replace(edited, **{table: section})
    gates = {name: _stricter(own, before) for name, own, before in _gates(edited, trusted)}
    return replace(edited, gates=gates)


def _gates(edited: Settings, trusted: Settings) -> Iterator[tuple[str, GateSettings, GateSettings]]:
    for name in {**trusted.gates, **edited.gates}:
        yield name, edited.gates.get(name, GateSettings()), trusted.gates.get(name, GateSettings())


def _looser_gates(edited: Settings, trusted: Settings) -> Iterator[str]:
    for name, own, before in _gates(edited, trusted):
        held = _stricter(own, before)
        if _threshold(held) != _threshold(own):
            yield f"gates.{name}.threshold"
        for signal, weight in held.signals.items():
            if weight is not own.signals.get(signal, True):
                yield f"gates.{name}.signals.{signal}"


def _stricter(edited: GateSettings, trusted: GateSettings) -> GateSettings:
    threshold = min(_threshold(edited), _threshold(trusted))

    def strictness(weight: bool | float) -> int:
        """Muted, then always a warning, then by the signal's own score, then always a failure."""
        if isinstance(weight, bool):
            return 2 if weight else 0
        return 3 if weight >= threshold else 1

    signals = {
        name: max(edited.signals.get(name, True), trusted.signals.get(name, True), key=strictness)
        for name in {**trusted.signals, **edited.signals}
    }
    return GateSettings(threshold, signals)


def _threshold(gate: GateSettings) -> float:
    return gate.threshold or DEFAULT_THRESHOLD
