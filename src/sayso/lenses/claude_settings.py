"""What is carried over from Claude Code's settings: the model, the provider and the login."""

import json
import os
import shlex
from pathlib import Path

from msgspec import Struct

from sayso.config.agent_files import CLAUDE_LOCAL, CLAUDE_SHARED, AgentFiles, Contents
from sayso.lenses import routing
from sayso.lenses.files import Table, home_folder, only, parse_json, read_json, table

# In Claude Code's own order of precedence.
CLOUDS = {
    "CLAUDE_CODE_USE_BEDROCK": "Amazon Bedrock",
    "CLAUDE_CODE_USE_FOUNDRY": "Microsoft Foundry",
    "CLAUDE_CODE_USE_ANTHROPIC_AWS": "Anthropic on AWS",
    "CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD": "Anthropic on Google Cloud",
    "CLAUDE_CODE_USE_MANTLE": "Amazon Bedrock Mantle",
    "CLAUDE_CODE_USE_VERTEX": "Vertex AI",
}

_HELPERS = ("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh")
_LOGIN = (*_HELPERS, "forceLoginMethod", "forceLoginOrgUUID")
# --restricted skips all settings files, and with them the way of logging in.
_CARRIED = (*_LOGIN, "model", "modelOverrides", "effortLevel")
_ACCOUNT = (
    r"ANTHROPIC_(?!\w*MODEL|BETAS|LOG)\w+|CLAUDE_CODE_(?:OAUTH_\w+|CLIENT_(?:CERT|KEY)\w*"
    r"|USE_GATEWAY)"
)
_CLOUD_ACCOUNT = r"(?:AWS|AZURE|GOOGLE|GCLOUD|CLOUDSDK|CLOUD_ML|VERTEX_REGION)_\w+"
# A project's other variables, such as PATH or NODE_OPTIONS, could run the change's code.
_FROM_A_PROJECT = "|".join(
    (r"ANTHROPIC_\w+|CLAUDE_CODE_SKIP_\w+_AUTH", _ACCOUNT, _CLOUD_ACCOUNT, routing.NETWORK, *CLOUDS)
)


class CarriedSettings(Struct, frozen=True):
    settings: Table
    variables: dict[str, str]

    @property
    def environment(self) -> dict[str, str]:
        return {**os.environ, **self.variables}

    @property
    def clouds(self) -> list[str]:
        """The variables that switch a cloud on."""
        env = self.environment
        return [name for name in CLOUDS if env.get(name, "").lower() in ("1", "true", "yes", "on")]


def carried(project: AgentFiles) -> CarriedSettings:
    """The person's settings under the project's. Raises `LensError` to refuse the call."""
    user = read_json(home_folder("CLAUDE_CONFIG_DIR", "~/.claude") / "settings.json")
    files = routing.followed_files(
        project,
        lambda version: _destination(_layered(user, version)),
        program="claude",
        is_trusted=lambda: _is_trusted(project),
    )
    found = _layered(user, files)
    helpers = {
        name: _away_from_the_change(name, str(command), project)
        for name, command in only(found.settings, _HELPERS).items()
        if command
    }
    anchored = routing.anchored(routing.matching(_FROM_A_PROJECT, found.variables), project)
    return CarriedSettings({**found.settings, **helpers}, {**found.variables, **anchored})


def state() -> Table:
    return read_json(home_folder("CLAUDE_CONFIG_DIR", "~") / ".claude.json")


def _layered(user: Table, files: Contents) -> CarriedSettings:
    settings, variables = only(user, _CARRIED), _variables(user)
    names = (name for name in files if name.endswith((CLAUDE_SHARED, CLAUDE_LOCAL)))
    for name in sorted(names, key=_precedence):
        layer = parse_json(name, files[name])
        settings |= only(layer, _CARRIED)
        variables |= routing.matching(_FROM_A_PROJECT, _variables(layer))
    return CarriedSettings(settings, variables)


def _precedence(name: str) -> tuple[bool, bool, int]:
    """Local settings outrank shared ones, and nearer ones those further away."""
    return name.endswith(CLAUDE_LOCAL), not os.path.isabs(name), len(name)


def _variables(settings: Table) -> dict[str, str]:
    given = table(settings, "env").items()
    return {name: value if isinstance(value, str) else json.dumps(value) for name, value in given}


def _destination(found: CarriedSettings) -> routing.Destination:
    # With no cloud switched on, AWS_PROFILE and its like are there for the project's own tools.
    deciding = (_ACCOUNT, routing.PROXIES, *([_CLOUD_ACCOUNT] if found.clouds else []))
    given = {
        **only(found.settings, _LOGIN),
        **routing.matching("|".join(deciding), found.environment),
        **dict.fromkeys(found.clouds, True),
    }
    return {name: value for name, value in given.items() if value}


def _is_trusted(project: AgentFiles) -> bool:
    projects = table(state(), "projects")
    folders = (each for root in project.checkouts for each in (root, *root.parents))
    return any(table(projects, str(each)).get("hasTrustDialogAccepted") for each in folders)


def _away_from_the_change(name: str, command: str, project: AgentFiles) -> str:
    """In the copy, even `python -m keys` would run the change's code, with the key in reach."""
    if not routing.named_files(name, command, project):
        return f"cd {shlex.quote(str(Path.home()))} || exit; {command}"
    root = shlex.quote(str(project.checkouts[0]))
    return f"cd {root} || exit; export CLAUDE_PROJECT_DIR={root}; {command}"
