"""This repository's record of verifications, findings and rulings.

Rulings and verifications are only appended, and outlast parallel runs and kills.
"""

from sayso.store.ledger.ledger import Ledger

__all__ = ["Ledger"]
