"""A bare course folder and made-up results, for tests that need no grading."""

import json

from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.gradebook.results import (
    AssignmentResults,
    StudentResult,
    SubmissionStatus,
    TaskOutcome,
    TaskResult,
)


def bare_course(root):
    for name in ("ps1", "ps2"):
        (root / "source" / name).mkdir(parents=True)
        (root / "source" / name / f"{name}.ipynb").write_text('{"cells": []}')
    return CourseFolder.open(root)


def notebook(text="", typed_id="your-id"):
    cells = [{"cell_type": "code", "source": [f'STUDENT_ID = "{typed_id}"\n', text]}]
    return json.dumps({"cells": cells}, indent=1).encode()


def filed(course, assignment="ps1"):
    """Each student's files and their contents."""
    homes = {who: course.submitted(who, assignment) for who in course.students(assignment)}
    return {
        who: {
            f.relative_to(home).as_posix(): f.read_bytes() for f in home.rglob("*") if f.is_file()
        }
        for who, home in homes.items()
    }


def result(student, points, feedback=None):
    """Out of 8. `points` is a number, None for unmarked work, or the status of ungraded work."""
    if isinstance(points, SubmissionStatus):
        return StudentResult(student, points, 8, feedback=feedback)
    task = TaskResult("ps1", "only", 8, points, TaskOutcome.WRITTEN, by_hand=True)
    return StudentResult(student, SubmissionStatus.GRADED, 8, (task,), feedback=feedback)


def results(course, points, assignment="ps1"):
    """`points` for the students filed under `assignment`, in order, each with a feedback page."""
    students = []
    for student, earned in zip(course.students(assignment), points, strict=True):
        page = course.feedback(student, assignment) / "page.html"
        page.parent.mkdir(parents=True, exist_ok=True)
        page.write_text(f"For {student}", encoding="utf-8")
        students.append(result(student, earned, page))
    return AssignmentResults(assignment, 8, tuple(students))
