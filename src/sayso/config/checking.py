"""The tables that a check of a message reads."""

from sayso.config.gates import GateSettings, TenantSettings
from sayso.config.hook import HookSettings
from sayso.config.section import Section


class CheckSettings(Section, frozen=True, kw_only=True):
    hook: HookSettings = HookSettings()
    gates: dict[str, GateSettings] = {}
    tenants: dict[str, TenantSettings] = {}
