"""What sayso keeps: the ledger and the memory graph."""
