"""Letting a configuration or a plug-in import the files beside it, as nbgrader does."""

import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def importing_from(folder: Path) -> Iterator[None]:
    """Only for a while: what is on the path is open to the sandbox, and the folder is private."""
    loaded, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True  # Cached code outlives an edit made within the same second.
    importlib.invalidate_caches()
    try:
        yield
    finally:
        for name in set(sys.modules) - loaded:
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            top = folder / name.partition(".")[0]
            if file.is_relative_to(top) or file == top.with_suffix(".py"):
                del sys.modules[name]
        sys.dont_write_bytecode = wrote_bytecode
        sys.path.remove(str(folder))
