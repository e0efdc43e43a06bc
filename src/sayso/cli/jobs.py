"""The commands by job, everyday ones first, as `--help` and the manual list them."""

JOBS = {
    "Start here": ("init", "audit", "doctor"),
    "Check what an agent said": ("check", "log", "show", "rules"),
    "Review what it changed": ("verify", "status", "plan", "review"),
    "Settle a finding": ("verdict", "waive", "unwaive"),
    "Set up": ("install", "uninstall", "completion"),
    "Work across reviewers and repositories": ("merge", "memory", "stats", "sweep", "worker"),
    "Called by agents and git": ("hook", "mcp", "pre-push"),
}
