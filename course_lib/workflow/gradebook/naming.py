"""Finding the student and the graded cell that an instructor names."""

from difflib import get_close_matches

from course_lib.workflow.errors import CourseError
from course_lib.workflow.gradebook.record_files import Outline
from course_lib.workflow.gradebook.results import AssignmentResults, StudentResult
from course_lib.workflow.wording import some, task_label


def find_student(results: AssignmentResults, name: str) -> StudentResult:
    """Refuses a student who has no score."""
    students = {each.student: each for each in results.students}
    if (found := students.get(name)) is None:
        alike = [each for each in students if name.casefold() in each.casefold()]
        alike = alike or get_close_matches(name, students)
        hint = f"Did you mean {some(alike, most=5)}?" if alike else "See submitted/ for the IDs."
        raise CourseError(f"{results.assignment} has no work by {name!r}. {hint}")
    if found.score is None:
        raise CourseError(f"{name} has no score ({found.status}). {' '.join(found.attention)}")
    return found


def find_cell(outline: Outline, name: str) -> tuple[str, str]:
    """A graded cell's notebook and ID. The ID of the answer that it tests will do as well."""
    cells = [(notebook, cell) for notebook, tasks in outline.tasks.items() for cell in tasks]
    found = [key for key in cells if name in (key[1], "/".join(key))]
    found = found or [key for key in cells if name in outline.commented_cells(*key)]
    if len(found) != 1:
        labels = (task_label(*key, len(outline.tasks) > 1) for key in found or cells)
        fault = "Several graded cells are" if found else "No graded cell is"
        raise CourseError(f"{fault} called {name!r}. Choose from: {some(labels, most=100)}.")
    return found[0]
