"""What markers enter in the gradebook, read and written as formgrader does."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.gradebook.connection import open_gradebook

TaskKey = tuple[str, str]  # Notebook and cell.
AnswerKey = tuple[str, str, str]  # Student, notebook and cell.


@dataclass(frozen=True, slots=True)
class ManualScore:
    points: float | None
    extra_credit: float
    needs_review: bool


@dataclass
class Marks:
    """What people have entered for one submission, and its penalty for lateness."""

    scores: dict[TaskKey, ManualScore] = field(default_factory=dict)
    comments: dict[TaskKey, str] = field(default_factory=dict)
    late_penalty: float = 0.0
    addresses: dict[str, str] = field(default_factory=dict)  # Each notebook's, in formgrader.


def read_marks(
    course: CourseFolder, assignment: str, cells: Collection[str] = ()
) -> dict[str, Marks]:
    """By student, for each submission that the gradebook has. `cells` are given even if blank."""
    from nbgrader.api import BaseCell, Comment, Grade, SubmittedNotebook

    marks: dict[str, Marks] = {}
    with open_gradebook(course) as gradebook:
        notebooks = _notebooks(gradebook.db, assignment)
        columns = SubmittedNotebook.id, SubmittedNotebook.late_submission_penalty
        for student, notebook, key, penalty in notebooks.add_columns(*columns):
            own = marks.setdefault(student, Marks())
            own.late_penalty += penalty or 0.0
            own.addresses[notebook] = f"formgrader/submissions/{key}"
        asked_for = BaseCell.name.in_(cells)
        scores = _entries(
            notebooks, Grade, Grade.manual_score, Grade.extra_credit, Grade.needs_manual_grade
        )
        entered = Grade.manual_score.is_not(None) | Grade.extra_credit.is_not(None)
        for student, notebook, cell, points, extra, review in scores.filter(entered | asked_for):
            marks[student].scores[notebook, cell] = ManualScore(points, extra or 0.0, review)
        comments = _entries(notebooks, Comment, Comment.manual_comment)
        entered = Comment.manual_comment != ""
        for student, notebook, cell, comment in comments.filter(entered | asked_for):
            marks[student].comments[notebook, cell] = comment or ""
    return marks


def enter_marks(
    course: CourseFolder, assignment: str, changes: Mapping[AnswerKey, Mapping[str, float | str]]
) -> None:
    """Set each answer's "mark", "comment" or both, all in one transaction."""
    from nbgrader.api import BaseCell, Comment, Grade

    with open_gradebook(course) as gradebook:
        notebooks = _notebooks(gradebook.db, assignment)
        changed = BaseCell.name.in_({cell for _, _, cell in changes})
        # One query for the class; `Gradebook.find_grade` makes one an answer.
        grades, comments = (
            {
                tuple(key): row
                for *key, row in _entries(notebooks, table).add_entity(table).filter(changed)
            }
            for table in (Grade, Comment)
        )
        for key, change in changes.items():
            if "mark" in change:
                grades[key].manual_score, grades[key].needs_manual_grade = change["mark"], False
            if "comment" in change:
                comments[key].manual_comment = change["comment"]
        gradebook.db.commit()


def _notebooks(db: Any, assignment: str) -> Any:
    """A query for the student and the name of each submitted notebook."""
    from nbgrader.api import Assignment, Notebook, SubmittedAssignment, SubmittedNotebook

    return (
        db.query(SubmittedAssignment.student_id, Notebook.name)
        .select_from(Assignment)
        .filter(Assignment.name == assignment)
        .join(SubmittedAssignment)
        .join(SubmittedNotebook, SubmittedNotebook.assignment_id == SubmittedAssignment.id)
        .join(Notebook, Notebook.id == SubmittedNotebook.notebook_id)
    )


def _entries(notebooks: Any, table: Any, *columns: Any) -> Any:
    """Widen that query to each of the notebooks' grades or comments: its cell, then `columns`."""
    from nbgrader.api import BaseCell, SubmittedNotebook

    entries = notebooks.join(table, table.notebook_id == SubmittedNotebook.id)
    return entries.join(BaseCell, BaseCell.id == table.cell_id).add_columns(BaseCell.name, *columns)
