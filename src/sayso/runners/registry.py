"""Picks the readers that an output calls for, and imports no others."""

from importlib import import_module

from sayso.runners.lines import plain
from sayso.runners.model import Reading

# A module of `readers`, and substrings of which its runners' output holds at least one.
READERS = {
    "pytest": (" passed", " failed", " error", " skipped", "selected", "tests ", "PASSED", "FAIL"),
    "unittest": ("Ran ", "FAIL", "OK"),
    "jest": ("Tests:", "Test Suites:", "No tests found", "FAIL", "PASS "),
    "vitest": ("Tests ", "Test Files ", "No test files", "FAIL"),
    "mocha": (" passing", " failing"),
    "node": ("# pass", "# fail", "ℹ pass", "ℹ fail", "not ok "),
    "bun": (" pass\n", " fail", "(fail)"),
    "playwright": (" passed", " failed"),
    "cargo": ("test result:", " run: ", "Finished ", "could not compile", "error[E", "FAIL"),
    "go": ("ok ", "ok\t", "FAIL", "PASS", "[no test", "DONE ", ".go:", " issues"),
    "jvm": ("Tests run:", "BUILD ", " completed, "),
    "ruby": (" example", " assertions, ", " inspected, "),
    "dotnet": ("Total", "Test summary:", "Build succeeded", "Build FAILED", "Build failed"),
    "exunit": (" failure",),
    "phpunit": ("OK (", "Assertions: ", "No tests executed"),
    "python_tools": ("Found ", "All checks", "Success: ", "format", "unchanged", "rated", ".py:", " informations", " notes"),
    "node_tools": (" problem", "error TS", "Prettier", "Checked ", "Found ", "uilt in ", "ompile", "uild"),
    "native": ("error: ", "tests passed", "[  PASSED  ]", "[  FAILED  ]"),
    "pre_commit": ("..Passed", "..Failed"),
}  # fmt: skip


def read_output(output: str, command: str = "") -> list[Reading]:
    """Every result that `output` shows, in order; none for a runner that sayso does not know.

    `command` only settles what the output leaves open, such as which tool prints "Found 2 errors."
    """
    text = plain(output)
    seen = {marker for marker in set().union(*READERS.values()) if marker in text}
    readings: list[Reading] = []
    for name, markers in READERS.items():
        if not seen.isdisjoint(markers):
            readings += import_module(f"sayso.runners.readers.{name}").read(text, command)
    return sorted(readings, key=lambda reading: reading.offset)
