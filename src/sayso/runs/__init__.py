"""What an agent did, read from its transcript."""
