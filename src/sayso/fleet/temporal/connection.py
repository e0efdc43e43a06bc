"""Connects to Temporal, and waits for it while it restarts."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from temporalio.client import Client
from temporalio.envconfig import ClientConfig
from temporalio.service import RPCError, RPCStatusCode

from sayso.errors import IncompleteError, SettingsError
from sayso.scan.secrets import mask
from sayso.text import one_line

_OUTAGE_SECONDS = 300
_PASSING_FAULTS = (
    RPCStatusCode.CANCELLED,
    RPCStatusCode.DEADLINE_EXCEEDED,
    RPCStatusCode.RESOURCE_EXHAUSTED,
    RPCStatusCode.UNAVAILABLE,
    RPCStatusCode.UNKNOWN,
)

_Value = TypeVar("_Value")


async def connect(address: str) -> Client:
    """The namespace, TLS and the API key come from Temporal's own variables and profiles."""
    try:
        options = ClientConfig.load_client_connect_config()
        options["target_host"] = address
        return await Client.connect(**options)
    except (RuntimeError, ValueError, OSError) as error:
        cause = one_line(mask(str(error)), 400)
        if "ConnectionRefused" in cause:
            cause = "nothing listens there; `temporal server start-dev` starts a server"
        raise SettingsError(f"cannot connect to Temporal at {address}: {cause}") from error


async def patiently(call: Callable[[], Awaitable[_Value]]) -> _Value:
    """Make `call` again for as long as the server may merely be restarting."""
    first_fault = last_fault = 0.0
    while True:
        try:
            return await call()
        except RPCError as error:
            # A call may wait for hours, so only faults in close succession are one outage.
            now = time.monotonic()
            first_fault, last_fault = first_fault if now - last_fault < 90 else now, now
            if error.status not in _PASSING_FAULTS or now - first_fault > _OUTAGE_SECONDS:
                raise IncompleteError(f"Temporal: {one_line(mask(error.message))}") from error
            await asyncio.sleep(1)
