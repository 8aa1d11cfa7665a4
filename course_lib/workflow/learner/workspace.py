"""A learner's workspace: their own copy of the lessons and assignments."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from course_lib.teaching.progress_log import LOG_NAME, find_workspace
from course_lib.workflow import materials
from course_lib.workflow.errors import CourseError
from course_lib.workflow.files import digest, unused_path, write_atomically
from course_lib.workflow.learner.handouts import shipped_as
from course_lib.workflow.notebook.cells import Notebook
from course_lib.workflow.notebook.files import notebook_bytes, read_notebook
from course_lib.workflow.notebook.handout import make_handout, unanswered, without_outputs

DEFAULT_FOLDER = Path("workspace")
EARLIER_FOLDER = "earlier"
# The pages that lessons link to, and those that a learner looks up from there.
LEARNER_PAGES = (
    "glossary",
    "which-method",
    "learning",
    "library",
    "trees",
    "own-data",
    "scikit-learn",
    "data",
)
_VERSION_KEY = "will_it_predict_version"
_LINK_TO_A_FILE = re.compile(r"\[([^\[\]]+)\]\((?![a-z]+:|#)([^)#\s]+)[^)\s]*\)")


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


def require_workspace(workspace: Path) -> None:
    if not (workspace / LOG_NAME).is_file():
        raise CourseError(f"{workspace} is not a workspace. `course start` makes one.")


def is_outdated(copy: Notebook, lesson: Notebook) -> bool:
    """Whether the copy was made from another version of the lesson, whatever was typed in it."""
    metadata = copy.get("metadata")
    made_from = metadata.get(_VERSION_KEY) if isinstance(metadata, dict) else None
    return _version(lesson) not in (made_from, _version(copy))


def update(workspace: Path) -> dict[Path, Path]:
    """Put today's files in place of older ones, and say where each of those has moved to.

    An assignment that has been begun stays, since it is scored by the questions that it asks.
    """
    require_workspace(workspace)
    moved = {}
    for name in list(_outdated(workspace)):
        kept = unused_path(workspace / EARLIER_FOLDER / name)
        kept.parent.mkdir(parents=True, exist_ok=True)
        (workspace / name).rename(kept)
        moved[name] = kept.relative_to(workspace)
    top_up(workspace)
    return moved


def _outdated(workspace: Path) -> Iterator[Path]:
    for source in materials.lesson_notebooks():
        with suppress(CourseError):
            if is_outdated(read_notebook(workspace / lesson_path(source)), read_notebook(source)):
                yield lesson_path(source)
    for name in map(assignment_path, materials.assignment_notebooks()):
        with suppress(CourseError):
            shipped = shipped_as(copy := read_notebook(workspace / name))
            if shipped and shipped.is_earlier:
                blank = unanswered(shipped.handout, shipped.handout)
                if unanswered(copy, shipped.handout) == blank:
                    yield name
    for name, make_content in _contents():
        page = workspace / name
        if name.suffix == ".md" and page.is_file() and page.read_bytes() != make_content():
            yield name


def lesson_path(source: Path) -> Path:
    return Path("notebooks", source.name)


def assignment_path(source: Path) -> Path:
    return Path("assignments", source.parent.name, source.name)


def _contents() -> Iterator[tuple[Path, Callable[[], bytes]]]:
    def converted(convert: Callable[[Notebook], Notebook], source: Path) -> bytes:
        return notebook_bytes(convert(read_notebook(source)))

    for source in materials.lesson_notebooks():
        yield lesson_path(source), partial(converted, _lesson_copy, source)
    for source in materials.assignment_notebooks():
        yield assignment_path(source), partial(converted, make_handout, source)
    for page in materials.DOCS.glob("*.md"):
        if page.stem in LEARNER_PAGES:
            yield Path("docs", page.name), partial(_page_copy, page)


def _lesson_copy(lesson: Notebook) -> Notebook:
    metadata = {**lesson["metadata"], _VERSION_KEY: _version(lesson)}
    return {**without_outputs(lesson), "metadata": metadata}


def _version(lesson: Notebook) -> str:
    return digest([cell["source"] for cell in lesson["cells"]], {})[:16]


def _page_copy(page: Path) -> bytes:
    """A link to a page that workspaces lack becomes its words."""

    def kept(link: re.Match[str]) -> str:
        return link[0] if link[2].removesuffix(".md") in LEARNER_PAGES else link[1]

    return _LINK_TO_A_FILE.sub(kept, page.read_text("utf-8")).encode()
