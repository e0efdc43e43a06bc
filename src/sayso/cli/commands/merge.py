"""`sayso merge`: agreement among any reviewers' findings."""

from typing import TYPE_CHECKING

import click

from sayso.cli.common import PATH, Common, common_options

if TYPE_CHECKING:
    from sayso.review.merging import Merged


@click.command("merge", short_help="Find the agreement among any reviewers' findings.")
@click.argument("files", nargs=-1, required=True, type=PATH, metavar="FILE...")
@click.option(
    "--fail-on",
    type=click.Choice(["any", "agreed"], case_sensitive=False),
    default="any",
    show_default=True,
    help="Which issues above a Nit give exit code 1.",
)
@common_options("text", "json", "markdown", "sarif", "html")
def command(common: Common, files: tuple[str, ...], fail_on: str) -> int:
    """Find the agreement among any reviewers' findings.

    Each FILE is SARIF, rdjson, rdjsonl, a JSON report of sayso, or

    \b
    {"reviewer": "name", "findings": [{"id", "path", "line", "title", "detail"}]}

    A tool's error counts as P1, a warning as P2, and a note as a Nit. Exits 1 for an issue above
    a Nit, else 3 if a reviewer's run failed or `--fail-on agreed` has only one reviewer.
    """
    from sayso.review.importers import read_reviews
    from sayso.review.merging import merge

    merged = merge(read_reviews(files), agreed_only=fail_on == "agreed")
    _emit(common, merged)
    return merged.exit_code


def _emit(common: Common, merged: "Merged") -> None:
    from sayso.report.merge import merge_markdown, merge_text

    match common.format:
        case "json":
            common.emit_json(merged)
        case "markdown":
            common.emit(merge_markdown(merged))
        case "sarif":
            from sayso.report.sarif import merge_sarif

            common.emit_json(merge_sarif(merged))
        case "html":
            from sayso.report.html import merge_html

            common.emit(merge_html(merged))
        case _:
            common.emit(merge_text(merged, color=common.color))
