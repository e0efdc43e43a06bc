"""What the change's own commits say of it."""

from msgspec import Struct

from sayso.change import Change
from sayso.change.base import since

_MAX_COMMITS = 250


class Commit(Struct, frozen=True):
    subject: str
    body: str
    """Without the trailers."""
    credits: tuple[str, ...]
    """Its author, as `Author: NAME <ADDRESS>`, and its trailers."""


def commits_of(change: Change) -> list[Commit]:
    """The latest ones, oldest first and without merges, that touch the change's paths."""
    git = change.git
    head = git.commit(change.scope.head or "HEAD")
    if head in (None, change.base.commit):
        return []
    fields = "--format=%s%x00%b%x00%(trailers:only)%x00Author: %an <%ae>%x00"
    options = ("--no-merges", "--reverse", "--encoding=UTF-8", f"--max-count={_MAX_COMMITS}")
    span = (str(head), *since(git, change.base.commit), "--", *change.scope.paths)
    words = git.line("rev-list", *options, fields, *span).split("\0")
    commits = []
    for start in range(0, len(words) - 4, 4):
        heading, body, trailers, author = words[start : start + 4]
        subject = heading.lstrip().partition("\n")[2]  # rev-list opens with `commit ID`
        credits = (author, *trailers.splitlines())
        prose = "\n".join(line for line in body.splitlines() if line not in credits)
        commits.append(Commit(subject, prose.strip(), credits))
    return commits
