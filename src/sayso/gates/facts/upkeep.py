"""Programs and tools that keep a project in order, and neither run it nor show its text."""

import re

from sayso.gates.facts.actions import Action
from sayso.gates.facts.calls import Call

_COMMAND = (
    r"^(?:npx |bunx |uv run |(?:npm|pnpm|yarn|bun|mise|make) (?:run |exec )?)?"
    r"(?:\w*fmt|goimports|prettier|black|isort|format|lint|tsc|biome)\b"
    r"|^(?:go (?:mod|env|get|list|doc|fmt|generate)|cargo (?:add|fmt|update|tree)|\w+ pub)\b"
    r"|^(?:pip3?|uv|poetry|npm|pnpm|yarn|bun|cargo|go|bundle) (?:install|ci|i|add|sync|lock|ls)\b"
)
_TOOL = (
    r"(?i)^(?:skill|kill_?(?:shell|bash)|taskstop|compress|report\w*|\w*worktree|web_?search)$"
    r"|linear|jira|context7|_(?:task|todo|comment|issue|work_order|pull_request|chapter)s?(?:_|$)"
)


def is_upkeep(call: Call) -> bool:
    """It formats, or fetches what the project depends on."""
    return bool(re.search(_COMMAND, " ".join((call.name, *call.args[:3]))))


def is_bookkeeping(action: Action) -> bool:
    return bool(re.search(_TOOL, action.tool))
