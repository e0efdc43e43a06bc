"""The hook's settings: the repository's as they were when the agent began, and the person's."""

import os

from msgspec import Struct

from sayso.config.checking import CheckSettings
from sayso.config.layers import Loaded, user_file
from sayso.errors import GitError
from sayso.hosts.hook.call import Stop
from sayso.hosts.hook.settings_probe import SettingsProbe
from sayso.runs import Run
from sayso.store.hook_activity import save_session_base

_NO_SETTINGS = ""


class InForce(Struct, frozen=True):
    settings: CheckSettings = CheckSettings()
    exclude: tuple[str, ...] = ()
    """What the built-in checks leave out."""
    notes: tuple[str, ...] = ()


def hook_settings(
    folder: str, probe: SettingsProbe, stop: Stop, run: Run, config: str | None = None
) -> InForce:
    """An agent must not be able to switch off its check by editing a file, or by committing one."""
    if probe.root != folder:  # the agent worked elsewhere than where it started
        probe = SettingsProbe(folder, stop.session)
    if config is not None or probe.root is None:
        return _own(config)
    try:
        commit = _session_base(folder, probe, stop, run)
        return _own(None) if commit == _NO_SETTINGS else _as_of(commit, folder)
    except GitError as error:
        return _own(None, f"The repository's settings were not read: {error}")


def _own(config: str | None, *notes: str) -> InForce:
    if config is None and not os.path.exists(user_file()):
        return InForce(notes=notes)
    from sayso import trust

    return _in_force(trust.operator(config), *notes)


def _as_of(commit: str, folder: str) -> InForce:
    from sayso import trust
    from sayso.change import Git

    return _in_force(trust.agent_began(Git.discover(folder), commit))


def _in_force(loaded: Loaded, *notes: str) -> InForce:
    return InForce(loaded.settings, loaded.settings.verify.exclude, (*loaded.notes, *notes))


def _session_base(folder: str, probe: SettingsProbe, stop: Stop, run: Run) -> str:
    """Found at the session's first stop in `folder`, and kept for its later ones."""
    commit = probe.base
    if commit is None:
        commit = _NO_SETTINGS
        if probe.saw_settings():
            from sayso.hosts.hook.session_start import base_at_start

            commit = base_at_start(folder, stop, run)
        save_session_base(stop.session, folder, commit)
    return commit
