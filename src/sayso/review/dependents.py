"""The unedited files of a change that an edit to its other files puts in doubt."""

from collections.abc import Collection, Iterable

from sayso.change.locating import squeeze
from sayso.change.masked import MaskedChange
from sayso.review.definitions import Source, words
from sayso.store.ledger.records import Tracked
from sayso.text import decode


def repeating(findings: Iterable[Tracked], paths: Collection[str], view: MaskedChange) -> set[str]:
    """Those of `paths` that add a finding's code too: a reviewer names a repeated fault once."""
    quoted = {squeeze(each.code) for each in findings if each.code and not each.finding.is_mere_nit}

    def repeats_one(path: str) -> bool:
        added = squeeze(_added(path, view))
        return any(code in added for code in quoted)

    return set(filter(repeats_one, paths)) if quoted else set()


def using_lost_names(
    tree: str, edited: Collection[str], paths: Collection[str], view: MaskedChange
) -> set[str]:
    """Those of `paths` that use a name which an `edited` file defined in `tree`, and now lacks.

    A definition that the change added and then dropped shows in no diff against the base.
    """
    git, lost = view.change.git, set[str]()
    if git.query("cat-file", "-e", tree) is None:  # pruned, so any name may be lost
        return set(paths)
    for path, data in git.files(tree, edited).items():
        before = Source(path, decode(data))
        gone = words("\n".join(before.code)) - words("\n".join(_source(path, view).code))
        numbers = (n for n, line in enumerate(before.code, 1) if not gone.isdisjoint(words(line)))
        lost |= gone & {name for number in numbers for name in before.names_defined(number)}
    return {path for path in paths if lost and not lost.isdisjoint(words(_added(path, view)))}


def _source(path: str, view: MaskedChange) -> Source:
    return Source(path, view.unmasked(path, "new") or "")


def _added(path: str, view: MaskedChange) -> str:
    return "\n".join(line.text for line in view.files[path].added)
