"""What a request or a file of instructions forbids."""
