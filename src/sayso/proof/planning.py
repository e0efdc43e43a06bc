"""Which checks a change calls for."""

from msgspec.structs import asdict, replace

from sayso.change.model import Change
from sayso.change.reading import within
from sayso.config.proof import ProofSettings
from sayso.proof.dependencies import Dependencies
from sayso.proof.detection import detect_checks
from sayso.proof.model import PlannedCheck
from sayso.runners import kinds_of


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


def dropped_checks(
    change: Change, planned: tuple[PlannedCheck, ...], dependencies: Dependencies
) -> list[str]:
    """The base's detected test checks, where the change leaves fewer of them to detect."""
    if not any(f.status == "deleted" or f.path.endswith("package.json") for f in change.files):
        return []
    before, after = (
        [check.name for check in checks if "test" in kinds_of(check.command)]
        for checks in (detect_checks(change.git, change.base.commit, dependencies), planned)
    )
    return [name for name in before if name not in after] if len(after) < len(before) else []


def covers(check: PlannedCheck, path: str) -> bool:
    specs = [spec.replace("\\", "/").removeprefix("./") for spec in check.paths]
    # `**/` also stands for no folder at all.
    return within(path, (*specs, *(spec.replace("**/", "") for spec in specs)))
