"""go test, gotestsum, the compiler, go vet and golangci-lint."""

from sayso.runners.build import (
    before_each,
    counted_run,
    diagnostics,
    names,
    summed_parts,
    verdict,
    with_failures,
    with_outcome,
)
from sayso.runners.commands import calls_in, kinds_of
from sayso.runners.lines import Line, find, summed, tally
from sayso.runners.model import Reading

_PACKAGE = (
    r"(?P<outcome>ok|FAIL|\?)\s+(?P<name>\S+)\s+"
    r"(?:[\d.]+s\b|\(cached\)|\[(?:no test files|build failed|setup failed)\])"
)
_FORMATTERS = ("gofmt", "gofumpt", "goimports")
_TEST = r"--- (?P<outcome>PASS|FAIL|SKIP): (?P<name>\S+) \([\d.]+s\)"
_DONE = r"DONE (?:\d+ runs, )?(\d+) tests?(?P<counts>(?:, \d+ \w+)*) in [\d.]+m?s"
_GOTESTSUM_FAILURE = r"=== FAIL: \S+ (?P<name>\S+)"
_DIAGNOSTIC = r"(?:vet: )?\S+\.go:\d+:\d+: .+?(?P<linter> \([a-z][a-z0-9_]+\))?$"


def read(text: str, command: str) -> list[Reading]:
    if '"Action":"output"' in text:
        text = _from_json(text)
    done = [_gotestsum(line) for line in find(text, "DONE ", _DONE)]
    readings = with_failures(done, find(text, "=== FAIL: ", _GOTESTSUM_FAILURE)) or _go_test(text)
    return readings + _static(text, command) + _unformatted(text, command)


def _from_json(text: str) -> str:
    """The plain output that `go test -json` wraps."""
    lines = find(text, '"Action":"output"', r'\{.*"Output":"(.*)\\n"')
    return "\n".join(line[1].replace("\\t", "\t") for line in lines)


def _go_test(text: str) -> list[Reading]:
    packages = find(text, ("ok  ", "FAIL", "[no test files]"), _PACKAGE)
    cases = find(text, ("--- PASS", "--- FAIL", "--- SKIP"), _TEST)
    if not packages and not cases:
        return []
    green, red = with_outcome(packages, "ok"), with_outcome(packages, "FAIL")
    passes, failures = with_outcome(cases, "PASS"), with_outcome(cases, "FAIL")
    # The closing line of a red run, which is all that `| tail` may leave of the failure.
    closing = find(text, "FAIL", r"FAIL$")
    ok = not (red or failures or closing)
    ran = [line for line in green if "[no tests to run]" not in line.text]
    return [
        verdict(
            "go",
            "test",
            (failures or red or closing or ran or packages or cases)[-1],
            ok=ok,
            passed=len(passes) or None,  # only -v names them; subtests count
            failed=len(names(failures)) if failures or ok else None,
            skipped=len(with_outcome(cases, "SKIP")) if passes else None,
            ran_nothing=ok and not ran and not passes,
            failures=names(failures),
            groups_passed=len(green),
            groups_failed=len(red),
            partial=not packages,
            subtests_passed=sum("/" in line["name"] for line in passes) if passes else None,
            includes_subtests=True,
            parts=summed_parts(
                (package["name"], len(above))
                for package, above in zip(packages, before_each(packages, passes), strict=True)
                if above
            ),
        )
    ]


def _gotestsum(line: Line) -> Reading:
    counts = tally(line["counts"])
    failed, skipped = summed(counts, "failure", "failures"), summed(counts, "skipped")
    return counted_run(
        "gotestsum",
        line,
        passed=max(line.number(1) - failed - skipped, 0),
        failed=failed,
        skipped=skipped,
        ok=not failed and not summed(counts, "error", "errors"),
    )


def _unformatted(text: str, command: str) -> list[Reading]:
    """`gofmt -l` exits with 0 whatever it lists. Only as the first command is its list known."""
    listed = find(text, ".go\n", r"\S+\.go$")
    if not listed or listed[0].offset:
        return []
    first = next((call for call in calls_in(command) if call.name != "cd"), None)
    if not first or first.name not in _FORMATTERS or "-l" not in first.args or "-w" in first.args:
        return []
    return diagnostics("gofmt", "format", listed)


def _static(text: str, command: str) -> list[Reading]:
    totals = [
        verdict("golangci-lint", "lint", line, ok=not line.number(1), failed=line.number(1))
        for line in find(text, " issues", r"(0(?= issues\.$)|\d+(?= issues:$))")
    ]
    found = find(text, ".go:", _DIAGNOSTIC)
    if totals or not found:
        return totals
    if linted := [line for line in found if line["linter"]]:
        return diagnostics("golangci-lint", "lint", linted)
    # Search tools print the same shape, so it takes the compiler's heading or a go command.
    kinds = kinds_of(command)
    has_heading = find(text, "# ", r"# [\w.-]+(?:/[\w.-]+)+(?: \[.+\])?$")
    if not kinds and not has_heading:
        return []
    is_vet = kinds == {"lint"} or ("lint" in kinds and not has_heading)
    return diagnostics("go", "lint" if is_vet else "build", found)
