"""Adds up a sweep's results as they come."""

from collections import Counter

from msgspec import Struct, field

from sayso.fleet.model import Result
from sayso.text import counted
from sayso.verify.outcome import EXIT_CODES, Outcome

_MAX_LISTED = 50
_OUTCOMES: tuple[Outcome, ...] = ("pass", "fail", "incomplete", "nothing-to-verify")


class Totals(Struct):
    items: int = 0
    outcomes: Counter[str] = field(default_factory=Counter)
    runs: int = 0
    faults: int = 0
    tokens: int = 0

    def add(self, result: Result) -> None:
        self.items += 1
        self.outcomes[result.outcome] += 1
        self.runs += result.runs.passed + result.runs.failed if result.runs else 0
        self.faults += sum(result.faults.values())
        self.tokens += result.tokens

    def cells(self) -> list[str]:
        counts = (self.items, *(self.outcomes[outcome] for outcome in _OUTCOMES))
        return [f"{count:,}" for count in (*counts, self.runs, self.faults, self.tokens)]


class Summary(Struct, kw_only=True):
    schema: int = 1
    outcome: Outcome = "pass"
    results: str
    resumed: int = 0
    """Items that an earlier run had finished."""
    total: Totals = field(default_factory=Totals)
    tenants: dict[str, Totals] = {}
    repositories: dict[str, Totals] = {}
    faults: Counter[str] = field(default_factory=Counter)
    incomplete: dict[str, str] = {}
    """Why, for the first items that could not be checked."""

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.outcome]

    def add(self, result: Result) -> None:
        self.total.add(result)
        self.tenants.setdefault(result.tenant or "(none)", Totals()).add(result)
        if result.repository:
            self.repositories.setdefault(result.repository, Totals()).add(result)
        self.faults.update(result.faults)
        if result.incomplete and len(self.incomplete) < _MAX_LISTED:
            self.incomplete[result.id] = result.incomplete[0]
        if result.outcome in ("fail", "incomplete") and self.outcome != "fail":
            self.outcome = result.outcome

    def headline(self) -> str:
        counts = self.total.outcomes
        split = ", ".join(f"{counts[each]:,} {each}" for each in _OUTCOMES if counts[each])
        resumed = f"; {self.resumed:,} from an earlier run" if self.resumed else ""
        return f"{counted(self.total.items, 'item')}: {split}{resumed}. Results: {self.results}"

    def tables(self) -> dict[str, list[list[str]]]:
        """Each by its title, with its heading as the first row."""
        columns = ["items", "pass", "fail", "incomplete", "empty", "runs", "faults", "tokens"]
        by_count = sorted(self.faults.items(), key=lambda fault: (-fault[1], fault[0]))
        tables = {
            "By tenant": [["tenant", *columns], *_rows(self.tenants)],
            "By repository": [["repository", *columns], *_rows(self.repositories)],
            "By kind of fault": [["kind", "count"], *([k, f"{n:,}"] for k, n in by_count)],
            "Not checked": [["item", "why"], *map(list, sorted(self.incomplete.items()))],
        }
        return {title: rows for title, rows in tables.items() if len(rows) > 1}


def _rows(groups: dict[str, Totals]) -> list[list[str]]:
    worst_first = sorted(groups, key=lambda name: (-groups[name].faults, name))
    return [[name, *groups[name].cells()] for name in worst_first]
