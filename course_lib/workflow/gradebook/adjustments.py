"""The log of `course adjust`. The points themselves are in the gradebook, as formgrader's are."""

from dataclasses import asdict, dataclass

from course_lib.workflow import versioned_json
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.gradebook.marks import AnswerKey

_VERSION = 1


@dataclass(frozen=True)
class Entry:
    time: str
    student: str
    notebook: str
    cell: str
    points: float | None  # None withdraws the adjustment.
    reason: str
    mark: float | None  # The marker's, which a withdrawal brings back.


class AdjustmentLog:
    def __init__(self, course: CourseFolder, assignment: str) -> None:
        self._path = course.records(assignment) / "adjustments.json"
        saved = versioned_json.load(self._path, _VERSION).get("entries", [])
        self.entries = [Entry(**entry) for entry in saved]

    def add(self, entries: list[Entry]) -> None:
        self.entries += entries
        versioned_json.save(
            self._path, _VERSION, {"entries": [asdict(each) for each in self.entries]}
        )

    def standing(self) -> dict[AnswerKey, Entry]:
        """Each answer's last adjustment, unless it was withdrawn."""
        last = {(each.student, each.notebook, each.cell): each for each in self.entries}
        return {key: entry for key, entry in last.items() if entry.points is not None}
