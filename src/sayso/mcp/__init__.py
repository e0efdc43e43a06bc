"""`sayso mcp`: sayso's jobs as tools that an agent can call from outside its sandbox."""
