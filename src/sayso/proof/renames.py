"""A run on the base, in the names that the change gives its files and tests."""

import re
from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from sayso.change.model import Change
from sayso.proof.edited_tests import PlacedTest, names_test
from sayso.proof.model import Execution


def renamed(run: Execution, change: Change) -> Execution:
    """Or else an old failure in a renamed file would look like a new one."""
    moved = (file for file in change.files if file.status == "renamed")
    anew = _respelling((file.old_path, file.path) for file in moved)
    readings = (replace(r, failures=tuple(map(anew, r.failures))) for r in run.readings)
    return replace(run, output=anew(run.output), readings=tuple(readings))


def with_aliases(run: Execution, moves: list[tuple[PlacedTest, PlacedTest]]) -> Execution:
    """`run`, in which a test that fails at the start of a move also fails at its end.

    The first name stays: where a runner names no file, it may be that of another test.
    """

    def aliased(failures: tuple[str, ...]) -> tuple[str, ...]:
        pairs = ((name, move) for name in failures for move in moves if _is_of(name, move[0]))
        return (*failures, *(_alias(name, *move) for name, move in pairs))

    readings = (replace(r, failures=aliased(r.failures)) for r in run.readings)
    return replace(run, readings=tuple(readings))


def _is_of(failure: str, placed: PlacedTest) -> bool:
    is_elsewhere = ".py::" in failure and f"{placed.path.rpartition('/')[2]}::" not in failure
    return names_test(failure, placed.test) and not is_elsewhere


def _alias(failure: str, old: PlacedTest, new: PlacedTest) -> str:
    before, after = ((*place.test.groups, place.test.name) for place in (old, new))
    # From the test outwards, as either may have more groups around it.
    names = dict(zip(reversed(before), reversed(after), strict=False))
    words = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    failure = _respelling([(old.path, new.path)])(failure)
    return re.sub(rf"(?<!\w)(?:{words})(?!\w|\.py\b)", lambda found: names[found[0]], failure)


def _respelling(paths: Iterable[tuple[str, str]]) -> Callable[[str], str]:
    names = dict(pair for old, new in paths for pair in _spellings(old, new))
    if not names:
        return str
    old = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    pattern = re.compile(rf"(?:(?<![\w./-])|(?<=\./))(?:{old})(?:(?<=\.)|(?![\w/-]))")
    return lambda text: pattern.sub(lambda found: names[found[0]], text)


def _spellings(old: str, new: str) -> Iterator[tuple[str, str]]:
    """From each folder that holds both, where a runner may start: as a path and as a module."""
    while True:
        yield old, new
        if old.endswith(".py") and new.endswith(".py"):
            yield old[:-2].replace("/", "."), new[:-2].replace("/", ".")
        (first, _, old), (other, _, new) = old.partition("/"), new.partition("/")
        if first != other or not (old and new):
            return
