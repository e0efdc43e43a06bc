"""Runs a command in the test's own process, which is several times quicker than starting it."""

import contextlib
import json

from click.testing import CliRunner

from sayso.cli.commands import verify


def invoke(module, *args, **options):
    return CliRunner().invoke(
        module.command, args, standalone_mode=False, catch_exceptions=False, **options
    )


def verified(repo, *flags):
    with contextlib.chdir(repo.path):
        return json.loads(invoke(verify, *map(str, flags), "--format", "json").stdout)
