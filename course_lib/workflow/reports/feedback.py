"""A student's feedback: one page, put where `nbgrader release_feedback` looks for it."""

import secrets
from datetime import timedelta
from functools import partial
from pathlib import Path

from course_lib.stats.display import count
from course_lib.workflow.course.folder import SECRET_FILE, TIMESTAMP_FILE, CourseFolder
from course_lib.workflow.files import write_atomically
from course_lib.workflow.gradebook.current import read_outline, read_results
from course_lib.workflow.gradebook.record_files import Outline
from course_lib.workflow.gradebook.results import (
    AssignmentResults,
    Lateness,
    StudentResult,
    SubmissionStatus,
)
from course_lib.workflow.html import render
from course_lib.workflow.reports.pictures import Pictures


def rewrite_feedback(course: CourseFolder, assignment: str) -> AssignmentResults:
    """Bring every feedback page up to date with the gradebook, and return what they show."""
    with course.lock():
        write = partial(_write_page, course, assignment, read_outline(course, assignment))
        return read_results(course, assignment, write)


def _write_page(
    course: CourseFolder, assignment: str, outline: Outline, result: StudentResult
) -> None:
    # Of the notes for the instructor, which can name classmates, only the first is ever shown.
    told_why = result.status not in (SubmissionStatus.GRADED, SubmissionStatus.NOT_GRADED)
    page = render(
        "feedback.html",
        assignment=assignment,
        result=result,
        questions=outline.tasks,
        pictures=Pictures(course.autograded(result.student, assignment)),
        dates=_dates(result.lateness),
        trouble=result.attention[0] if told_why else "",
    )
    folder = course.feedback(result.student, assignment)
    for notebook in outline.tasks:  # nbgrader's exchange fetches feedback by notebook.
        _update(folder / f"{notebook}.html", page.encode(errors="replace"))
    _copy_receipt(course.submitted(result.student, assignment), folder)


def _dates(lateness: Lateness | None) -> str:
    if lateness is None or not (lateness.late_by or lateness.extension):
        return ""
    handed_in, due = (f"{t.day} {t:%B %Y, %H:%M} UTC" for t in (lateness.handed_in, lateness.due))
    verdict = f"{_duration(lateness.late_by)} late" if lateness.late_by else "on time"
    extended = f", with your extension of {_duration(lateness.extension)}"
    return (
        f"Handed in {verdict}, on {handed_in}. Due on {due}{extended * bool(lateness.extension)}."
    )


def _duration(time: timedelta) -> str:
    """
    >>> _duration(timedelta(hours=49)), _duration(timedelta(seconds=20))
    ('2 days 1 hour', 'under a minute')
    """
    hours, minutes = divmod(time.seconds // 60, 60)
    parts = {"day": time.days, "hour": hours, "minute": minutes}
    return " ".join(count(n, unit) for unit, n in parts.items() if n) or "under a minute"


def _copy_receipt(submitted: Path, folder: Path) -> None:
    """The exchange files feedback by these two, and stops the whole class if one is missing."""
    for name, stand_in in ((TIMESTAMP_FILE, ""), (SECRET_FILE, secrets.token_hex(32))):
        original = submitted / name
        if original.is_file() and not original.is_symlink() and original.stat().st_size < 1000:
            _update(folder / name, original.read_bytes())
        elif not (folder / name).exists():
            write_atomically(folder / name, stand_in.encode())


def _update(path: Path, content: bytes) -> None:
    if not path.exists() or path.read_bytes() != content:
        write_atomically(path, content)
