"""Which changed files a reviewer should see side by side, told by their names and imports."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import PurePosixPath

from sayso.change import Change

_TEST_AFFIX = re.compile(r"^tests?[_-]|[_-](?:tests?|spec)$|(?<=[a-z0-9])(?:Tests?|Spec)$")
_NAMED_BY_FOLDER = ("__init__", "index", "mod")
_IMPORT = re.compile(
    r"^[ \t]*+(?:import|from|use|using|require|#include|\} from)\b.*|\brequire\(.*", re.MULTILINE
)


def related_groups(change: Change, sizes: Mapping[str, int], limit: int) -> list[list[str]]:
    """The paths of `sizes` in groups of at most `limit`; a file above it stands alone."""
    group_of = {path: [path] for path in sizes}
    size_of = dict(sizes)  # of a group, under its first path
    for one, other in _links(change, list(sizes)):
        small, large = sorted((group_of[one], group_of[other]), key=len)
        if small is not large and size_of[small[0]] + size_of[large[0]] <= limit:
            size_of[large[0]] += size_of[small[0]]
            large += small
            group_of |= dict.fromkeys(small, large)
    groups = {group[0]: group for group in group_of.values()}
    return [sorted(group) for group in groups.values()]


def _links(change: Change, paths: list[str]) -> Iterator[tuple[str, str]]:
    """The closest first: a file and its test or header, then a file and what it imports."""
    by_subject: dict[str, list[str]] = {}
    for path in paths:
        by_subject.setdefault(_subject(path), []).append(path)
    for namesakes in by_subject.values():
        yield from pairwise(namesakes)
    for path in paths:
        imports = " ".join(_IMPORT.findall(change.new_texts.get(path, "")))
        for word in dict.fromkeys(re.findall(r"[\w-]+", imports.lower())):
            if word in by_subject:
                yield path, by_subject[word][0]


def _subject(path: str) -> str:
    """`cart`, for cart.py, cart.h, test_cart.py, cart.test.ts, CartTest.java and cart/index.js."""
    file = PurePosixPath(path)
    stem = file.name.lstrip(".").partition(".")[0]
    return _TEST_AFFIX.sub("", file.parent.name if stem in _NAMED_BY_FOLDER else stem).lower()
