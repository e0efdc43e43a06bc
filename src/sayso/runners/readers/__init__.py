"""One module a runner or family, each with `read(text, command)`. See `registry.READERS`."""
