"""The files that every page shares: style, scripts and a maths font."""

from importlib import resources


def static_files() -> dict[str, bytes]:
    folder = resources.files(__package__) / "static"
    return {f"static/{file.name}": file.read_bytes() for file in folder.iterdir()}
