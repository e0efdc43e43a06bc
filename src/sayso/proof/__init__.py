"""Results that sayso saw itself, on the exact tree."""
