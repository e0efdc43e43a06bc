"""A ceiling on the tokens that one verification spends."""

import threading

from sayso.lenses.model import Usage


class Budget:
    """Shared by the lenses of a panel. It stops the next call; one under way runs to its end."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.spent = Usage()
        self._lock = threading.Lock()

    @property
    def left(self) -> int:
        return self.limit - self.spent.tokens

    def spend(self, usage: Usage) -> None:
        with self._lock:
            self.spent += usage

    def refusal(self, prompt: str) -> str | None:
        """Why `prompt` may not be sent, if it may not."""
        needed = Usage.estimate(prompt, "").tokens
        if needed <= self.left:
            return None
        return (
            f"the token budget of {self.limit:,} is used up ({self.spent.tokens:,} spent, and the "
            f"next call needs at least {needed:,}); raise `budget`, or pass --budget"
        )
