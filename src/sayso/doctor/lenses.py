"""Which lenses work, and who pays for them."""

import contextlib
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from msgspec.structs import replace

from sayso import lenses
from sayso.change.agent_files import agent_files
from sayso.change.copies import workspace
from sayso.change.sanitize_copy import hazards, sanitized
from sayso.config.agent_files import NO_AGENT_FILES, AgentFiles
from sayso.config.lens import DEFAULT_LENSES, Lens
from sayso.doctor.model import Diagnosis, Examination, Section, State
from sayso.lenses.files import packaged
from sayso.lenses.model import UNKNOWN_PAYER, Task
from sayso.review.lineup import why_unusable
from sayso.review.prompt import reply_schema
from sayso.review.replies import parse_reply
from sayso.scan.secrets import mask
from sayso.text import counted
from sayso.verify.project import Project

_TRIAL_SECONDS = 120
_VERBS = {"review": "review", "fix": "fix", "verdict": "judge"}
_NO_LENS = (
    "With no lens, `sayso verify` runs its built-in checks alone. Install one of the programs, "
    "or name a model of your own in sayso.toml:\n"
    "  [verify]\n"
    '  lenses = [{ model = "qwen", name = "qwen3-coder", base_url = "http://localhost:11434/v1" }]'
)
_NOT_TRIED = "No model was called. `sayso doctor --live` tries each lens with one small call."


def lens_section(examination: Examination) -> Section:
    roles = _roles(examination)
    cancel = threading.Event()
    with ThreadPoolExecutor() as pool:
        try:
            checks = tuple(
                pool.map(lambda lens: _check(lens, roles[lens], examination, cancel), roles)
            )
        finally:
            cancel.set()  # on Ctrl-C, the pool would wait for every call
    if all(check.state == "absent" for check in checks):
        return Section("lenses", checks, (_NO_LENS,))
    return Section("lenses", checks, () if examination.live else (_NOT_TRIED,))


def _roles(examination: Examination) -> dict[Lens, list[Task]]:
    """What each lens is there for. Those that differ only in focus work or fail together."""
    verify, verdict = examination.settings.verify, examination.settings.verdict
    reviewers = DEFAULT_LENSES if verify.lenses is None else verify.lenses
    named: list[tuple[Lens | None, Task]] = [(lens, "review") for lens in reviewers]
    named += [(verify.fixer, "fix"), (verdict.judge, "verdict")]
    roles: dict[Lens, list[Task]] = {}
    for lens, role in named:
        if lens:
            roles.setdefault(replace(lens, focus=""), []).append(role)
    return roles


def _check(lens: Lens, roles: list[Task], exam: Examination, cancel: threading.Event) -> Diagnosis:
    name = lens.model if lens.model == lens.via else f"{lens.model} via {lens.via}"
    if reason := lenses.missing(lens):
        optional = exam.settings.verify.lenses is None and roles == ["review"]
        return Diagnosis(name, "absent" if optional else "broken", reason, lenses.setup(lens))
    project = exam.project
    if project and (reason := why_unusable(lens, project.change, accepted=project.accepted)):
        return Diagnosis(name, "broken", reason)
    files = agent_files(project.change) if project else NO_AGENT_FILES
    account = lenses.account(lens, files)
    if account.payer == UNKNOWN_PAYER:
        return Diagnosis(name, "broken", "no review would be sent to it", account.warning)
    # Files can only suggest that nobody is logged in, so a live call has the last word.
    if exam.live:
        try:
            detail = _trial(lens, roles, exam, files, cancel)
        except lenses.LensError as error:
            advice = account.warning or lenses.setup(lens)
            return Diagnosis(name, "broken", str(error), advice, account.payer)
        if not account.ready:
            return Diagnosis(name, "ok", detail, payer="a login that sayso cannot see")
    elif not account.ready:
        return Diagnosis(name, "broken", "it has no login or key to use", account.warning)
    else:
        detail = f"set up to {' and '.join(_VERBS[role] for role in dict.fromkeys(roles))}"
    state: State = "warning" if account.warning else "ok"
    return Diagnosis(name, state, detail, account.warning, account.payer)


def _trial(
    lens: Lens, roles: list[Task], exam: Examination, files: AgentFiles, cancel: threading.Event
) -> str:
    """Make one small call and say how it went, or raise `LensError`."""
    # A person's own command need know only the tasks that it is given.
    task = roles[0] if lens.cmd else "review"
    started = time.monotonic()
    with _folders(lens, exam.project) as home:
        request = lenses.Request(
            task=task,
            prompt=packaged("trial.md"),
            copy=home / "copy",
            scratch=home / "scratch",
            timeout=min(exam.settings.verify.timeout, _TRIAL_SECONDS),
            schema=reply_schema(),
            cancel=cancel,
            project=files,
        )
        reply = lenses.ask(lens, request)
    if task == "review" and (error := parse_reply(mask(reply.text)).error):
        raise lenses.LensError(error)
    return f"answered in {time.monotonic() - started:.1f} s, {counted(reply.usage.tokens, 'token')}"


@contextlib.contextmanager
def _folders(lens: Lens, project: Project | None) -> Iterator[Path]:
    """Empty folders, or a copy for a command, which may be a script of the repository."""
    if project and lens.cmd:
        git, tree = project.change.git, project.change.tree
        with (
            workspace(git, tree) as space,
            sanitized(space.copy, hazards(git, tree), keep=lens.cmd),
        ):
            yield space.home
        return
    with tempfile.TemporaryDirectory(prefix="sayso-") as folder:
        for name in ("copy", "scratch"):
            Path(folder, name).mkdir()
        yield Path(folder).resolve()
