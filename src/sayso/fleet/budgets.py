"""Shares out a tenant's tokens, so that items under way together cannot spend them twice."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from sayso.config import Settings
from sayso.fleet.model import Item, Result


class _Purse:
    def __init__(self, tokens: int) -> None:
        self.left, self._lent = tokens, 0
        self._queue, self._returned = asyncio.Lock(), asyncio.Event()

    @contextlib.asynccontextmanager
    async def lend(self, most: int) -> AsyncIterator[int]:
        """Less than `most` only when nobody else holds a share: first come, first served."""
        async with self._queue:
            while self._lent and self.left - self._lent < most:
                self._returned.clear()
                await self._returned.wait()
            share = max(min(most, self.left), 0)
            self._lent += share
        try:
            yield share
        finally:
            self._lent -= share
            self._returned.set()


class Budgets:
    def __init__(self, settings: Settings) -> None:
        self._most = settings.verify.budget
        self._purses: dict[str | None, _Purse] = {
            name: _Purse(tenant.budget)
            for name, tenant in settings.tenants.items()
            if tenant.budget is not None
        }

    def charge(self, result: Result) -> None:
        if purse := self._purses.get(result.tenant):
            purse.left -= result.tokens

    def share(self, item: Item) -> contextlib.AbstractAsyncContextManager[int | None]:
        """What `item` may spend, if its tenant has a budget. Charge its result before leaving."""
        purse = self._purses.get(item.tenant) if item.repository else None
        return purse.lend(self._most) if purse else contextlib.nullcontext()
