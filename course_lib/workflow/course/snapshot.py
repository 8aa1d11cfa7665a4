"""Reading a submission's folder into memory. The folder itself is never changed."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cached_property
from itertools import islice
from pathlib import Path

from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.files import MEGABYTE, digest

MOST_BYTES = 200 * MEGABYTE
MOST_FILES = 2_000
_DEEPEST_FOLDER = 20
_LONGEST_NAME = 200
_NBGRADER_IGNORES = (".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback")
_LITTER = ("__MACOSX", "._*", ".DS_Store", ".git", ".venv", "venv", ".*.partial")


@dataclass(frozen=True)
class Files:
    contents: dict[str, bytes]  # By path within the folder.
    too_large: tuple[str, ...] = ()
    not_read: tuple[str, ...] = ()  # Links, which could point at the solution, and other oddities.

    @cached_property
    def digest(self) -> str:
        return digest([self.too_large, self.not_read], self.contents)


def read_files(course: CourseFolder, folder: Path) -> Files:
    paths = islice(visible_files(folder, ignored_names(course)), 10 * MOST_FILES)
    contents: dict[str, bytes] = {}
    too_large, not_read = [], []
    room = MOST_BYTES
    # Notebooks go first, so that a huge data file never crowds one out.
    for path in sorted(paths, key=lambda path: (path.suffix != ".ipynb", len(path.parts), path)):
        name = path.relative_to(folder).as_posix().encode(errors="replace").decode()
        if not _is_ordinary(path):
            not_read.append(name)
        elif path.stat().st_size > room or len(contents) >= MOST_FILES:
            too_large.append(name)
        else:
            contents[name] = path.read_bytes()
            room -= len(contents[name])
    return Files(contents, tuple(too_large), tuple(not_read))


def _is_ordinary(path: Path) -> bool:
    readable = path.is_file() and not path.is_symlink() and os.access(path, os.R_OK)
    return readable and len(os.fsencode(path.name)) <= _LONGEST_NAME


def ignored_names(course: CourseFolder) -> list[str]:
    return [*course.setting("CourseDirectory.ignore", list(_NBGRADER_IGNORES)), *_LITTER]


def visible_files(
    folder: Path, ignored: list[str], follow_links: bool = False, depth: int = 0
) -> Iterator[Path]:
    """The files before the folders. What cannot be entered is listed as if it were a file."""
    for path in sorted(folder.iterdir(), key=lambda path: (path.is_dir(), path)):
        if any(fnmatch(path.name, pattern) for pattern in ignored):
            continue
        is_open = path.is_dir() and os.access(path, os.R_OK | os.X_OK) and depth < _DEEPEST_FOLDER
        if is_open and (follow_links or not path.is_symlink()):
            yield from visible_files(path, ignored, follow_links, depth + 1)
        else:
            yield path
