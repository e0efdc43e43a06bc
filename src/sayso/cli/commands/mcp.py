"""`sayso mcp`: serve sayso's tools to an agent."""

import click

from sayso.cli import options
from sayso.cli.common import Common, common_options
from sayso.errors import PASSED, InputError


@click.command("mcp", short_help="Serve verify, check, verdict, status and memory over MCP.")
@options.author_option
@common_options("json")
def command(common: Common, author: str | None) -> int:
    """Serve sayso's tools over the Model Context Protocol, on standard input and output.

    An agent starts this; `sayso install HOST` sets that up.
    """
    if common.output:
        raise InputError("an MCP server answers on standard output, so it takes no --output")
    try:
        from sayso.mcp.server import serve
    except ImportError as error:
        raise InputError(
            f"the MCP server needs the mcp package ({error}): pip install 'mcp>=2,<3'"
        ) from error
    serve(config=common.config, author=author)
    return PASSED
