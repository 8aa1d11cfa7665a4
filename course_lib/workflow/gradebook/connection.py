"""Opening nbgrader's gradebook. Its rows never leave this folder: callers get plain data."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.errors import CourseError
from course_lib.workflow.gradebook.stray import bring_home

if TYPE_CHECKING:
    from nbgrader.api import Gradebook


@contextmanager
def open_gradebook(course: CourseFolder) -> Iterator["Gradebook"]:
    """The first use in a process costs seconds."""
    from nbgrader.api import Gradebook
    from sqlalchemy.exc import DatabaseError

    try:
        bring_home(course)
        _stamp_if_new(course.db_url)
        with Gradebook(course.db_url, course.course_id) as gradebook:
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
