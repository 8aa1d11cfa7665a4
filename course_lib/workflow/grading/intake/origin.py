"""Signs that work was done on something other than the course's hand-out. None changes a score."""

from collections.abc import Iterable, Iterator

from course_lib.teaching.exercise import PUBLIC_SOLUTION
from course_lib.workflow.assignment.model import Worksheet
from course_lib.workflow.gradebook.results import TaskResult
from course_lib.workflow.grading.intake.reading import StudentCell
from course_lib.workflow.notebook.edition import edition_in, edition_of
from course_lib.workflow.notebook.regions import Region
from course_lib.workflow.wording import some


def is_same_edition(worksheet: Worksheet, cells: list[StudentCell]) -> bool:
    return edition_of(worksheet.handout) == edition_in(cell.source for cell in cells)


def notes_on_origin(worksheet: Worksheet, cells: list[StudentCell]) -> Iterator[str]:
    texts = [cell.source for cell in cells]
    if any(map(Region.HIDDEN_TESTS.is_in, texts)):
        yield "The notebook holds hidden tests, as a source notebook does and a hand-out does not."
    ours, theirs = edition_of(worksheet.handout), edition_in(texts)
    if theirs and theirs != ours:
        yield f"The notebook is of private edition {theirs}, which is not this course's edition."
    elif ours and not theirs:
        yield (
            f"The notebook does not name this course's edition, {ours}. It may be the public "
            "hand-out, which sets other tasks."
        )


def notes_on_public_solutions(tasks: Iterable[TaskResult]) -> Iterator[str]:
    """One such answer is easily a slip, so it takes two."""
    matching = [task.name for task in tasks if task.mistake == PUBLIC_SOLUTION]
    if len(matching) > 1:
        yield (
            f"{len(matching)} answers fit the public edition's tasks rather than this "
            f"course's: {some(matching)}."
        )
