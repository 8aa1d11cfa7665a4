"""Opening nbgrader's gradebook, telling it about an assignment, and reading marks from it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from course_lib.workflow.assignment.model import Assignment, Worksheet
from course_lib.workflow.errors import CourseError
from course_lib.workflow.notebook import handout

if TYPE_CHECKING:
    from nbgrader.api import Gradebook

TaskKey = tuple[str, str]  # Notebook and cell.


@dataclass(frozen=True, slots=True)
class Mark:
    manual_score: float | None
    extra_credit: float
    needs_review: bool


@dataclass
class Marks:
    """What people have entered for one submission, and its penalty for lateness."""

    scores: dict[TaskKey, Mark] = field(default_factory=dict)
    comments: dict[TaskKey, str] = field(default_factory=dict)
    late_penalty: float = 0.0


@contextmanager
def open_gradebook(db_url: str, course_id: str) -> Iterator["Gradebook"]:
    from nbgrader.api import Gradebook
    from sqlalchemy.exc import DatabaseError

    try:
        _stamp_if_new(db_url)
        with Gradebook(db_url, course_id) as gradebook:
            yield gradebook
    except DatabaseError as error:
        raise CourseError(
            f"The gradebook cannot be used: {error.orig}. If another program has it open, try "
            "again; if an older nbgrader made it, run `nbgrader db upgrade`."
        ) from error


def _stamp_if_new(db_url: str) -> None:
    """nbgrader would do this by running `alembic`, which is slow and need not be on the PATH."""
    import sqlalchemy
    from nbgrader.dbutil import ALEMBIC_DIR

    engine = sqlalchemy.create_engine(db_url)
    with engine.begin() as connection:
        if set(sqlalchemy.inspect(connection).get_table_names()) <= {"alembic_version"}:
            from alembic.runtime.migration import MigrationContext
            from alembic.script import ScriptDirectory

            MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
    engine.dispose()


def register_assignment(gradebook: "Gradebook", assignment: Assignment) -> None:
    """Bring the gradebook's notebooks and cells into line with the source, all or nothing.

    Unlike nbgrader, this can add and remove cells once there are submissions.
    """
    from nbgrader import api

    db = gradebook.db
    stored = db.query(api.Assignment).filter_by(name=assignment.name).one_or_none()
    if stored is None:
        db.add(stored := api.Assignment(assignment.name, course_id=gradebook.course_id))
    notebooks = {notebook.name: notebook for notebook in stored.notebooks}
    for worksheet in assignment.worksheets:
        notebook = notebooks.pop(worksheet.name, None)
        if notebook is None:
            db.add(notebook := api.Notebook(name=worksheet.name, assignment=stored))
        notebook.kernelspec = json.dumps(worksheet.handout["metadata"].get("kernelspec", {}))
        _register_cells(db, notebook, dict(_cell_rows(worksheet)))
    for notebook in notebooks.values():
        _register_cells(db, notebook, {})
        for row in (*notebook.submissions, notebook):
            db.delete(row)
    db.commit()


def _cell_rows(worksheet: Worksheet) -> Iterator[tuple[tuple[type, str | None], dict[str, Any]]]:
    from nbgrader import api

    for slot in worksheet.slots:
        if slot.has_points:
            table = api.GradeCell if handout.is_graded(slot.cell) else api.TaskCell
            yield (table, slot.name), {"max_score": slot.points, "cell_type": slot.kind}
        if slot.is_answer:
            yield (api.SolutionCell, slot.name), {}
        if slot.has_points or slot.is_answer or handout.is_locked(slot.cell):
            source = {
                "cell_type": slot.kind,
                "locked": handout.is_locked(slot.cell),
                "source": slot.cell["source"],
                "checksum": handout.grading(slot.cell).get("checksum"),
            }
            yield (api.SourceCell, slot.name), source


def _register_cells(db: Any, notebook: Any, wanted: dict[Any, dict[str, Any]]) -> None:
    cells = [*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells]
    stored = {(type(cell), cell.name): cell for cell in (*cells, *notebook.source_cells)}
    for (table, name), columns in wanted.items():
        if cell := stored.pop((table, name), None):
            for column, value in columns.items():
                setattr(cell, column, value)
        else:
            db.add(table(name=name, notebook=notebook, **columns))
    for cell in stored.values():
        if cell in cells:
            _remove_entries(db, notebook, cell)
        db.delete(cell)


def _remove_entries(db: Any, notebook: Any, cell: Any) -> None:
    from nbgrader.api import Comment, Grade

    grades = db.query(Grade).filter_by(cell_id=cell.id).all()
    comments = db.query(Comment).filter_by(cell_id=cell.id).all()
    marked = any(grade.manual_score is not None or grade.extra_credit for grade in grades)
    if marked or any(comment.manual_comment for comment in comments):
        raise CourseError(
            f"The cell “{cell.name}” of {notebook.name}.ipynb has marks or comments, and is no "
            "longer in the source. Put it back with the same ID and kind (0 points will do), "
            "or clear them in formgrader."
        )
    for entry in (*grades, *comments):
        db.delete(entry)


def read_marks(gradebook: "Gradebook", assignment: str) -> dict[str, Marks]:
    """By student, for each submission that the gradebook has."""
    from nbgrader import api

    handed_in, notebook = api.SubmittedAssignment, api.SubmittedNotebook

    def rows(*columns: Any) -> Any:
        query = gradebook.db.query(handed_in.student_id, *columns).select_from(api.Assignment)
        query = query.filter(api.Assignment.name == assignment).join(handed_in)
        return query.join(notebook, notebook.assignment_id == handed_in.id)

    def entries(table: Any, *columns: Any) -> Any:
        query = rows(api.Notebook.name, api.BaseCell.name, *columns)
        query = query.join(api.Notebook, api.Notebook.id == notebook.notebook_id)
        query = query.join(table, table.notebook_id == notebook.id)
        return query.join(api.BaseCell, api.BaseCell.id == table.cell_id)

    marks: dict[str, Marks] = {}
    for student, penalty in rows(notebook.late_submission_penalty):
        marks.setdefault(student, Marks()).late_penalty += penalty or 0.0
    grade = api.Grade
    scores = entries(grade, grade.manual_score, grade.extra_credit, grade.needs_manual_grade)
    entered = grade.manual_score.is_not(None) | grade.extra_credit.is_not(None)
    for student, sheet, cell, score, extra, review in scores.filter(entered):
        marks[student].scores[sheet, cell] = Mark(score, extra or 0.0, review)
    comments = entries(api.Comment, api.Comment.manual_comment)
    for student, sheet, cell, comment in comments.filter(api.Comment.manual_comment != ""):
        marks[student].comments[sheet, cell] = comment
    return marks
