"""Opens a repository's change together with the settings that apply to it."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from sayso import trust
from sayso.change import Base, Change, Git, Scope, choose_base
from sayso.change.heads import pin_head
from sayso.change.reading import compare
from sayso.change.skipping import WAIVERS_FILE
from sayso.change.snapshot import take_snapshot
from sayso.config import Loaded, Settings
from sayso.errors import InputError
from sayso.store.ledger import Ledger
from sayso.text import listed
from sayso.verdict.shared_waivers import shared_waivers
from sayso.verify.held_base import held_base


class Project(Struct, frozen=True, kw_only=True):
    change: Change
    settings: Settings
    notes: tuple[str, ...] = ()
    accepted: bool = False
    """The person named the settings file, and so answers for the programs in it."""
    base_settings: bool = False
    """The settings are those that the base commit gives."""


def open_project(
    folder: str | os.PathLike[str] = ".",
    scope: Scope | None = None,
    *,
    config: str | None = None,
    base_settings: bool = False,
) -> Project:
    """`scope.paths` are taken from `folder`. `base_settings` ignores the change's own files."""
    scope = scope or Scope()
    if sum((scope.base is not None, scope.staged, scope.uncommitted)) > 1:
        raise InputError("choose one of --base, --staged and --uncommitted")
    names_commit = scope.head is not None or scope.pr is not None
    if sum((scope.head is not None, scope.pr is not None, scope.staged or scope.uncommitted)) > 1:
        raise InputError("choose one of --head, --pr, --staged and --uncommitted")
    git = Git.discover(folder)
    scope = replace(scope, paths=_from_root(git, Path(folder), scope.paths))
    scope, usual = pin_head(git, scope) if names_commit else (scope, None)

    def load(base: Base) -> Loaded:
        if base_settings or scope.head:
            return trust.base_only(git, base, config, head=scope.head)
        return trust.guarded(git, base, config)

    return read_project(git, scope, load, accepted=config is not None, usual=usual)


def read_project(
    git: Git,
    scope: Scope,
    load: Callable[[Base], Loaded],
    *,
    accepted: bool = False,
    usual: Base | None = None,
) -> Project:
    """The change within `scope`, under the settings that `load` gives for its base."""
    usual, snapshot = usual or choose_base(git, scope), take_snapshot(git, scope)

    @cache
    def measured_from(base: Base) -> Project:
        loaded = load(base)
        exclude, trusted = loaded.settings.verify.exclude, loaded.trusted_exclude
        change = compare(
            git, replace(scope, exclude=exclude, trusted_exclude=trusted), base, snapshot
        )
        return Project(
            change=change,
            settings=loaded.settings,
            notes=(*loaded.notes, *_attribute_notes(change), *_waiver_notes(change)),
            accepted=accepted,
            base_settings=trust.reviews_alike(loaded.settings, trust.trusted_files(git, base).get),
        )

    def read(base: Base) -> tuple[Change, str]:
        project = measured_from(base)
        return project.change, project.settings.verify.fail_on

    if not scope.has_usual_base or scope.head:
        return measured_from(usual)
    with Ledger.open(git.common_dir, create=False) as ledger:
        return measured_from(held_base(measured_from(usual).change, ledger, read) or usual)


def _attribute_notes(change: Change) -> Iterator[str]:
    if marked := change.marked_generated:
        yield (
            f"This change marks {listed(marked)} as linguist-generated, and a change does not take "
            "its own files out of review: the attribute was ignored."
        )


def _waiver_notes(change: Change) -> Iterator[str]:
    """A change may not break the file; a file that was broken before only excuses nothing."""
    if fault := shared_waivers(change).fault:
        if any(file.path == WAIVERS_FILE for file in change.files):
            raise InputError(fault)
        yield f"No shared waiver counts until this is mended: {fault}"


def _from_root(git: Git, folder: Path, paths: Iterable[str]) -> tuple[str, ...]:
    """`paths` from the repository's root; none if they cover all of it."""
    relative = []
    for path in paths:
        named = Path(os.path.normpath(folder.resolve() / path))
        if not named.is_relative_to(git.root):
            named = named.resolve()
        if not named.is_relative_to(git.root):
            raise InputError(f"{path} is outside the repository {git.root}")
        relative.append(named.relative_to(git.root).as_posix())
    return () if "." in relative else tuple(relative)
