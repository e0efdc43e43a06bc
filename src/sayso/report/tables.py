"""A result that is an outcome and some tables, such as a sweep's summary."""

from collections.abc import Mapping, Sequence

from sayso.report.style import escaped, markdown_table, outcome_word, paint, text_table
from sayso.text import one_line

Tables = Mapping[str, Sequence[Sequence[str]]]


def tables_text(outcome: str, headline: str, tables: Tables, *, color: bool = False) -> str:
    blocks = (
        "\n".join([paint(title, "bold", color), *text_table(rows, color=color)])
        for title, rows in tables.items()
    )
    return "\n\n".join([*blocks, f"{outcome_word(outcome, color)}  {one_line(headline, 4_000)}"])


def tables_markdown(title: str, headline: str, tables: Tables) -> str:
    blocks = (f"### {name}\n\n{markdown_table(rows)}" for name, rows in tables.items())
    return "\n\n".join([f"## {title}", escaped(headline, 4_000), *blocks])
