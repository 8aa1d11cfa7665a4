"""Pyodide and its NumPy, fetched once into the user's cache by their own npm and pip."""

import hashlib
import io
import shutil
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from course_lib.workflow.errors import CourseError

PATIENCE_SECONDS = 300
LOCK = "pyodide-lock.json"


@dataclass(frozen=True)
class Download:
    title: str
    file: str
    sha256: str
    client: str
    command: tuple[str, ...]  # to be followed by the folder to save it in


PYODIDE = Download(
    "Pyodide 314.0.8",
    "pyodide-314.0.8.tgz",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    "npm",
    ("npm", "pack", "pyodide@314.0.8", "--fetch-retries=0", "--pack-destination"),
)
NUMPY = Download(
    "NumPy 2.6.0",
    "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
    "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    "pip",
    (
        *(sys.executable, "-m", "pip", "download", "numpy==2.6.0", "--no-deps", "--retries=1"),
        *("--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14", "--only-binary=:all:"),
        *("--disable-pip-version-check", "--dest"),
    ),
)


def pyodide_files() -> dict[str, bytes]:
    """By their names on the site. Not every server knows that `.mjs` is JavaScript."""
    names = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", LOCK]
    with tarfile.open(fileobj=io.BytesIO(fetched(PYODIDE))) as archive:
        members = {name: archive.extractfile(f"package/{name}") for name in names}
        return {name.replace(".mjs", ".js"): file.read() for name, file in members.items() if file}


def fetched(download: Download) -> bytes:
    kept = user_cache_path("will-it-predict") / "browser" / download.file
    try:
        if not _is_whole(kept, download):
            kept.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=kept.parent) as scratch:
                _fetch(download, Path(scratch)).replace(kept)
        return kept.read_bytes()
    except (OSError, subprocess.TimeoutExpired, CourseError) as cause:
        raise CourseError(
            f"{download.title} could not be fetched: {str(cause).rstrip('.')}. Put that right, or "
            f"copy the file from another computer to {kept}, and build again."
        ) from cause


def _fetch(download: Download, folder: Path) -> Path:
    program, *arguments = download.command
    if not (found := shutil.which(program)):
        raise CourseError(f"`{download.client}` is not installed")
    done = subprocess.run(
        [found, *arguments, "."],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
        timeout=PATIENCE_SECONDS,
        check=False,
    )
    if done.returncode:
        said = done.stderr.strip().partition("\n")[0][:200]
        raise CourseError(f"`{download.client}` failed with “{said}”")
    if not _is_whole(folder / download.file, download):
        raise CourseError(f"what `{download.client}` gave has another SHA-256 than the pinned one")
    return folder / download.file


def _is_whole(file: Path, download: Download) -> bool:
    return file.is_file() and hashlib.sha256(file.read_bytes()).hexdigest() == download.sha256
