"""The gates for use in a program. Nothing here reads settings that it was not given."""

from sayso.gates.library.attempts import Attempt, Draft, RetryRequest, RetryResult
from sayso.gates.library.task import TaskContext
from sayso.gates.library.unified import UnifiedVerificationPipeline, check, feedback

__all__ = [
    "Attempt",
    "Draft",
    "RetryRequest",
    "RetryResult",
    "TaskContext",
    "UnifiedVerificationPipeline",
    "check",
    "feedback",
]
