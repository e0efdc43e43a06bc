"""The memory graph, for people."""

from sayso.store.memory import Graph
from sayso.store.memory.notes import Stats
from sayso.text import counted


def graph_text(graph: Graph) -> str:
    lines = []
    for entity in graph.entities:
        lines.append(f"{entity.name} ({entity.kind})")
        lines += [f"  - {observation}" for observation in entity.observations]
    lines += [f"{r.source} --{r.kind}--> {r.target}" for r in graph.relations]
    return "\n".join(line.replace("\n", "\n    ") for line in lines) or "Nothing found."


def stats_text(stats: Stats) -> str:
    counts = (
        counted(stats.entities, "entity", "entities"),
        counted(stats.relations, "relation"),
        counted(stats.observations, "observation"),
    )
    kinds = (f"  {count:>7,}  {kind}" for kind, count in stats.types.items())
    return "\n".join([f"{', '.join(counts)} in {stats.file}", *kinds])
