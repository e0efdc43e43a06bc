"""Where sayso lives inside coding agents: their hooks, installers and skills."""
