"""What the person asked, told apart from what the host put around it and from pasted logs."""

import re
from collections.abc import Iterator
from functools import lru_cache

# Hosts wrap their own additions to a user's message in tags.
_HOST_TAG = (
    r"<(?P<tag>system[-_][\w-]+|environment_\w+|ide_\w+|local-command-\w+|bash-(?:input|stdout|stderr)"
    r"|task-notification|subagent_notification|teammate-message|command-(?:name|message)"
    r"|INSTRUCTIONS|user_instructions|turn_aborted|user_shell_command|skill|current_datetime"
    r"|reminder|attached_files|additional_data|session_context|file|path|content)(?: [^<>\n]*)?>"
)
_HOST_LINE = (
    r"\n(?:# AGENTS\.md instructions for |Caveat: The messages below |\[Request interrupted"
    r"|Read the output file to retrieve|Full transcript available at|\[Image[ :]).*"
)
# Each of these opens text that the host wrote, and that goes on to the end of the message.
_HOST_DOCUMENTS = (
    "Base directory for this skill:",
    "This session is being continued from a previous conversation",
    "Stop hook feedback:",
)
_CODEX_REQUEST = "## My request for Codex:"
_LOG_LINE = (
    r"\s*(?:[$❯➜] |(?:[\w.]*(?:error|Error|ERROR|Exception)|warning|fatal|panic|npm ERR!)"
    r"(?:\[\w+\])?: "
    r"|Traceback \(|at \S.*:\d+|File \".*\", line \d|\S+\.\w+:\d+[:)]|\[?\d{4}-\d\d-\d\d[T ]\d"
    r"|\[?\d\d:\d\d:\d\d|\[[\w:-]+\] |(?:--- )?FAIL(?:ED)?\b|E {3})"
)
_SKILL = (
    r"<command-name>/?(?!(?:clear|compact|model|config|context|cost|resume|status)<)\w"
    r"|Base directory for this skill:|<skill[ >]|(?:^|\n\n)[/$][a-z][\w:-]+(?:\s|$)"
)
_NEWS = ("<task-notification>", "<subagent_notification>", "<teammate-message")


def own_words(message: str) -> str:
    """A user's message without the host's preamble, and without logs pasted outside a fence."""
    return last_own_words(message, len(message))


def last_own_words(message: str, length: int) -> str:
    """The last `length` characters of `own_words`. Only the lines that they need are read."""
    text = without_host_tags(message.rpartition(_CODEX_REQUEST)[2])
    for opening in _HOST_DOCUMENTS:
        text = text.partition(opening)[0]
    if text == message and "\n" not in text:
        return text.strip()[-length:]
    reach = length + length // 8
    while True:  # a blank line ends a log, so the reading can start at one
        start = max(text.rfind("\n\n", 0, -reach), 0)
        lines = re.sub("</?command-args>", "", re.sub(_HOST_LINE, "\n", f"\n{text[start:]}"))
        words = "\n".join(_without_logs(lines)).strip()
        if not start or len(words) >= length:
            return words[-length:]
        reach *= 2


def brings_news(message: str) -> bool:
    """Whether the host reports in it on background work, which no step shows."""
    return any(mark in message for mark in _NEWS)


def calls_a_skill(message: str) -> bool:
    """Whether it holds a slash command or a skill, other than the host's own housekeeping."""
    return bool(re.search(_SKILL, message))


def is_summary(message: str) -> bool:
    """Whether the host sums up in it steps that it has since dropped."""
    return _HOST_DOCUMENTS[1] in message


def without_host_tags(text: str) -> str:
    kept, start = [], 0
    unclosed: set[str] = set()
    for opening in re.finditer(_HOST_TAG, text) if "</" in text else ():
        if opening.start() < start or opening["tag"] in unclosed:
            continue
        closing = f"</{opening['tag']}>"
        if (end := text.find(closing, opening.end())) < 0:
            unclosed.add(opening["tag"])
            continue
        kept.append(text[start : opening.start()])
        start = end + len(closing)
    return "".join([*kept, text[start:]])


def _without_logs(text: str) -> Iterator[str]:
    """A log goes on through the indented lines after it."""
    in_log = False
    for line in text.split("\n"):
        in_log = _opens_a_log(line[:300]) or (in_log and line[:1] in (" ", "\t"))
        if not in_log:
            yield line


@lru_cache(maxsize=4096)
def _opens_a_log(line: str) -> bool:
    """Each turn reads the earlier requests again."""
    return bool(re.match(_LOG_LINE, line))
