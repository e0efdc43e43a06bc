"""Shares out a tenant's tokens, so that items under way together cannot spend them twice."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable
from functools import partial

from sayso.config import Settings
from sayso.fleet.model import Item


class _Purse:
    def __init__(self, tokens: int, spent: Callable[[], int]) -> None:
        self._tokens, self._spent, self._lent = tokens, spent, 0
        self._queue, self._returned = asyncio.Lock(), asyncio.Event()

    @property
    def left(self) -> int:
        return self._tokens - self._spent()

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
    def __init__(self, settings: Settings, spent: Callable[[str], int]) -> None:
        self._most = settings.verify.budget
        self._purses: dict[str | None, _Purse] = {
            name: _Purse(tenant.budget, partial(spent, name))
            for name, tenant in settings.tenants.items()
            if tenant.budget is not None
        }

    def share(self, item: Item) -> contextlib.AbstractAsyncContextManager[int | None]:
        """What `item` may spend, if its tenant has a budget."""
        purse = self._purses.get(item.tenant) if item.repository else None
        return purse.lend(self._most) if purse else contextlib.nullcontext()
