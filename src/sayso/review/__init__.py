"""Built-in checks and rounds of independent review."""
