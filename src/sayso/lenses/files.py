"""The files packaged with the lenses."""

from importlib import resources


def packaged(name: str) -> str:
    return (resources.files(__package__) / "data" / name).read_text(encoding="utf-8")
