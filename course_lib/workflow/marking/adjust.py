"""`course adjust`: the instructor's last word on one graded cell."""

from datetime import UTC, datetime

from course_lib.workflow.assignment.handouts import TaskKey
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.errors import CourseError
from course_lib.workflow.gradebook.adjustments import AdjustmentLog, Entry
from course_lib.workflow.gradebook.current import read_outline, read_results
from course_lib.workflow.gradebook.marks import enter_marks, read_marks
from course_lib.workflow.gradebook.naming import find_cell, find_student
from course_lib.workflow.gradebook.results import AssignmentResults, StudentResult, TaskResult
from course_lib.workflow.reports.class_report import write_report
from course_lib.workflow.reports.feedback import rewrite_feedback
from course_lib.workflow.wording import number_text

ALL_HELD_BACK = "*"
LONGEST_REASON = 5_000


def adjust(
    course: CourseFolder,
    assignment: str,
    student: str,
    cell: str,
    points: float | None,
    reason: str,
) -> list[str]:
    """Set the cell's points or, with None, withdraw its adjustment. Say what changed."""
    reason = reason.strip().encode(errors="replace").decode()
    if points is not None and not reason:
        raise CourseError("Give a --reason. The student sees it in their feedback.")
    if len(reason) > LONGEST_REASON:
        raise CourseError(f"The reason is past the limit of {LONGEST_REASON:,} characters.")
    with course.lock():
        before = read_results(course, assignment)
        key = find_cell(read_outline(course, assignment), cell)
        chosen = _choose(before, student, key)
        most = _task(chosen[0], key).max_points
        if points is not None and not 0 <= points <= most:
            raise CourseError(f"“{key[1]}” takes 0 to {number_text(most)} points; got {points:g}.")
        _record(course, assignment, chosen, key, points, reason)
        after = rewrite_feedback(course, assignment)
        write_report(course, after)
    lines = [_change(old, find_student(after, old.student), key) for old in chosen]
    return [*lines, f"The feedback is up to date. For the LMS, run `course export {assignment}`."]


def adjustment_log(course: CourseFolder, assignment: str) -> list[str]:
    course.require(assignment)
    lines = [
        f"{entry.time}  {entry.student}  {entry.cell}  "
        f"{'withdrawn' if entry.points is None else number_text(entry.points)}  {entry.reason}"
        for entry in AdjustmentLog(course, assignment).entries
    ]
    return lines or [f"`course adjust` has changed nothing in {assignment}."]


def _choose(results: AssignmentResults, student: str, key: TaskKey) -> list[StudentResult]:
    if student != ALL_HELD_BACK:
        return [find_student(results, student)]
    if held := [each for each in results.students if each.tasks and _task(each, key).held]:
        return held
    raise CourseError(f"Nobody's points for “{key[1]}” are held back.")


def _record(
    course: CourseFolder,
    assignment: str,
    students: list[StudentResult],
    key: TaskKey,
    points: float | None,
    reason: str,
) -> None:
    log, marks = AdjustmentLog(course, assignment), read_marks(course, assignment, {key[1]})
    standing, now = log.standing(), f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC"
    entries = []
    for each in students:
        entered = marks[each.student].scores[key].points
        last = standing.get((each.student, *key))
        if last and last.points == entered:
            mark = last.mark
        else:  # On a test, whatever was entered is itself an adjustment.
            mark = entered if _task(each, key).by_hand else None
            if points is None and mark == entered:
                raise CourseError(f"{each.student} has no adjustment to “{key[1]}” to withdraw.")
        entries.append(Entry(now, each.student, *key, points, reason, mark))
    changes = {(e.student, *key): {"mark": e.mark if points is None else points} for e in entries}
    # In the order in which a kill between the two leaves no adjustment without its entry.
    if points is None:
        enter_marks(course, assignment, changes)
        log.add(entries)
    else:
        log.add(entries)
        enter_marks(course, assignment, changes)


def _task(result: StudentResult, key: TaskKey) -> TaskResult:
    return next(task for task in result.tasks if (task.notebook, task.name) == key)


def _change(old: StudentResult, new: StudentResult, key: TaskKey) -> str:
    values = _task(old, key).points, _task(new, key).points, old.score, new.score
    was, now, score_was, score = ("none" if v is None else number_text(v) for v in values)
    return (
        f"{old.student}: “{key[1]}” goes from {was} to {now}, and the score"
        f"{' so far' * new.awaits_marking} from {score_was} to {score}."
    )
