"""Telling the gradebook which notebooks and cells an assignment has."""

import json
from collections.abc import Iterator
from typing import Any

from course_lib.workflow.assignment.model import Assignment, Worksheet
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.errors import CourseError
from course_lib.workflow.gradebook.connection import open_gradebook
from course_lib.workflow.gradebook.handout_files import keep_handouts
from course_lib.workflow.notebook.cells import grading, is_graded, is_locked


def register_assignment(course: CourseFolder, assignment: Assignment) -> None:
    """Bring the gradebook's notebooks and cells into line with the source, all or nothing.

    Unlike nbgrader, this can add and remove cells once there are submissions.
    """
    from nbgrader import api

    keep_handouts(course, assignment)
    with open_gradebook(course) as gradebook:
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
            table = api.GradeCell if is_graded(slot.cell) else api.TaskCell
            yield (table, slot.name), {"max_score": slot.points, "cell_type": slot.kind}
        if slot.is_answer:
            yield (api.SolutionCell, slot.name), {}
        if slot.has_points or slot.is_answer or is_locked(slot.cell):
            source = {
                "cell_type": slot.kind,
                "locked": is_locked(slot.cell),
                "source": slot.cell["source"],
                "checksum": grading(slot.cell).get("checksum"),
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
