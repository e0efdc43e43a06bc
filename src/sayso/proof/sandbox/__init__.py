"""Where code that a model wrote runs: bubblewrap, with limits. Without it, nowhere."""

from sayso.proof.sandbox.jail import Jail
from sayso.proof.sandbox.self_test import sandbox_status

__all__ = ["Jail", "sandbox_status"]
