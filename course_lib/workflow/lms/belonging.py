"""Whether a download is of the assignment that it was given to."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.errors import CourseError
from course_lib.workflow.notebook.cells import Notebook, grade_id
from course_lib.workflow.notebook.files import read_notebook
from course_lib.workflow.notebook.regions import as_shown

_SUBMISSIONS_READ = 60
_NOTEBOOKS_READ = 10  # Of each.
_LEAST_SHARE = 0.1  # Of the hand-out, below which a notebook is another course's.
_FEWEST_STRANGERS = 3


def notebooks_under(folder: Path) -> Iterator[Notebook]:
    """Those that can be read. The grader names the others."""
    for path in islice(sorted(folder.rglob("*.ipynb")), _NOTEBOOKS_READ):
        with suppress(CourseError):
            yield read_notebook(path)


def require_belonging(
    course: CourseFolder, assignment: str, submissions: list[Path], download: str
) -> None:
    """One student's wrong file is the grader's to flag; most of the class's is the wrong zip."""
    handouts = {name: _handed_out(course, name) for name in course.assignments()}
    sample = submissions[:: 1 + len(submissions) // _SUBMISSIONS_READ]
    traits = [found for folder in sample if (found := _traits(notebooks_under(folder)))]
    votes = Counter(_likeliest(found, assignment, handouts) for found in traits)
    for name, notebooks in votes.most_common(1):
        if notebooks <= votes[assignment]:
            return
        if name:
            raise CourseError(
                f"{download} holds work on {name}, not on {assignment}, so nothing was filed. "
                f"Give it to `course grade {name}`."
            )
        if notebooks >= _FEWEST_STRANGERS and not votes[assignment]:
            raise CourseError(
                f"No notebook in {download} is like the hand-out of {assignment}, so nothing was "
                "filed. Is it the right download? To grade it anyway, put each student's files "
                f"in {course.submitted('STUDENT', assignment)}."
            )


def _handed_out(course: CourseFolder, assignment: str) -> set[str]:
    sources = list(notebooks_under(course.source(assignment)))
    for cell in (cell for source in sources for cell in source["cells"]):
        with suppress(CourseError):  # A source that is being edited must not stop the filing.
            cell["source"] = as_shown(cell["source"])
    return _traits(sources)


def _traits(notebooks: Iterable[Notebook]) -> set[str]:
    """Cell names and lines of text: one or the other outlasts any editor."""
    cells = [cell for notebook in notebooks for cell in notebook["cells"]]
    lines = {line.strip() for cell in cells for line in cell["source"].splitlines()}
    return (lines | {f"\n{name}" for name in map(grade_id, cells) if name}) - {""}


def _likeliest(traits: set[str], assignment: str, handouts: dict[str, set[str]]) -> str | None:
    """Another assignment must win clearly, on what sets the two apart."""
    shared = {name: traits & handout for name, handout in handouts.items()}
    own, best = shared[assignment], max(shared, key=lambda name: len(shared[name]))
    is_like = {name: len(shared[name]) >= _LEAST_SHARE * len(handouts[name]) for name in shared}
    if is_like[best] and len(shared[best] - own) > 2 * len(own - shared[best]):
        return best
    return assignment if is_like[assignment] else None
