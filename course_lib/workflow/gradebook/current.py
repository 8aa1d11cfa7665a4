"""An assignment's results as they stand: the grader's findings with the markers' work on top."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from course_lib.data.variants import PLACEHOLDER_ID
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.course.snapshot import read_files
from course_lib.workflow.errors import CourseError
from course_lib.workflow.gradebook.marks import Marks, read_marks
from course_lib.workflow.gradebook.record_files import Outline, Record, Records
from course_lib.workflow.gradebook.results import (
    AssignmentResults,
    Status,
    StudentResult,
    TaskResult,
)
from course_lib.workflow.wording import some

_NOT_GRADED = "This work has not been graded yet. Run `course grade`."


def read_results(
    course: CourseFolder, assignment: str, visit: Callable[[StudentResult], None] = lambda _: None
) -> AssignmentResults:
    """One result for each folder under submitted/. Only `visit` sees the text of the answers."""
    shared: dict[TaskResult, TaskResult] = {}  # Without their answers, most are equal.
    students = []
    for result in results_in_full(course, assignment):
        visit(result)
        tasks = (replace(task, answer="") for task in result.tasks)
        students.append(replace(result, tasks=tuple(shared.setdefault(t, t) for t in tasks)))
    max_score = read_outline(course, assignment).max_score
    return AssignmentResults(assignment, max_score, _flag_shared_variants(students))


def results_in_full(course: CourseFolder, assignment: str) -> Iterator[StudentResult]:
    """One student at a time, with their answers. A grade that is out of date is no grade."""
    outline = read_outline(course, assignment)
    marks = read_marks(course, assignment)
    records = Records(course, assignment)
    for student in course.students(assignment):
        record = records.get(student)
        submitted = read_files(course, course.submitted(student, assignment))
        if record and is_current(record, outline.fingerprint, submitted.digest, student in marks):
            result = _marked(record, outline, marks.get(student, Marks()))
        else:
            result = StudentResult(
                student, Status.NOT_GRADED, outline.max_score, attention=(_NOT_GRADED,)
            )
        page = course.feedback(student, assignment) / f"{next(iter(outline.tasks))}.html"
        yield replace(result, feedback=page)


def is_current(record: Record, fingerprint: str, digest: str, in_gradebook: bool) -> bool:
    """Whether the record is of this assignment and these files, and the gradebook has it too."""
    same = (record.assignment_fingerprint, record.submission_digest) == (fingerprint, digest)
    return same and (in_gradebook or not record.tasks)


def read_outline(course: CourseFolder, assignment: str) -> Outline:
    course.require(assignment)
    if outline := Records(course, assignment).outline():
        return outline
    raise CourseError(f"{assignment} has not been graded yet. Run `course grade {assignment}`.")


def _marked(record: Record, outline: Outline, marks: Marks) -> StudentResult:
    to_review = [
        f"The answer to “{cell}” has changed since it was marked; the mark stands until reviewed."
        for (notebook, cell), mark in marks.scores.items()
        if mark.needs_review and f"{notebook}/{cell}" in record.revised
    ]
    return StudentResult(
        student=record.student,
        status=record.status,
        max_score=outline.max_score,
        tasks=tuple(_marked_task(task, outline, marks) for task in record.tasks),
        late_penalty=marks.late_penalty,
        variant=record.variant,
        repairs=record.repairs,
        attention=(*record.attention, *to_review),
    )


def _marked_task(task: TaskResult, outline: Outline, marks: Marks) -> TaskResult:
    points = task.points
    if mark := marks.scores.get((task.notebook, task.name)):
        points = points if mark.points is None else mark.points
        points = None if points is None else points + mark.extra_credit
    cells = outline.tasks[task.notebook][task.name]["commented_cells"]
    comments = filter(None, (marks.comments.get((task.notebook, cell)) for cell in cells))
    return replace(task, points=points, comment="\n\n".join(comments))


def _flag_shared_variants(results: list[StudentResult]) -> tuple[StudentResult, ...]:
    sharing: dict[str | None, list[str]] = defaultdict(list)
    for result in results:
        if result.variant not in (None, PLACEHOLDER_ID):
            sharing[result.variant].append(result.student)

    def flagged(result: StudentResult) -> StudentResult:
        students = sharing.get(result.variant, [])
        if len(students) < 2:
            return result
        others = some((other for other in students if other != result.student), most=5)
        flag = f"Has the same STUDENT_ID, “{result.variant}”, as {others}."
        return replace(result, attention=(*result.attention, flag))

    return tuple(map(flagged, results))
