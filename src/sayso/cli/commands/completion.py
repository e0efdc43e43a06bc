"""`sayso completion`: the script that makes a shell complete sayso's commands."""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

from sayso.errors import PASSED

_SHELLS = {shell.name: shell for shell in (BashComplete, ZshComplete, FishComplete)}


@click.command("completion", short_help="Print the script for a shell's tab completion.")
@click.argument("shell", type=click.Choice(list(_SHELLS), case_sensitive=False))
@click.pass_context
def command(context: click.Context, shell: str) -> int:
    """Print the script that completes commands, options and paths. To load it in every shell:

    \b
      bash  echo 'eval "$(sayso completion bash)"' >> ~/.bashrc
      zsh   echo 'eval "$(sayso completion zsh)"' >> ~/.zshrc    # after compinit
      fish  sayso completion fish > ~/.config/fish/completions/sayso.fish
    """
    click.echo(_SHELLS[shell](context.find_root().command, {}, "sayso", "_SAYSO_COMPLETE").source())
    return PASSED
