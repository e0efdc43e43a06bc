"""The memory graph, for people."""

from sayso.store.memory import Graph
from sayso.store.memory.notes import Stats
from sayso.text import counted

_PARTIAL = "The file has lines that are not one JSON entity or relation; they were passed over."


def graph_text(graph: Graph) -> str:
    lines = []
    for entity in graph.entities:
        lines.append(f"{entity.name} ({entity.kind})")
        lines += [f"  - {observation}" for observation in entity.observations]
    lines += [f"{r.source} --{r.kind}--> {r.target}" for r in graph.relations]
    text = "\n".join(line.replace("\n", "\n    ") for line in lines) or "Nothing found."
    return f"{text}\n{_PARTIAL}" if graph.partial else text


def stats_text(stats: Stats) -> str:
    counts = (
        counted(stats.entities, "entity", "entities"),
        counted(stats.relations, "relation"),
        counted(stats.observations, "observation"),
    )
    kinds = (f"  {count:>7,}  {kind}" for kind, count in stats.types.items())
    return "\n".join([f"{', '.join(counts)} in {stats.file}", *kinds])
