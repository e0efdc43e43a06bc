"""The tools. Their docstrings and annotations are what an agent reads about them."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from mcp.server.mcpserver import Context
from msgspec.structs import replace
from pydantic import AfterValidator, BaseModel, Field

from sayso.errors import InputError
from sayso.gates.pipeline import check_run
from sayso.mcp import results
from sayso.mcp.jobs import run_job
from sayso.mcp.workspace import Workspace
from sayso.runs import Run, Step, formats
from sayso.runs.latest import latest_transcript
from sayso.runs.source import Source
from sayso.store.ledger import Ledger
from sayso.store.memory import open_memory
from sayso.verify.authors import family_named
from sayso.verify.disputes import seek_verdict
from sayso.verify.model import Options
from sayso.verify.status import status_of
from sayso.verify.subjects import recorded_subject
from sayso.verify.verification import verify


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise ValueError("no path or commit holds a NUL character")
    return text


Progress = Callable[[str], None]

Argument = Annotated[str, AfterValidator(_without_nul)]
Folder = Annotated[
    Argument, Field(description="Another worktree of this repository, if you used one.")
]
BaseRef = Annotated[
    Argument, Field(description="Take all work since this commit, not since the default branch.")
]
Author = Annotated[str, Field(description="Your own model family: claude, gpt, gemini or another.")]


class ToolCall(BaseModel):
    tool: str
    input: str | dict[str, Any] = ""
    output: str = ""
    exit_code: int | None = None


class Tools:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    async def verify(
        self,
        context: Context[Any, Any],
        goal: Annotated[str, Field(description="What the user asked for.")] = "",
        base: BaseRef = "",
        folder: Folder = "",
        author: Author = "",
    ) -> results.Verified:
        """Have the current git change reviewed by built-in checks and independent models.

        It covers commits, uncommitted edits and untracked files, edits nothing, spends the user's
        model quota, and can take many minutes.
        """

        def job(progress: Progress, cancel: threading.Event) -> results.Verified:
            project = self._workspace.project(folder, base)
            options = Options(goal=goal, author=self._author(author, context), fix=False)
            report = verify(project, options, progress=progress, cancel=cancel)
            return results.verified(report, report.notes)

        return await run_job(context, job)

    async def status(
        self, context: Context[Any, Any], base: BaseRef = "", folder: Folder = ""
    ) -> results.Verified:
        """Say whether the current change has a verification, and list its open findings."""

        def job(progress: Progress, cancel: threading.Event) -> results.Verified:
            project = self._workspace.project(folder, base)
            with Ledger.open(project.change.git.common_dir, create=False) as ledger:
                status = status_of(project.change, ledger)
            return results.verified(status, list(dict.fromkeys([*status.notes, *project.notes])))

        return await run_job(context, job)

    async def verdict(
        self,
        context: Context[Any, Any],
        key: Annotated[str, Field(description="The finding's key or short id.")],
        thread: Annotated[str, Field(description="The judge's thread, if one was named.")] = "",
        rebuttal: Annotated[
            str,
            Field(description="Only after a verdict, and once: tests, specs or code against it."),
        ] = "",
        folder: Folder = "",
        author: Author = "",
    ) -> results.Judged:
        """Have a blind judge rule on a P2 finding. Only DISMISS_VERIFIED excuses it."""

        def job(progress: Progress, cancel: threading.Event) -> results.Judged:
            git = self._workspace.worktree(folder)
            with Ledger.open(git.common_dir) as ledger:
                subject = recorded_subject(git, ledger, key)
                project = replace(subject.project, settings=self._workspace.settings())
                progress(f"judging {subject.tracked.finding.key}")
                verdict = seek_verdict(
                    replace(subject, project=project),
                    ledger,
                    author=self._author(author, context),
                    thread=thread or None,
                    rebuttal=rebuttal or None,
                    cancel=cancel,
                )
            return results.judged(verdict)

        return await run_job(context, job)

    async def check(
        self,
        context: Context[Any, Any],
        message: Annotated[str, Field(min_length=1, description="The final message, as drafted.")],
        steps: Annotated[
            list[ToolCall] | None,
            Field(description="By default, those in this folder's latest agent transcript."),
        ] = None,
        goal: Annotated[str, Field(description="What the user asked for, with `steps`.")] = "",
    ) -> results.Checked:
        """Hold the claims in a message against what the tools really showed. Calls no model."""

        def job(progress: Progress, cancel: threading.Event) -> results.Checked:
            if steps is None:
                source = _own_transcript(self._workspace.folder)
                run = _with_final_message(source, message)
            else:
                given = tuple(Step(s.tool, s.input, s.output, s.exit_code) for s in steps)
                source, run = "the steps given", Run(goal=goal, steps=given, output=message)
            return results.checked(check_run(run, self._workspace.settings()), source)

        return await run_job(context, job)

    async def memory_search(
        self,
        context: Context[Any, Any],
        query: Annotated[str, Field(min_length=1, description="A word, phrase or file name.")],
    ) -> results.Recalled:
        """Search the long-term memory: findings that models agreed on, and the user's learnings."""

        def job(progress: Progress, cancel: threading.Event) -> results.Recalled:
            with open_memory(self._workspace.settings().memory) as memory:
                return results.recalled(memory.search(query))

        return await run_job(context, job)

    def _author(self, claimed: str, context: Context[Any, Any]) -> str | None:
        client = context.session.client_params
        by_client = family_named(client.client_info.name) if client else None
        return self._workspace.author or claimed or by_client


def _own_transcript(folder: Path) -> str:
    try:
        return latest_transcript(folder)
    except InputError as error:
        raise InputError(f"found no agent's transcript for {folder}; pass `steps`") from error


def _with_final_message(transcript: str, message: str) -> Run:
    """The turn that is still going on, as if it ended now."""
    source = Source.open(transcript)
    if found := formats.detect(source):
        conversation = found.read(source)
        conversation.reply(message)
        if run := conversation.run():
            return run
    raise InputError(f"{transcript} is no transcript that sayso knows, or the message is blank")
