"""What the commands that audit share: the period to audit, and the progress bar."""

import contextlib
import re
import sys
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from sayso.audit.auditing import Progress

_UNITS = {"h": "hours", "d": "days", "w": "weeks"}


def read_since(text: str) -> datetime:
    """The time that an age or a date names."""
    age = re.fullmatch(r"([0-9]+) ?([hdw])(?:ours?|ays?|eeks?)?", text.strip().lower())
    try:
        if age:
            return datetime.now().astimezone() - timedelta(**{_UNITS[age[2]]: int(age[1])})
        return datetime.fromisoformat(text.strip()).astimezone()
    except (ValueError, OverflowError) as error:
        raise click.BadParameter(
            f"{text!r} is neither an age, as 12h, 7d or 4w, nor a date, as 2026-01-31"
        ) from error


@contextlib.contextmanager
def progress_bar() -> Iterator["Progress"]:
    """On standard error, if that is a terminal. It is gone when the work is done."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich import progress
    from rich.console import Console

    columns = (progress.BarColumn(), progress.DownloadColumn(), progress.TimeRemainingColumn())
    # With no thread to refresh it, the workers can safely be forked.
    with progress.Progress(
        "Auditing", *columns, console=Console(stderr=True), transient=True, auto_refresh=False
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)
