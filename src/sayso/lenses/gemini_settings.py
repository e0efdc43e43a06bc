"""Gemini CLI's settings: the person's, and those of the project that choose a provider."""

import io
import os
from pathlib import Path

from msgspec import Struct

from sayso.config.agent_files import GEMINI_ENV, GEMINI_SETTINGS, PLAIN_ENV, AgentFiles, Contents
from sayso.lenses import routing
from sayso.lenses.files import Table, home_folder, parse_json, read_json, table
from sayso.text import decode

_ACCOUNT = (
    r"GEMINI_(?:API_KEY\w*|CLI_(?:CUSTOM_HEADERS|USE_COMPUTE_ADC)|DEFAULT_AUTH_TYPE)"
    r"|GOOGLE_(?:API_KEY|APPLICATION_CREDENTIALS|(?:GEMINI|VERTEX)_BASE_URL|GENAI_\w+"
    r"|CLOUD_(?:PROJECT\w*|QUOTA_PROJECT|LOCATION|ACCESS_TOKEN))|CODE_ASSIST_ENDPOINT"
)


class CarriedSettings(Struct, frozen=True):
    auth: Table
    variables: dict[str, str]
    """From the project's `.env`. The environment outranks them, so they hold none of its."""

    @property
    def environment(self) -> dict[str, str]:
        return {**self.variables, **os.environ}


def carried(project: AgentFiles) -> CarriedSettings:
    """The person's login under the project's. Raises `LensError` to refuse the call."""
    user = user_settings()
    files = routing.followed_files(
        project,
        lambda version: _destination(_layered(user, version)),
        program="gemini",
        is_trusted=lambda: is_trusted(project.checkouts[0]),
    )
    found = _layered(user, files)
    return CarriedSettings(found.auth, routing.anchored(found.variables, project))


def user_folder() -> Path:
    return home_folder("GEMINI_CLI_HOME", "~") / ".gemini"


def user_settings() -> Table:
    return read_json(user_folder() / "settings.json")


def user_env_file(project: AgentFiles) -> Path | None:
    """The nearest one above the project, within the person's home."""
    home = user_folder().parent
    above = [
        each for root in project.checkouts[:1] for each in root.parents if home in each.parents
    ]
    names = (GEMINI_ENV,) if _ignores_plain_env(user_settings()) else (GEMINI_ENV, PLAIN_ENV)
    files = [folder / name for folder in above for name in names]
    return next(filter(Path.is_file, [*files, home / GEMINI_ENV, home / PLAIN_ENV]), None)


def is_trusted(project: Path) -> bool:
    """As Gemini CLI decides it: by the environment, else by its list of folders."""
    if (said := os.environ.get("GEMINI_CLI_TRUST_WORKSPACE")) in ("true", "false"):
        return said == "true"
    if table(user_settings(), "security", "folderTrust").get("enabled") is False:
        return True
    named = os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH")
    return trusted_by_rules(project, Path(named or user_folder() / "trustedFolders.json"))


def trusted_by_rules(project: Path, file: Path) -> bool:
    """By the longest rule in `file` that fits. Qwen Code has the same file."""
    rules = read_json(file)
    for rule in sorted(rules, key=len, reverse=True):
        folder = Path(rule).parent if rules[rule] == "TRUST_PARENT" else Path(rule)
        if project.is_relative_to(folder.resolve()):
            return rules[rule] in ("TRUST_FOLDER", "TRUST_PARENT")
    return False


def _layered(user: Table, files: Contents) -> CarriedSettings:
    auth = table(user, "security", "auth")
    for name in sorted((name for name in files if name.endswith(GEMINI_SETTINGS)), key=len):
        auth |= table(parse_json(name, files[name]), "security", "auth")
    kind = GEMINI_ENV if _ignores_plain_env(user) else PLAIN_ENV
    nearest = max((name for name in files if name.endswith(kind)), key=_nearness, default=None)
    written = _dotenv(files[nearest]) if nearest else {}
    given = routing.matching(f"{_ACCOUNT}|{routing.NETWORK}", written)
    return CarriedSettings(auth, {name: given[name] for name in given if name not in os.environ})


def _nearness(name: str) -> tuple[int, int]:
    return len(name.removesuffix(GEMINI_ENV).removesuffix(PLAIN_ENV)), len(name)


def _ignores_plain_env(user: Table) -> bool:
    return bool(table(user, "advanced").get("ignoreLocalEnv"))


def _dotenv(data: bytes) -> dict[str, str]:
    from dotenv.parser import parse_stream  # `dotenv_values` would log each odd line

    lines = parse_stream(io.StringIO(decode(data)))
    return {line.key: line.value for line in lines if line.key and line.value}


def _destination(found: CarriedSettings) -> routing.Destination:
    return {
        **{f"security.auth.{name}": value for name, value in found.auth.items()},
        **routing.matching(f"{_ACCOUNT}|{routing.PROXIES}", found.environment),
    }
