"""This repository's record of verifications, findings and rulings."""

from sayso.store.ledger.ledger import Ledger

__all__ = ["Ledger"]
