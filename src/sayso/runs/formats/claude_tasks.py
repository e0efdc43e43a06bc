"""Claude Code's background work. Its result belongs to the call that started it."""

import re

from sayso.runs.calls import Call
from sayso.runs.conversation import Conversation
from sayso.runs.decoding import leading_number, string, table, tagged
from sayso.runs.formats.claude_records import Detail
from sayso.runs.model import StepStatus

_ENDS: dict[str, StepStatus] = {"completed": "ok", "failed": "failed", "killed": "failed"}

_COMMAND_LAUNCH = r"Command running in background with ID: (\w+)"
_MCP_LAUNCH = r".{0,300}?It was moved to the background as task (\w+)"
_NOTICE_CHARACTERS = 400
_OUTPUT_FILE = r"(?<!\w)(\w+)\.output\b"
_LINE_NUMBER = "(?m)^ {0,9}[0-9]{1,9}[\t→]"
_VIEWERS = frozenset({"cat", "head", "tail", "grep", "rg", "sleep"})


def launched_task(call: Call, text: str, detail: Detail) -> str:
    """The id under which `call` goes on in the background, if its result says so."""
    if detail.background_task_id or detail.is_async:
        return string(detail.background_task_id or detail.agent_id)
    may_launch = call.tool == "Bash" or call.tool.startswith("mcp__")
    if not may_launch or " background " not in text[:_NOTICE_CHARACTERS]:
        return ""
    found = re.match(_COMMAND_LAUNCH if call.tool == "Bash" else _MCP_LAUNCH, text)
    return found[1] if found else ""


class BackgroundTasks:
    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self._tasks: dict[str, Call] = {}
        self._notices: dict[str, str] = {}
        """By call, the host's word that it has started or ended, which is none of its output."""

    def start(self, name: str, call: Call, text: str) -> None:
        call.end(text, status="running")
        self._tasks[name], self._notices[call.id] = call, text

    def poll(self, poll: Call, text: str) -> bool:
        """If `poll` only fetched a task's output, give that to the task and drop `poll`."""
        task = self._polled(poll) if self._tasks else None
        if task is None:
            return False
        earlier = self._output_so_far(task)
        if poll.tool in ("Read", "Bash"):
            shown = re.sub(_LINE_NUMBER, "", text) if poll.tool == "Read" else text
            task.end(_with_new_lines(earlier, shown) or task.output, task.exit_code, task.status)
        else:
            streams = [tagged(text, tag).strip() for tag in ("output", "stdout", "stderr")]
            parts = [earlier, *streams] if poll.tool == "BashOutput" else streams
            status = _ENDS.get(tagged(text, "status"), "running")
            code = leading_number(tagged(text, "exit_code"))
            task.end("\n".join(filter(None, parts)), code, status)
        self._conversation.drop(poll)
        return True

    def notify(self, text: str) -> None:
        task = self._tasks.get(tagged(text, "task-id"))
        task = task or self._conversation.answered_call(tagged(text, "tool-use-id"), "Task")
        if status := _ENDS.get(tagged(text, "status")):
            summary = tagged(text, "summary")
            output = tagged(text, "result") or self._output_so_far(task)
            self._notices[task.id] = summary
            task.end(output or summary, leading_number(summary.rpartition("exit code")[2]), status)
            task.subagent_calls = leading_number(tagged(tagged(text, "usage"), "tool_uses"))

    def _output_so_far(self, task: Call) -> str:
        return "" if task.output == self._notices.get(task.id) else task.output

    def _polled(self, poll: Call) -> Call | None:
        given = table(poll.input)
        if poll.tool in ("TaskOutput", "BashOutput"):
            return self._tasks.get(string(given.get("task_id") or given.get("bash_id")))
        if poll.tool == "Read":
            return self._command_logged_in(string(given.get("file_path")))
        command = string(given.get("command")) if poll.tool == "Bash" else ""
        task = self._command_logged_in(command)
        return task if task and _only_views(command) else None

    def _command_logged_in(self, text: str) -> Call | None:
        names = set(re.findall(_OUTPUT_FILE, text)) if ".output" in text else set()
        task = self._tasks.get(names.pop()) if len(names) == 1 else None
        return task if task and task.tool == "Bash" else None


def _only_views(command: str) -> bool:
    from sayso.scan.shell import commands

    return all(call.name in _VIEWERS for call in commands(command))


def _with_new_lines(earlier: str, shown: str) -> str:
    """Views of one growing file overlap, and a summary that is there twice would count twice."""
    if earlier in shown:
        return shown
    known = set(earlier.split("\n"))
    return "\n".join([earlier, *(line for line in shown.split("\n") if line not in known)])
