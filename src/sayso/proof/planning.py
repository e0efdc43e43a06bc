"""Which checks a change calls for."""

from msgspec.structs import asdict, replace

from sayso.change.model import Change
from sayso.change.reading import within
from sayso.config.proof import ProofSettings
from sayso.proof.dependencies import Dependencies
from sayso.proof.detection import detect_checks
from sayso.proof.model import PlannedCheck


def plan_checks(
    change: Change, settings: ProofSettings, dependencies: Dependencies | None = None
) -> tuple[PlannedCheck, ...]:
    """The checks that are set, or else detected. Runs none of them."""
    if settings.checks is None:
        dependencies = dependencies or Dependencies.find(change.git)
        checks = detect_checks(change.git, change.tree, dependencies)
    else:
        checks = [PlannedCheck(**asdict(check)) for check in settings.checks]
    touched = {path for file in change.files for path in (file.path, file.old_path)}
    return tuple(
        replace(check, runs=any(covers(check, path) for path in touched)) for check in checks
    )


def covers(check: PlannedCheck, path: str) -> bool:
    specs = [spec.replace("\\", "/").removeprefix("./") for spec in check.paths]
    # `**/` also stands for no folder at all.
    return within(path, (*specs, *(spec.replace("**/", "") for spec in specs)))
