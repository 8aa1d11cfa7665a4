"""A learner's workspace: their own copy of the lessons and assignments."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from course_lib.teaching.progress_log import LOG_NAME, find_workspace
from course_lib.workflow import materials
from course_lib.workflow.errors import CourseError
from course_lib.workflow.files import write_atomically
from course_lib.workflow.notebook.cells import Notebook
from course_lib.workflow.notebook.files import notebook_bytes, read_notebook
from course_lib.workflow.notebook.handout import make_handout, without_outputs

DEFAULT_FOLDER = Path("workspace")
# The pages that lessons link to, and that those pages link to in turn.
LEARNER_PAGES = ("glossary", "which-method", "learning", "library", "trees", "own-data", "data")


def locate(folder: Path | None) -> Path:
    """The folder named, or else the workspace that the user is in, or else the default."""
    return (folder or find_workspace(Path.cwd()) or DEFAULT_FOLDER).expanduser().resolve()


def top_up(workspace: Path) -> list[Path]:
    """Add whatever the workspace lacks, touch nothing that it has, and say what was added."""
    if workspace.exists() and not workspace.is_dir():
        raise CourseError(f"{workspace} is a file. Name a folder for the workspace.")
    if (workspace / "assignments" / "source").is_dir():
        raise CourseError(
            f"{workspace} holds the course's own sources. Name another folder for your work, "
            "as in `course start workspace`."
        )
    workspace.mkdir(parents=True, exist_ok=True)
    (workspace / LOG_NAME).touch()
    added = []
    for name, make_content in _contents():
        if not os.path.lexists(workspace / name):
            # A half-written file would never be replaced, since existing files count as work.
            write_atomically(workspace / name, make_content())
            added.append(name)
    return added


def lesson_path(source: Path) -> Path:
    return Path("notebooks", source.name)


def assignment_path(source: Path) -> Path:
    return Path("assignments", source.parent.name, source.name)


def _contents() -> Iterator[tuple[Path, Callable[[], bytes]]]:
    def converted(convert: Callable[[Notebook], Notebook], source: Path) -> bytes:
        return notebook_bytes(convert(read_notebook(source)))

    for source in materials.lesson_notebooks():
        yield lesson_path(source), partial(converted, without_outputs, source)
    for source in materials.assignment_notebooks():
        yield assignment_path(source), partial(converted, make_handout, source)
    for page in materials.DOCS.glob("*.md"):
        if page.stem in LEARNER_PAGES:
            yield Path("docs", page.name), page.read_bytes
