"""What markers said of answers that have since been replaced, in records/NAME/earlier_marks/."""

from collections.abc import Mapping
from typing import Any

from course_lib.workflow import versioned_json
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.gradebook.results import TaskResult

_VERSION = 1


class EarlierMarks:
    def __init__(self, course: CourseFolder, assignment: str, student: str) -> None:
        self._path = course.records(assignment) / "earlier_marks" / f"{student}.json"

    def change_answer(
        self,
        task: TaskResult,
        old_answer: str,
        grade: Any,
        comments: Mapping[str, Any],
        is_adjusted: bool,
    ) -> bool:
        """Leave the comments with the old answer, and say whether its mark now needs review.

        An answer that comes back gets back what it had. `grade` and `comments` are gradebook rows.
        An adjustment belongs to no one answer: it stands until it is withdrawn.
        """
        is_markers = task.by_hand and not is_adjusted
        saved = versioned_json.load(self._path, _VERSION).get("tasks", {})
        by_answer = saved.setdefault(f"{task.notebook}/{task.name}", {})
        leaving = {
            "mark": grade.manual_score if is_markers and not grade.needs_manual_grade else None,
            "comments": {
                c: row.manual_comment for c, row in comments.items() if row.manual_comment
            },
        }
        nothing: dict[str, Any] = {"mark": None, "comments": {}}
        returning = by_answer.get(task.answer, nothing)
        # A run that was killed after this change finds the new answer's entries there already.
        if leaving != by_answer.get(old_answer, nothing) and (
            leaving != returning or old_answer not in by_answer
        ):
            by_answer[old_answer] = leaving
            versioned_json.save(self._path, _VERSION, {"tasks": saved})
        for cell, row in comments.items():
            row.manual_comment = returning["comments"].get(cell)
        is_marked = is_markers and returning["mark"] is not None
        if is_marked:
            grade.manual_score = returning["mark"]
        grade.needs_manual_grade = not is_marked
        return grade.manual_score is not None and not is_marked
