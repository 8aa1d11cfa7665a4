"""When work came in, and what the course's late-submission plug-in takes off for that."""

import logging
import math
import warnings
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from dateutil import parser, tz

from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.errors import CourseError
from course_lib.workflow.gradebook.results import Lateness, TaskResult

_LONGEST_TIMESTAMP = 100


def parse_timestamp(content: bytes) -> datetime | None:
    """In UTC, which is also the zone where none is given. Raises ValueError if it is no date.

    >>> str(parse_timestamp(b"2030-01-01 08:00:00 -0500"))
    '2030-01-01 13:00:00'
    """
    text = content.decode("utf-8-sig").strip()
    if not text:
        return None
    if len(text) > _LONGEST_TIMESTAMP:
        raise ValueError("too long for a date")
    rest, _, last = text.rpartition(" ")
    # nbgrader's exchange ends it with the name of any zone, such as America/New_York.
    zone = tz.gettz(last) if rest and last[0].isalpha() and ".." not in last else None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", parser.UnknownTimezoneWarning)
            # Read in two ways, which agree only if no part is missing or in doubt.
            date, year_first = rest if zone else text, text[:4].isdigit()
            moment = parser.parse(date, default=datetime(2000, 1, 1))
            again = parser.parse(date, default=datetime(2004, 3, 3), dayfirst=not year_first)
        if moment != again:
            raise ValueError("not one whole date")
        zoned: datetime = moment.replace(tzinfo=moment.tzinfo or zone or UTC)
        return zoned.astimezone(UTC).replace(tzinfo=None)
    except (OverflowError, parser.UnknownTimezoneWarning) as error:
        raise ValueError(str(error)) from None


class LatePolicy:
    def __init__(self, course: CourseFolder) -> None:
        self._course = course

    def penalties(
        self, student: str, tasks: Iterable[TaskResult], lateness: Lateness | None
    ) -> dict[str, float]:
        """By notebook, as in nbgrader, and on the points as they stand, marks included."""
        if lateness is None or not (seconds := lateness.late_by.total_seconds()):
            return {}
        scores: dict[str, float] = defaultdict(float)
        for task in tasks:
            scores[task.notebook] += task.points or 0.0
        try:
            with self._course.importing():
                asked = {name: self._ask(student, score, seconds) for name, score in scores.items()}
        except Exception as error:
            raise CourseError(
                f"The late-submission plug-in failed on the work of {student}: {error!r}"
            ) from error
        return {name: penalty for name, penalty in asked.items() if penalty}

    def _ask(self, student: str, score: float, seconds: float) -> float:
        penalty = float(self._plugin.late_submission_penalty(student, score, seconds) or 0)
        if math.isnan(penalty):
            raise ValueError("the penalty is not a number")
        return max(min(penalty, score), 0.0)

    @cached_property
    def _plugin(self) -> Any:
        from nbgrader.preprocessors import AssignLatePenalties

        step = AssignLatePenalties(config=self._course.config, log=logging.getLogger(__name__))
        step.init_plugin()
        return step.plugin_inst
