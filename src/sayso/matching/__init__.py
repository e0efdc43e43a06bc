"""Whether two findings are the same issue."""
