"""`sayso check`: hold what an agent said against what its tools showed."""

import functools
import sys

import click
import msgspec

from sayso.cli.common import Common, common_options


@click.command("check")
@click.argument("file", required=False)
@click.option("--batch", metavar="FILE")
@click.option("--tenant", metavar="ID")
@click.option("--preset")
@common_options("text", "json")
def command(
    common: Common, file: str | None, batch: str | None, tenant: str | None, preset: str | None
) -> int:
    """Hold what an agent said against what its tools showed."""
    from sayso.config import folder_reader, load_settings
    from sayso.gates.pipeline import check_run
    from sayso.runs import parse_run
    from sayso.verify.checking_batch import check_batch

    settings = load_settings(folder_reader("."), config=common.config).settings
    check = functools.partial(check_run, settings=settings, tenant=tenant, preset=preset)
    if not batch:
        with open(file or 0, "rb") as stream:
            result = check(parse_run(stream.read()))
        common.emit_json(result)
        return int(not result.passed)
    passed = True
    with open(batch, "rb") as stream:
        for answer in check_batch(stream, check):
            sys.stdout.buffer.write(msgspec.json.encode(answer) + b"\n")
            passed &= answer.passed
    return int(not passed)
