"""Whose score a run of the grader changed, from what to what, and in which task."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from course_lib.workflow import versioned_json
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.gradebook.adjustments import AdjustmentLog
from course_lib.workflow.gradebook.final_points import marked_result
from course_lib.workflow.gradebook.marks import Marks, read_marks
from course_lib.workflow.gradebook.record_files import RecordStore
from course_lib.workflow.wording import task_label

_VERSION = 1
_PENALTY = "late penalty"
Move = tuple[float | None, float | None]  # From and to. None is no points.


@dataclass(frozen=True)
class Change:
    student: str
    score: Move
    parts: dict[str, Move]  # By task.


@contextmanager
def noting_changes(course: CourseFolder, assignment: str) -> Iterator[list[Change]]:
    """The list is filled at the end. What a killed run changed is listed by the next."""
    course.require(assignment)
    path = course.records(assignment) / "before_regrade.json"
    before = versioned_json.load(path, _VERSION).get("students") or _stored_scores(
        course, assignment
    )
    if before:
        versioned_json.save(path, _VERSION, {"students": before})
    changes: list[Change] = []
    try:
        yield changes
    except Exception:
        if before and _stored_scores(course, assignment) == before:
            path.unlink()
        raise
    after = _stored_scores(course, assignment) if before else {}
    for student in sorted(before.keys() & set(course.students(assignment))):
        old, new = before[student], after.get(student, {"score": None, "parts": {}})
        moves = {
            part: (old["parts"].get(part), new["parts"].get(part))
            for part in old["parts"] | new["parts"]
        }
        parts = {part: move for part, move in moves.items() if move[0] != move[1]}
        if parts:
            changes.append(Change(student, (old["score"], new["score"]), parts))
    path.unlink(missing_ok=True)


def _stored_scores(course: CourseFolder, assignment: str) -> dict[str, Any]:
    """The scores as they were last worked out, however outdated. They are never served."""
    records = RecordStore(course, assignment)
    if (outline := records.outline()) is None:
        return {}
    marks, adjusted = read_marks(course, assignment), AdjustmentLog(course, assignment).standing()
    several, scores = len(outline.tasks) > 1, {}
    for student in course.students(assignment):
        if (record := records.get(student)) and record.tasks:
            own = marks.get(student, Marks())
            tasks = marked_result(record, outline, own, adjusted).tasks
            parts = {task_label(t.notebook, t.name, several): t.points for t in tasks}
            penalty = sum(own.penalties.values(), 0.0)
            score = max(0.0, sum(filter(None, parts.values())) - penalty)
            scores[student] = {"score": score, "parts": parts | {_PENALTY: penalty}}
    return scores
