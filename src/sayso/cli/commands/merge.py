"""`sayso merge`."""

import click

from sayso.cli.common import Common, common_options


@click.command("merge")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option(
    "--fail-on",
    type=click.Choice(["any", "agreed"], case_sensitive=False),
    default="any",
    show_default=True,
    help="Which issues above a nit give exit code 1.",
)
@common_options("text", "json", "markdown")
def command(common: Common, files: tuple[str, ...], fail_on: str) -> int:
    """Find the agreement among any reviewers' findings.

    Each FILE is SARIF, rdjson, rdjsonl, a JSON report of sayso, or

    \b
    {"reviewer": "name", "findings": [{"id", "path", "line", "title", "detail"}]}
    """
    from sayso.report.merge import merge_markdown, merge_text
    from sayso.review.imports import read_review
    from sayso.review.merging import merge

    reviews = [read_review(file) for file in dict.fromkeys(files)]
    merged = merge(reviews, agreed_only=fail_on == "agreed")
    if common.format == "json":
        common.emit_json(merged)
    elif common.format == "markdown":
        common.emit(merge_markdown(merged))
    else:
        common.emit(merge_text(merged, color=common.color))
    return merged.exit_code
