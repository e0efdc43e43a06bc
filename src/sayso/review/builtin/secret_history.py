"""A credential is gone from the files, and a push would publish it all the same.

It is still in a commit since the base that no remote has. Only what `secret` would block counts.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from sayso.change import Change, Git
from sayso.change.base import since
from sayso.change.git import MAX_FILE_BYTES, is_binary, path_name
from sayso.change.model import Hunk, Line
from sayso.change.reading import exclusion, within
from sayso.change.remotes import FETCHED
from sayso.findings import Finding, Severity
from sayso.flaws.edits import EditedText
from sayso.flaws.work import Work
from sayso.review.builtin.secrets import SECRET
from sayso.scan.secrets import find_secrets
from sayso.text import decode, split_lines

RULE = "secret-in-history"
SECRET_RULES = ("secret", RULE)

SECRET_IN_HISTORY = replace(
    SECRET,
    name=RULE,
    manual=__doc__,
    advice="Take it out of the commits: squash them, or edit that one with `git rebase -i`. If it "
    "was ever shared, revoke it.",
    unless=(),
    nit_if=(),
)
"""Its entry in the manual. It reads commits rather than edits, so `check` runs it."""

_BLOBS_AT_ONCE = 32


def check(change: Change) -> Iterator[Finding]:
    """In the commits since the base that no remote has."""
    git = change.git
    head = None if git.bare else git.commit(change.scope.head or "HEAD")
    if head is None or head == change.base.commit:
        return
    commits = [head, *since(git, change.base.commit), "--not", "--remotes", f"--glob={FETCHED}/*"]
    reported: set[str] = set()
    for blob, edit in _earlier_versions(change, commits):
        for flaw in SECRET.flaws(Work([edit])):
            if flaw.severity is Severity.NIT or flaw.value in reported:
                continue
            reported.add(flaw.value)
            # What the snapshot or the base holds is the concern of the check for added secrets.
            if not any(flaw.value in text for text in _present_texts(change)):
                yield _in_history(SECRET.finding(flaw), _first_commit(git, blob, commits))


def _earlier_versions(change: Change, commits: list[str]) -> Iterator[tuple[str, EditedText]]:
    """Those whose lines, other than lines that were read already, may hold a secret."""
    git = change.git
    seen: defaultdict[str, set[str]] = defaultdict(set)
    blobs = iter(_blobs(change, commits).items())
    while batch := dict(islice(blobs, _BLOBS_AT_ONCE)):
        for blob, data in git.contents(batch).items():
            path = batch[blob]
            if is_binary(data):
                continue
            text = decode(data).replace("\r\n", "\n")
            if path not in seen:
                seen[path].update(split_lines(change.new_texts.get(path, "")))
            lines = enumerate(split_lines(text), 1)
            fresh = tuple(Line("+", n, line) for n, line in lines if line not in seen[path])
            seen[path].update(line.text for line in fresh)
            if find_secrets("\n".join(line.text for line in fresh)):
                yield (
                    blob,
                    EditedText(path, change.old_text(path) or "", text, [Hunk(0, 1, "", fresh)]),
                )


def _blobs(change: Change, commits: list[str]) -> dict[str, str]:
    """The path of each version of a file that only `commits` hold."""
    listing = change.git.run("rev-list", "--objects", *commits, "--").split(b"\n")
    named = (line.partition(b" ") for line in listing)
    final = {file.new_blob for file in change.files}
    is_excluded = exclusion(change.scope.unchecked)
    paths = {
        name: path
        for name, path in ((raw.decode(), path_name(place)) for raw, _, place in named if place)
        if name not in final and within(path, change.scope.paths) and not is_excluded(path)
    }
    sizes = change.git.sizes(paths)
    return {blob: paths[blob] for blob, size in sizes.items() if size <= MAX_FILE_BYTES}


def _present_texts(change: Change) -> Iterator[str]:
    yield from change.old_texts.values()
    for file in change.files:
        if file.hunks:  # an excluded file has none, and is not checked
            yield change.new_texts.get(file.path, "")


def _first_commit(git: Git, blob: str, commits: list[str]) -> str:
    options = ("--no-show-signature", "--format=%h", "--no-patch", "-m", f"--find-object={blob}")
    return "".join(git.line("log", *options, *commits, "--").split()[-1:])


def _in_history(finding: Finding, commit: str) -> Finding:
    return replace(
        finding,
        rule=RULE,
        line=None,
        title=finding.title.replace("Secret added", "Secret left in history"),
        detail=f"It is gone from the files, but line {finding.line} of this one holds it in the "
        f"commit {commit}, and a push would publish that commit.",
        suggestion=SECRET_IN_HISTORY.advice,
    )
