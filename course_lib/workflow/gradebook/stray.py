"""Recovering a gradebook that was kept outside its course folder.

nbgrader puts the folder's path into a URL unquoted. A "?" then cuts the path short and "%41"
becomes "A", so the gradebook lands elsewhere, where folders of similar names share it.
"""

import logging
import sqlite3
from contextlib import closing
from pathlib import Path

from course_lib.workflow.course.folder import CONFIG_FILE, GRADEBOOK_FILE, CourseFolder
from course_lib.workflow.files import write_atomically

_SETTING = """

# Added by `course`: unquoted, this folder's name leads nbgrader to a gradebook outside it.
from pathlib import Path
from urllib.parse import quote

gradebook = Path(__file__).resolve().parent / {path!r}
c.CourseDirectory.db_url = "sqlite:///" + quote(str(gradebook))
"""


def bring_home(course: CourseFolder) -> None:
    """Copy in the stray gradebook if there is one, and point stock nbgrader at the right file."""
    from sqlalchemy import make_url

    inside, config = course.root / GRADEBOOK_FILE, course.home / CONFIG_FILE
    stray = Path(make_url(f"sqlite:///{inside}").database or "")
    if stray == inside or course.setting("CourseDirectory.db_url", None):
        return
    if not inside.exists() and stray.is_file() and _has_used_a_gradebook(course):
        _copy_own_part(course, stray, inside)
        stray.chmod(0o600)
        logging.getLogger(__name__).warning(
            f"The gradebook was outside the course folder, at {stray}, and has been copied in. "
            "Delete that file once you have run `course report` in every folder that shared it. "
            "Where two such folders had the same student and assignment, check the marks."
        )
    path = GRADEBOOK_FILE if course.home == course.root else str(inside)
    text, setting = config.read_bytes() if config.exists() else b"", _SETTING.format(path=path)
    if setting.encode() not in text:
        write_atomically(config, text + setting.encode())


def _has_used_a_gradebook(course: CourseFolder) -> bool:
    released = any(course.release(name).is_dir() for name in course.assignments())
    return released or bool(course.graded_assignments())


def _copy_own_part(course: CourseFolder, stray: Path, inside: Path) -> None:
    from nbgrader.api import Gradebook, SubmittedAssignment
    from sqlalchemy import URL

    partial = inside.with_name(f".{inside.name}.partial")
    with closing(sqlite3.connect(stray)) as old, closing(sqlite3.connect(partial)) as new:
        old.backup(new)
    with Gradebook(URL.create("sqlite", database=str(partial)), course.course_id) as book:
        work = [(each.name, each.student_id) for each in book.db.query(SubmittedAssignment)]
        own = {
            (name, student)
            for name, student in work
            if course.submitted(student, name).is_dir() or course.autograded(student, name).is_dir()
        }
        for name, student in set(work) - own:
            book.remove_submission(name, student)
        for student in {who for _, who in work} - {who for _, who in own}:
            book.remove_student(student)
    partial.replace(inside)
