"""`sayso doctor`: what works on this machine."""

import click

from sayso.cli.common import Common, common_options


@click.command("doctor", short_help="Say what works here, who pays, and how to mend the rest.")
@click.option("--live", is_flag=True, help="Try each lens with one small call, which is billed.")
@common_options("text", "json")
def command(common: Common, live: bool) -> int:
    """Say which lenses work, which login or key would pay, and how to mend the others.

    It also tries the sandbox, and says whether each hook will really fire. It does not read
    an administrator's managed settings. Exits 1 if something that sayso would use is broken.
    """
    from sayso.doctor.examining import examine
    from sayso.hosts.health import hook_section
    from sayso.report.doctor import health_text

    health = examine(hook_section, config=common.config, live=live)
    if common.format == "json":
        common.emit_json(health)
    else:
        common.emit(health_text(health, color=common.color))
    return health.exit_code
