"""What the steps saw of CI, through `gh`, `glab`, a forge's API or an MCP server."""

import re
from typing import Literal

from msgspec import Struct

from sayso.gates.facts import Facts
from sayso.gates.facts.actions import Action
from sayso.gates.facts.calls import Call
from sayso.gates.facts.jobs import step_behind, with_its_polls

State = Literal["green", "red", "pending", "absent", "unknown"]

_WORDS: dict[State, str] = {
    "green": "pass passed success successful skipping skipped neutral ✓",
    "red": "fail failed failure failing error timed_out startup_failure x",
    "pending": "pending queued in_progress waiting running requested *",
}
_STATES = {word: state for state, words in _WORDS.items() for word in words.split()}
_ASKING = (
    r"^(?:gh (?:pr (?:checks|status)|run (?:list|view|watch))|glab (?:ci|pipeline) )"
    r"|statusCheckRollup|\.conclusion|check-runs|actions/runs|/commits/\S+/status|/pipelines"
)
_ASKING_TOOL = r"(?i)check_?runs|workflow_?runs?|pull_?request_?status|pipeline|ci_status"
_LOGS = r"--log|/logs|annotations| trace"
# A job in `gh pr checks`, a run at the head of `gh run view`, and a job in `glab ci status`.
_NAMED_ROWS = (
    r"(?m)^(?P<name>\S[^\t\n]{0,150}?)(?:\t| {2,})(?P<state>pass|fail|pending|skipping)\b.*",
    r"(?m)^(?P<state>[✓X*]) (?P<name>\S.{0,200} · \d{3,}).*",
    r"(?m)^(?P<state>[✓X*]) +(?P<name>\S.{0,150}?) {2,}.{0,20}https?://.*",
    r"(?m)^Run (?P<name>.{0,150}) (?:has already )?completed with '(?P<state>\w+)'",
    r"(?m)^\((?P<state>\w+)\) • .{0,20}?\t(?P<name>.+)",
    r"(?m)^(?P<name>Pipeline) [Ss]tate: (?P<state>\w+)",
)
_LISTED_RUN = (
    r"(?m)^(?:completed\s+)?(?P<state>success|failure|in_progress|queued|pending|cancelled|[✓X*] )"
    r"\s+(?P<title>[^\t\n]+?)(?:\t| {2,})(?P<name>[^\t\n]*?)(?:\t| {2,}|$).*"
)
_TEMPLATED = (
    r"(?m)(?P<field>\b(?:status|conclusion)[=:] ?|^completed[ /\t]|^(?=\w+$))(?P<state>\w+)"
)
_NO_CHECKS = r"no checks reported.*"
_OBJECT = r"\{[^{}]*\}"
_FIELD = r'"(\w+)": ?"([^"]*)"'
_VERDICT_FIELDS = ("conclusion", "bucket", "state", "status")
_MAX_OUTPUT = 100_000


class Job(Struct, frozen=True):
    state: State
    line: str
    name: str = ""


class Look(Struct, frozen=True):
    """A step that asked how CI stands."""

    step: int
    jobs: tuple[Job, ...]

    @property
    def worst(self) -> Job:
        for state in ("red", "pending", "absent", "unknown", "green"):
            if job := next((job for job in self.jobs if job.state == state), None):
                return job
        return Job("unknown", "")


def looks_at_ci(facts: Facts, since: int = 0) -> list[Look]:
    """Latest first. A look at a job's log says nothing of how CI stands, and has no jobs."""
    looks = []
    for action in facts.latest_first(since):
        if action.kind == "other" and re.search(_ASKING_TOOL, action.tool):
            looks.append(Look(action.index, _jobs(action.output, is_list="list" in action.tool)))
        elif calls := _asking_calls(facts, step_behind(facts, action)):
            looks.append(Look(action.index, _shown_by(calls[-1], with_its_polls(facts, action))))
    return looks


def _asking_calls(facts: Facts, action: Action) -> list[Call]:
    calls = (call for call in facts.calls(action) if call.name in ("gh", "glab", "curl"))
    return [call for call in calls if re.search(_ASKING, call.line)]


def _shown_by(call: Call, action: Action) -> tuple[Job, ...]:
    if re.search(_LOGS, call.line):
        return ()
    jobs = _jobs(action.output, is_list="list" in call.args)
    # A watch ends when the run does, though its last lines may have been cut off.
    is_watch = not {"watch", "--watch"}.isdisjoint(call.args) and "timeout" not in action.command
    has_ended = is_watch and action.status == "ok"
    return tuple(job for job in jobs if not (has_ended and job.state == "pending"))


def _jobs(output: str, *, is_list: bool) -> tuple[Job, ...]:
    """A watch prints each job again and again, so its last line counts."""
    output = output[-_MAX_OUTPUT:]
    rows = [row for pattern in _NAMED_ROWS for row in re.finditer(pattern, output)]
    rows.sort(key=re.Match.start)
    if named := {row["name"]: _job(row["state"], row[0], row["name"]) for row in rows}:
        jobs = tuple(named.values())
        return jobs[-1:] if rows[-1][0].startswith("Run ") else jobs
    return _newest_runs(output) or _of_json(output, is_list=is_list) or _of_template(output)


def _of_template(output: str) -> tuple[Job, ...]:
    """What `--jq` or a template made of one run. A conclusion follows the status."""
    if found := re.search(_NO_CHECKS, output):
        return (Job("absent", found[0]),)
    told = [each for each in re.finditer(_TEMPLATED, output) if each["state"] in _STATES]
    is_of_one = len({each["field"] for each in told}) == len(told)
    return tuple(_job(each["state"], each[0]) for each in told[-1:] if is_of_one)


def _newest_runs(output: str) -> tuple[Job, ...]:
    """`gh run list` goes back in time. The runs of one commit share its title."""
    rows = list(re.finditer(_LISTED_RUN, output))
    newest = (row for row in rows if row["title"] == rows[0]["title"])
    return tuple(_job(row["state"], row[0], row["name"]) for row in newest)


def _of_json(output: str, *, is_list: bool) -> tuple[Job, ...]:
    objects = (dict(re.findall(_FIELD, text)) for text in re.findall(_OBJECT, output))
    runs = [fields for fields in objects if _verdict(fields)]
    if is_list and runs:
        newest = runs[0].get("headSha")
        runs = [run for run in runs if run.get("headSha") == newest] if newest else runs[:1]
    named = ((run.get("name", ""), _verdict(run)) for run in runs)
    return tuple(_job(verdict, f"{name} {verdict}", name) for name, verdict in named)


def _verdict(fields: dict[str, str]) -> str:
    words = (fields.get(name, "").lower() for name in _VERDICT_FIELDS)
    return next((word for word in words if word in _STATES), "")


def _job(word: str, line: str, name: str = "") -> Job:
    return Job(_STATES.get(word.strip().lower(), "unknown"), " ".join(line.split()), name)
