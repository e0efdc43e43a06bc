"""`sayso audit`: judges every turn of past sessions, and adds up what the gates found."""
