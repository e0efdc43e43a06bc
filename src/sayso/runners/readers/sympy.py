"""SymPy's own runner, `bin/test`."""

from sayso.runners.build import counted_run
from sayso.runners.lines import find, summed, tally
from sayso.runners.model import Reading


def read(text: str, command: str) -> list[Reading]:
    readings = []
    for line in find(text, "tests finished: ", r"=* ?tests finished: \d"):
        counts = tally(line.text)
        readings.append(
            counted_run(
                "sympy",
                line,
                passed=summed(counts, "passed"),
                failed=summed(counts, "failed", "exceptions"),
                skipped=summed(counts, "skipped", "expected"),
            )
        )
    return readings
