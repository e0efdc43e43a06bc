"""One verification inside a GitHub Actions job. `action.yml` calls it as `sayso action`.

The base of a pull request is the trial merge's first parent, or for the head commit its merge base
with the target. That of a push is the commit before, or the default branch if the branch is new or
was force-pushed. A force-push to the default branch needs the input `base`.
"""

import secrets
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

import msgspec

from sayso.change import Git, Scope
from sayso.errors import GitError, InputError, SaysoError
from sayso.report.github import annotation, annotations, job_summary
from sayso.report.html import report_html
from sayso.report.sarif import report_sarif
from sayso.report.style import escaped
from sayso.report.terminal import report_text
from sayso.runs.decoding import Json, decode_json, string, table
from sayso.text import MEBIBYTE, decode, one_line, read_bytes
from sayso.verify.model import Options, Report
from sayso.verify.project import open_project
from sayso.verify.verification import verify

Log = Callable[[str], None]

_MAX_EVENT_BYTES = 32 * MEBIBYTE
_VARIABLES = ("GITHUB_EVENT_PATH", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY", "RUNNER_TEMP")
_DEEPEN = "give actions/checkout `fetch-depth: 0`"


class Inputs(msgspec.Struct, frozen=True, kw_only=True):
    options: Options
    base: str = ""
    accept_waivers: bool = False
    comment_token: str = ""


def run_job(env: Mapping[str, str], inputs: Inputs, log: Log) -> int:
    if missing := [name for name in _VARIABLES if not env.get(name)]:
        raise InputError(f"{missing[0]} is not set; outside GitHub Actions, run `sayso verify`")
    # Until the runner sees this token again, it takes nothing in the log for a command.
    token = secrets.token_hex(16)
    log(f"::stop-commands::{token}")
    event: Json = {}
    try:
        text = decode(read_bytes(env["GITHUB_EVENT_PATH"], limit=_MAX_EVENT_BYTES))
        event = table(decode_json(text))
        report = _verify(env, event, inputs, log)
    except SaysoError as error:
        log(f"::{token}::\n{annotation('error', str(error), title='sayso could not verify')}")
        summary = f"## sayso: could not verify\n\n{escaped(str(error), 4_000)}\n"
        _hand_over(env, summary, {"outcome": "error", "complete": "false"})
        _comment(env, event, inputs, log, summary)  # or an earlier pass would stand
        return error.exit_code
    log("\n".join([report_text(report), f"::{token}::", *annotations(report)]))
    outputs = {"outcome": report.outcome, "complete": "false" if report.incomplete else "true"}
    summary = job_summary(report)
    _hand_over(env, summary, outputs | _write_files(report, env["RUNNER_TEMP"]))
    _comment(env, event, inputs, log, summary, report)
    return report.exit_code


def _verify(env: Mapping[str, str], event: Json, inputs: Inputs, log: Log) -> Report:
    if inputs.options.proves and env.get("GITHUB_EVENT_NAME") == "pull_request_target":
        raise InputError(
            "`prove` runs the change's code, and pull_request_target would hand that code this "
            "repository's secrets; use the pull_request event"
        )
    git, base = Git.discover(), inputs.base
    pull = table(event.get("pull_request"))
    fork_point = _pull_request_base(git, pull) if pull else base or _pushed_base(git, event)
    scope = Scope(
        base=_reachable(git, base or fork_point),
        head="HEAD",  # not the folder: what earlier steps built there is no part of the change
        branch=string(table(pull.get("head")).get("ref")) or env.get("GITHUB_REF_NAME"),
        accept_waivers=inputs.accept_waivers,
    )
    project = open_project(".", scope, base_settings=True)
    return verify(project, inputs.options, progress=lambda message: log(one_line(message, 400)))


def _comment(
    env: Mapping[str, str],
    event: Json,
    inputs: Inputs,
    log: Log,
    summary: str,
    report: Report | None = None,
) -> None:
    """Comments that cannot be made are a warning, and never change the outcome."""
    if inputs.comment_token and (pull := table(event.get("pull_request"))):
        from sayso.hosts.github.comments import publish

        if trouble := publish(env, pull, inputs.comment_token, summary, report):
            log(annotation("warning", trouble, title="sayso could not comment"))


def _pull_request_base(git: Git, pull: Json) -> str:
    head, target = string(table(pull.get("head")).get("sha")), table(pull.get("base"))
    if not git.commit(head) or git.query("merge-base", "--is-ancestor", head, "HEAD") is None:
        raise GitError(
            f"the checkout does not hold the pull request's commit {head[:8]}; "
            f"check out the pull request, and {_DEEPEN}"
        )
    # In GitHub's trial merge, the first parent can be newer than the base that the event names.
    if git.commit("HEAD^2") == head:
        return git.line("rev-parse", "HEAD^1")
    branch = f"origin/{string(target.get('ref'))}"
    return branch if git.commit(branch) else string(target.get("sha"))


def _pushed_base(git: Git, event: Json) -> str:
    before = string(table(event.get("merge_group")).get("base_sha") or event.get("before"))
    default = string(table(event.get("repository")).get("default_branch"))
    is_new_branch = bool(before) and not before.strip("0")
    # No branch leads to what a force-push replaced, so not even a full clone holds it.
    is_replaced = bool(event.get("forced")) and git.commit(before) is None
    if is_replaced and event.get("ref") == f"refs/heads/{default}":
        raise GitError(
            f"a force-push replaced {before[:8]} on the default branch, so no commit shows where "
            "the change began; name one with the input `base`"
        )
    return f"origin/{default}" if is_new_branch or is_replaced else before


def _reachable(git: Git, base: str) -> str:
    """Without shared history, the diff would blame the change for what the base did since."""
    if not base:
        raise InputError("this event names no commit to compare with; set the input `base`")
    commit = git.commit(base)
    if not commit or not git.query("merge-base", commit, "HEAD"):
        raise GitError(
            f"the checkout has no history that leads to the base {base}; "
            f"{_DEEPEN}, or name another with the input `base`"
        )
    return base


def _write_files(report: Report, parent: str) -> dict[str, str]:
    """Outside the checkout, where the change cannot have put a link in their place."""
    folder = Path(tempfile.mkdtemp(prefix="sayso-report-", dir=parent))
    contents = {
        "sarif": msgspec.json.encode(report_sarif(report)),
        "html": report_html(report).encode(),
        "json": msgspec.json.encode(report),
    }
    for kind, content in contents.items():
        (folder / f"sayso.{kind}").write_bytes(content)
    return {kind: str(folder / f"sayso.{kind}") for kind in contents}


def _hand_over(env: Mapping[str, str], summary: str, outputs: Mapping[str, str]) -> None:
    listed = "".join(f"{name}={value}\n" for name, value in outputs.items())
    for variable, text in (("GITHUB_STEP_SUMMARY", summary), ("GITHUB_OUTPUT", listed)):
        with open(env[variable], "a", encoding="utf-8") as file:
            file.write(text)
