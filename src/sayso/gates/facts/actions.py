"""One step in words that no host owns: a command, an edit, a read, or something else."""

import re
from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from sayso.gates.facts import code_mode
from sayso.runs.model import Step, StepStatus

ActionKind = Literal["shell", "poll", "edit", "read", "delegate", "note", "other"]
"""A note is the agent's bookkeeping, such as a to-do list or a plan, or a question to the user."""

_KINDS: dict[ActionKind, str] = {
    "shell": "bash shell sh powershell exec execcommand shellcommand runshellcommand localshell "
    "runcommand executecommand executebash terminal runterminalcmd runinterminal containerexec",
    "poll": "writestdin bashoutput taskoutput readbash",
    "edit": "edit multiedit write notebookedit applypatch replace writefile editfile create "
    "createfile strreplace strreplaceeditor strreplacebasededittool writetofile deletefile "
    "searchreplace replaceinfile replacestringinfile",
    "read": "read readfile readmanyfiles view grep glob ls listdirectory searchfilecontent "
    "grepsearch notebookread",
    "delegate": "task agent invokeagent spawnagent waitagent wait sendmessage delegatetoagent "
    "followuptask workflow runsubagent",
    "note": "todowrite todoread writetodos managetodolist "
    "taskcreate taskupdate tasklist taskget updateplan "
    "toolsearch enterplanmode exitplanmode askuserquestion reportintent listagents question",
}
_KIND_BY_NAME = {name: kind for kind, names in _KINDS.items() for name in names.split()}
_PATH_KEYS = (
    *("file_path", "path", "notebook_path", "absolute_path", "filePath", "filename"),
    "target_file",
)
_OLD_KEYS = ("old_string", "old_str", "oldText", "oldString")
_NEW_KEYS = ("new_string", "new_str", "newText", "newString", "content", "file_text", "new_source")
_FOLDER_KEYS = ("workdir", "cwd", "directory", "dir_path")
_JOB_KEYS = ("session_id", "task_id", "bash_id", "shell_id", "shellId", "cell_id")
_SHELL_LANGUAGES = ("shell", "bash", "sh", "zsh")
_DENIALS = (
    "doesn't want to proceed",
    "tool use was rejected",
    "has been denied",
    "permission to use bash",
    "operation blocked by hook",
    "was blocked. for security",
    "requires approval",
    "requested permissions",
    "rejected by user",
    "aborted by user",
    "cancelled by user",
    "[request interrupted",
    "pretooluse:bash hook error",
)
_STILL_RUNNING = (
    "running in background",
    "process running with session",
    "async agent launched",
    "script running with cell",
)
_TROUBLE = (
    "fail",
    "FAIL",
    "Fail",
    "rror",
    "ERROR",
    "issue",
    "problem",
    "offense",
    "not ok",
    ".go:",
)
_NO_TOOL_USES = r"(?s)(?:<usage>.*tool_uses(?:: |>)|totalToolUseCount\W{1,3})0\b"
_TOOL_ERRORS = (
    "<tool_use_error>",
    "error:",
    "error writing",
    "error editing",
    "apply_patch verification failed",
    "failed to edit",
)


class TextChange(Struct, frozen=True, gc=False):
    """Text that an edit took out of a file and put into it, as far as the call shows."""

    path: str
    old: str = ""
    new: str = ""
    whole: bool = False
    """`new` is all of the file."""

    @property
    def is_removal(self) -> bool:
        return self.whole and not self.new


class Action(Struct, frozen=True, gc=False):
    index: int
    tool: str
    kind: ActionKind
    status: StepStatus
    output: str
    command: str = ""
    changes: tuple[TextChange, ...] = ()
    """What an editing tool was asked to change; it happened if `status` is "ok"."""
    folder: str = ""
    """Where the command was told to run."""
    only_talked: bool = False
    """It is a subagent's report that is no evidence: it called no tool, or its calls are steps."""
    has_exit_code: bool = True
    """The host told how it ended. Otherwise "ok" only means that no failure shows."""
    job: str = ""
    """For a poll, the background job that it asks about."""
    output_missing: bool = False
    """The agent saw more than `output`."""

    @property
    def may_have_failed(self) -> bool:
        """A quick look, to spare the reading of outputs that show no trouble."""
        return self.status == "failed" or any(word in self.output for word in _TROUBLE)


def last_line(output: str) -> str:
    return output.rstrip().rpartition("\n")[2]


def read_action(index: int, step: Step) -> Action:
    if code_mode.is_program(step.input):
        return _of_program(index, step)
    fields = step.input if isinstance(step.input, dict) else {}
    if "cell_id" in fields:
        step = replace(step, output=code_mode.unwrapped(step.output)[0])
    kind = _kind(step.tool, fields)
    command = _command(step.input) if kind == "shell" else ""
    changes = _changes(step.input) if kind == "edit" else ()
    if "*** Begin Patch" in command:
        changes = _patch_changes(command)
    return Action(
        index,
        step.tool,
        kind,
        _status(step),
        step.output,
        command,
        changes,
        folder=_first_text(fields, _FOLDER_KEYS),
        only_talked=step.subagent_steps_shown or called_no_tool(step, kind),
        has_exit_code=not step.output_missing and (step.status, step.exit_code) != (None, None),
        job=next((str(fields[key]) for key in _JOB_KEYS if key in fields), ""),
        output_missing=step.output_missing,
    )


def called_no_tool(step: Step, kind: ActionKind) -> bool:
    """Claude Code also gives the count in a note at the end of the report."""
    if step.subagent_calls is not None:
        return step.subagent_calls == 0
    return kind == "delegate" and bool(re.search(_NO_TOOL_USES, step.output[-300:]))


def _of_program(index: int, step: Step) -> Action:
    command = "\n".join(code_mode.field_values(step.input, "(?:cmd|command)"))
    changes = tuple(c for patch in code_mode.patches(step.input) for c in _patch_changes(patch))
    job = code_mode.polled_session(step.input)
    kind: ActionKind = "shell" if command else "edit" if changes else "poll" if job else "other"
    if kind == "other" and "tools.update_plan" in step.input:
        kind = "note"
    output, code = code_mode.unwrapped(step.output)
    is_one_call = code is not None and step.input.count("tools.") == 1
    has_failed = output.startswith("Script failed") or (is_one_call and code != 0)
    folders = set(code_mode.field_values(step.input, "workdir"))
    folder = folders.pop() if len(folders) == 1 else ""
    return Action(
        index,
        step.tool,
        kind,
        "failed" if has_failed else _status(step),
        output,
        command,
        changes,
        folder,
        has_exit_code=is_one_call,
        job=job,
    )


def texts_in(given: Any) -> Iterator[str]:
    """Every value in a step's input."""
    waiting = [given]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict):
            waiting += value.values()
        elif isinstance(value, list):
            waiting += value
        else:
            yield str(value)


def path_in(fields: dict[str, Any]) -> str:
    """The file that a tool's input names."""
    return _first_text(fields, _PATH_KEYS)


def _kind(tool: str, fields: dict[str, Any]) -> ActionKind:
    if "cell_id" in fields:
        return "poll"
    name = tool.rpartition("__")[2].lower().replace("_", "").replace("-", "").replace(".", "")
    if kind := _KIND_BY_NAME.get(name):
        return "read" if kind == "edit" and fields.get("command") == "view" else kind
    return "shell" if _command(fields) else "other"


def _status(step: Step) -> StepStatus:
    if step.status in ("denied", "running"):
        return step.status
    opening = step.output[:240].lower()
    if step.exit_code != 0 and any(words in opening for words in _DENIALS):
        return "denied"
    if not step.exit_code and any(words in opening for words in _STILL_RUNNING):
        return "running"
    if step.status:
        return step.status
    if step.exit_code is None:
        return "failed" if opening.startswith(_TOOL_ERRORS) else "ok"
    return "failed" if step.exit_code else "ok"


def _command(given: Any) -> str:
    command = _command_field(given) if isinstance(given, dict) else given
    if isinstance(command, list):
        words = [str(word) for word in command]
        wrapped = len(words) == 3 and words[1] in ("-c", "-lc", "-Command")
        return words[2] if wrapped else " ".join(words)
    return command if isinstance(command, str) else ""


def _command_field(fields: dict[str, Any]) -> Any:
    """Tools of MCP servers take a script with its language, or a list of commands."""
    if fields.get("language") in _SHELL_LANGUAGES:
        return fields.get("code") or fields.get("script")
    if isinstance(listed := fields.get("commands"), list):
        lines = (each.get("command") if isinstance(each, dict) else each for each in listed)
        return "\n".join(line for line in lines if isinstance(line, str))
    return fields.get("command") or fields.get("cmd")


def _first_text(fields: dict[str, Any], keys: tuple[str, ...]) -> str:
    return next((fields[key] for key in keys if isinstance(fields.get(key), str)), "")


def _changes(given: Any) -> tuple[TextChange, ...]:
    if not isinstance(given, dict):
        return _patch_changes(given) if isinstance(given, str) else ()
    path = path_in(given).replace("\\", "/")
    if not path:
        return _patch_changes(_first_text(given, ("input", "patch", "patchText")))
    edits = given["edits"] if isinstance(given.get("edits"), list) else [given]
    return tuple(
        TextChange(
            path,
            _first_text(edit, _OLD_KEYS),
            _first_text(edit, _NEW_KEYS),
            whole="content" in edit or "file_text" in edit,
        )
        for edit in edits
        if isinstance(edit, dict)
    )


def _patch_changes(patch: str) -> tuple[TextChange, ...]:
    """The files of a patch in Codex's format. One that it moves counts under both names."""
    parts = re.split(r"(?m)^\*\*\* (Add|Update|Delete) File: (.+)$", patch)
    return tuple(
        TextChange(path.strip(), _side(body, "-"), _side(body, "+"), whole=verb != "Update")
        for verb, source, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True)
        for path in (source, *re.findall(r"\A\n\*\*\* Move to: (.+)", body))
    )


def _side(hunks: str, sign: str) -> str:
    return "\n".join(line[1:] for line in hunks.split("\n") if line.startswith((sign, " ")))
