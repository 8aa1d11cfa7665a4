"""Naming, hashing and writing files."""

import hashlib
import json
import lzma
import os
import re
import zipfile
import zlib
from itertools import chain, count
from pathlib import Path
from typing import Any

MEGABYTE = 2**20
# What zipfile raises for a damaged, encrypted or unsupported member.
DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)


def write_atomically(path: Path, content: bytes, mode: int = 0o666) -> None:
    """Write so that a kill at any moment leaves the old file or the new, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(content)
    partial.replace(path)


def unused_path(path: Path) -> Path:
    """`path`, numbered if that name is taken."""
    numbered = (path.with_stem(f"{path.stem} ({number})") for number in count(2))
    return next(each for each in chain([path], numbered) if not os.path.lexists(each))


def safe_name(name: str) -> str:
    """A file name that every system takes, and that is no pattern to nbgrader's searches.

    >>> safe_name('what? [v2].ipynb')
    'what_ _v2_.ipynb'
    """
    name = re.sub(r'[\x00-\x1f<>:"/\\|?*\[\]{}]', "_", name).strip().rstrip(". ")
    if len(encoded := name.encode()) > 200:
        name = (encoded[:150] + b"~" + encoded[-40:]).decode(errors="ignore")
    return name or "_"


def digest(details: Any, files: dict[str, bytes]) -> str:
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    return hashlib.sha256(json.dumps([details, hashes], sort_keys=True).encode()).hexdigest()
