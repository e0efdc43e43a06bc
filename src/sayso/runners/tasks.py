"""A task runner's word that a task failed, for tools that no reader knows."""

from sayso.runners.build import verdict
from sayso.runners.commands import kinds_of_task
from sayso.runners.lines import find
from sayso.runners.model import Reading

_FAILED = (
    ("make", ": *** [", r"g?make(?:\[\d+\])?: \*\*\* \[(?:\S+ )?(?P<task>\S+)\] Error \d+$"),
    ("mise", " task failed", r"\[(?P<task>[^\]]+)\] ERROR task failed"),
    ("bun", "error: script ", r'error: script "(?P<task>[^"]+)" exited with code'),
    ("just", "error: Recipe ", r"error: Recipe `(?P<task>[^`]+)` failed"),
    ("npm", "Lifecycle script", r"npm (?:error|ERR!) Lifecycle script `(?P<task>[^`]+)` failed"),
    ("turbo", "Failed:  ", r"Failed: +\S+#(?P<task>[\w:-]+)"),
)


def failed_tasks(text: str, readings: list[Reading]) -> list[Reading]:
    """Nothing where `readings` already explain the failure, or count the tests themselves."""
    if not all(reading.ok for reading in readings):
        return []
    counted = {reading.kind for reading in readings} & {"test"}
    return [
        verdict(runner, kind, line, ok=False, partial=True)
        for runner, marker, pattern in _FAILED
        for line in find(text, marker, pattern)
        for kind in kinds_of_task(line["task"]) - counted
    ]
