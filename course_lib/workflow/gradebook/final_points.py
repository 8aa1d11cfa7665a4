"""The grader's findings with people's marks, comments and adjustments on top."""

from collections.abc import Mapping
from dataclasses import replace

from course_lib.workflow.gradebook.adjustments import Entry
from course_lib.workflow.gradebook.marks import AnswerKey, ManualScore, Marks
from course_lib.workflow.gradebook.record_files import Outline, Record
from course_lib.workflow.gradebook.results import Adjustment, StudentResult, TaskOutcome, TaskResult
from course_lib.workflow.wording import number_text


def marked_result(
    record: Record, outline: Outline, marks: Marks, adjusted: Mapping[AnswerKey, Entry]
) -> StudentResult:
    tasks = []
    for task in record.tasks:
        key = task.notebook, task.name
        cells = outline.commented_cells(*key)
        comments = filter(None, (marks.comments.get((task.notebook, cell)) for cell in cells))
        task = replace(task, comment="\n\n".join(comments))
        if mark := marks.scores.get(key):
            task = _with_mark(task, mark, adjusted.get((record.student, *key)))
        tasks.append(task)
    to_review = [
        f"The answer to “{cell}” has changed since it was marked; the mark stands until reviewed."
        for (notebook, cell), mark in marks.scores.items()
        if mark.needs_review and mark.points is not None and f"{notebook}/{cell}" in record.revised
    ]
    result = StudentResult(
        student=record.student,
        status=record.status,
        max_score=outline.max_score,
        tasks=tuple(tasks),
        variant=record.variant,
        repairs=record.repairs,
    )
    return replace(result, attention=(*record.attention, *to_review, *result.held_back))


def _with_mark(task: TaskResult, mark: ManualScore, logged: Entry | None) -> TaskResult:
    points = task.points if mark.points is None else mark.points
    if points is None:
        return task
    if points > task.max_points:
        given, most = number_text(points), number_text(task.max_points)
        held = f"it was given {given} points, and is now out of {most}; mark or adjust it again"
        return replace(task, points=None, held=held)
    total = points + mark.extra_credit
    unadjusted = points if task.by_hand else task.points
    if logged and logged.points == mark.points:  # Otherwise formgrader has had the last word.
        adjustment = Adjustment(task.points if logged.mark is None else logged.mark, logged.reason)
    elif total != unadjusted:
        adjustment = Adjustment(unadjusted)
    else:
        return replace(task, points=total, held="")
    task = replace(task, points=total, held="", adjustment=adjustment)
    if task.by_hand or total < task.max_points or not total:
        return task
    # The instructor has overruled the diagnosis, so it is neither shown nor counted.
    return replace(task, outcome=TaskOutcome.RIGHT, message="", mistake=None, section=None)
