"""Saving a graded submission: to autograded/, then the gradebook, then its record."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from course_lib.workflow.assignment.model import Assignment
from course_lib.workflow.course.folder import SEED_FILE, TIMESTAMP_FILE, CourseFolder
from course_lib.workflow.course.seed import pin_seed
from course_lib.workflow.files import write_atomically
from course_lib.workflow.gradebook.adjustments import AdjustmentLog
from course_lib.workflow.gradebook.connection import open_gradebook
from course_lib.workflow.gradebook.earlier_marks import EarlierMarks
from course_lib.workflow.gradebook.record_files import Outline, Record, RecordStore
from course_lib.workflow.gradebook.registering import register_assignment
from course_lib.workflow.gradebook.results import SubmissionStatus, TaskOutcome

if TYPE_CHECKING:
    from nbgrader.api import Gradebook


def adopt_assignment(course: CourseFolder, assignment: Assignment) -> None:
    """Make this the version that grades are saved under and read against."""
    register_assignment(course, assignment)
    pin_seed(course.root / SEED_FILE, assignment.seed)
    RecordStore(course, assignment.name).save_outline(Outline.of(assignment))


@contextmanager
def saving_grades(
    course: CourseFolder, assignment: Assignment
) -> Iterator[Callable[[Record, dict[str, bytes]], None]]:
    """Yield what saves a student's record and their files for autograded/."""
    with open_gradebook(course) as gradebook:
        yield _Saver(course, assignment, gradebook).save


class _Saver:
    """Each step can be repeated, so a run that is killed between two of them loses nothing."""

    def __init__(self, course: CourseFolder, assignment: Assignment, book: "Gradebook") -> None:
        self._course, self._assignment, self._db = course, assignment, book.db()
        self._records = RecordStore(course, assignment.name)
        self._outline = Outline.of(assignment)
        self._adjusted = AdjustmentLog(course, assignment.name).standing()
        stored = book.find_assignment(assignment.name)
        self._assignment_id = stored.id
        self._notebook_ids = {notebook.name: notebook.id for notebook in stored.notebooks}
        self._graded_cell_ids = {
            notebook.name: {c.name: c.id for c in (*notebook.grade_cells, *notebook.task_cells)}
            for notebook in stored.notebooks
        }
        self._commented_cell_ids = {
            notebook.name: {c.name: c.id for c in (*notebook.solution_cells, *notebook.task_cells)}
            for notebook in stored.notebooks
        }

    def save(self, record: Record, files: dict[str, bytes]) -> None:
        earlier = self._records.get(record.student) or replace(record, tasks=())
        if record.status in (SubmissionStatus.GRADED, SubmissionStatus.EARLIER_WORK_KEPT):
            folder = self._course.autograded(record.student, self._assignment.name)
            was_dated = (folder / TIMESTAMP_FILE).exists()
            _replace_contents(folder, self._assignment.fixed_files | files)
            with self._db.no_autoflush:
                record = replace(record, revised=self._enter(record, earlier, was_dated))
        else:
            record = replace(
                record,
                earlier_tasks=earlier.tasks or earlier.earlier_tasks,
                revised=earlier.revised,
                handout=earlier.handout,
            )
        self._records.save(record)

    def _enter(self, record: Record, earlier: Record, was_dated: bool) -> tuple[str, ...]:
        """Write the grades in one transaction, and say which marks are now up for review."""
        from nbgrader import api

        before = {
            (task.notebook, task.name): task.answer
            for task in earlier.tasks or earlier.earlier_tasks
        }
        # An edit to the source can change which text counts as the answer, too.
        resubmitted = not earlier.tasks or earlier.submission_digest != record.submission_digest
        revised = set(earlier.revised)
        earlier_marks = EarlierMarks(self._course, self._assignment.name, record.student)
        student = self._row(api.Student, None, id=record.student)
        submission = self._row(
            api.SubmittedAssignment,
            student,
            assignment_id=self._assignment_id,
            student_id=record.student,
        )
        if was_dated:  # That date was the earlier files'. Reading the results enters the new one.
            submission.timestamp = None
        for name, notebook_id in self._notebook_ids.items():
            notebook = self._row(
                api.SubmittedNotebook,
                submission,
                assignment_id=submission.id,
                notebook_id=notebook_id,
            )
            tasks = {task.name: task for task in record.tasks if task.notebook == name}
            comments = self._entries(api.Comment, notebook, self._commented_cell_ids[name])
            grades = self._entries(api.Grade, notebook, self._graded_cell_ids[name])
            for cell, grade in grades.items():
                task = tasks[cell]
                entry = self._adjusted.get((record.student, name, cell))
                if entry and grade in self._db.new:
                    grade.manual_score = entry.points  # The gradebook was lost; the log was not.
                    grade.needs_manual_grade = False
                grade.auto_score = task.points
                if (old := before.get((name, cell), task.answer)) != task.answer:
                    own = {c: comments[c] for c in self._outline.commented_cells(name, cell)}
                    own = own if resubmitted else {}
                    is_adjusted = entry is not None and entry.points == grade.manual_score
                    if earlier_marks.change_answer(task, old, grade, own, is_adjusted):
                        revised.add(f"{name}/{cell}")
                if grade.manual_score is None:
                    grade.needs_manual_grade = task.points is None
            for cell, comment in comments.items():
                blank = cell in tasks and tasks[cell].outcome is TaskOutcome.NOT_ATTEMPTED
                comment.auto_comment = "No response." if blank else None
        self._db.commit()
        return tuple(sorted(revised))

    def _row(self, table: Any, owner: Any, **key: str) -> Any:
        return next(self._stored(table, owner, **key), None) or self._added(table, **key)

    def _entries(self, table: Any, notebook: Any, cell_ids: dict[str, str]) -> dict[str, Any]:
        # Naming the cells lets the database use its index, so the last student is as quick.
        named = table.cell_id.in_(cell_ids.values())
        stored = {
            r.cell_id: r for r in self._stored(table, notebook, named, notebook_id=notebook.id)
        }
        return {
            name: stored.get(cell_id)
            or self._added(table, cell_id=cell_id, notebook_id=notebook.id)
            for name, cell_id in cell_ids.items()
        }

    def _stored(self, table: Any, owner: Any, *conditions: Any, **key: str) -> Iterator[Any]:
        """A new row owns none, and asking would cost more than grading a small notebook."""
        if owner not in self._db.new:
            yield from self._db.query(table).filter_by(**key).filter(*conditions)

    def _added(self, table: Any, **key: str) -> Any:
        """With its ID already, so that all of a student's rows are written together."""
        from nbgrader.api import new_uuid

        self._db.add(row := table(**{"id": new_uuid(), **key}))
        return row


def _replace_contents(folder: Path, files: dict[str, bytes]) -> None:
    """The notebooks are never absent, since they may be the only copy of earlier work."""
    for path in folder.iterdir() if folder.exists() else ():
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        elif path.name not in files:
            path.unlink()
    for name, content in files.items():
        write_atomically(folder / name, content)
