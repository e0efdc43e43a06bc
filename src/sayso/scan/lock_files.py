"""The names of package managers' lock files, in lower case."""

COMMON_LOCK_FILES = (
    *("package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lockb"),
    *("uv.lock", "poetry.lock", "cargo.lock", "go.sum", "gemfile.lock"),
)
_OTHER_LOCK_FILES = (
    *("go.work.sum", "gradle.lockfile", "npm-shrinkwrap.json", "package.resolved"),
    *("packages.lock.json", "pylock.toml", ".terraform.lock.hcl"),
)


def is_lock_file(name: str) -> bool:
    return name.endswith(".lock") or name in COMMON_LOCK_FILES or name in _OTHER_LOCK_FILES
