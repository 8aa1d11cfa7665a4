"""Writing the site into a folder without harming anything else in it.

A record lists a digest of each file built. Only a file that still matches is replaced or removed.
"""

import hashlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from course_lib.workflow import versioned_json
from course_lib.workflow.errors import CourseError
from course_lib.workflow.files import write_atomically
from course_lib.workflow.wording import some

RECORD = ".course-site.json"
VERSION = 1


def refuse_clashes(out: Path, paths: Iterable[str]) -> None:
    """Raise if writing `paths` would replace something that no build wrote."""
    if out.exists() and not out.is_dir():
        raise CourseError(f"{out} is a file. Name a folder for the site.")
    built = _built(out)
    clashes = set()
    for path in paths:
        if os.path.lexists(out / path) and not _is_as_built(out / path, built.get(path, [])):
            clashes.add(path)
        clashes |= {parent.as_posix() for parent in Path(path).parents if (out / parent).is_file()}
    if clashes:
        raise CourseError(
            f"The site would replace files in {out} that it did not write, or that were changed "
            f"since: {some(sorted(clashes), 5)}. Nothing was written. Move them, or name another "
            "folder."
        )


def write_site(out: Path, files: Mapping[str, bytes]) -> None:
    refuse_clashes(out, files)
    old = _built(out)
    new = {path: [_digest(content)] for path, content in files.items()}
    # While both are on record, a build that is cut short can be built over.
    both = {path: old.get(path, []) + new.get(path, []) for path in old | new}
    versioned_json.save(out / RECORD, VERSION, {"files": both})
    for path, content in files.items():
        write_atomically(out / path, content)
    for path in old.keys() - new.keys():
        is_inside = (out / path).resolve().is_relative_to(out.resolve())
        if is_inside and _is_as_built(out / path, old[path]):
            (out / path).unlink()
    versioned_json.save(out / RECORD, VERSION, {"files": new})


def _built(out: Path) -> dict[str, list[str]]:
    return dict(versioned_json.load(out / RECORD, VERSION).get("files", {}))


def _is_as_built(file: Path, digests: list[str]) -> bool:
    return file.is_file() and not file.is_symlink() and _digest(file.read_bytes()) in digests


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
