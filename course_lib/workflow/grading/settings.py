"""What the instructor can choose about a run of the grader."""

from dataclasses import dataclass, field

from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.files import MEGABYTE
from course_lib.workflow.grading.sandbox.messages import Limits


@dataclass(frozen=True)
class Settings:
    limits: Limits = field(default_factory=Limits)
    jobs: int | None = None  # By default, one for each core.
    isolated: bool = True
    scheduler: str | None = None  # A Dask scheduler's address.
    force: bool = False  # Grade even what has not changed.


def limits_for(course: CourseFolder, seconds: float | None, megabytes: int) -> Limits:
    """Without `seconds`, the course's own nbgrader setting holds; "no limit" means a day."""
    if seconds is None:
        inherited = course.setting("ExecutePreprocessor.timeout", Limits.seconds)
        configured = course.setting("Execute.timeout", inherited)
        seconds = configured if configured and configured > 0 else 86_400
    return Limits(seconds=float(seconds), memory=megabytes * MEGABYTE)
