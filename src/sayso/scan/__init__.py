"""Pure searches of text for secrets, placeholders and commands."""
