"""An assignment's results as they stand. Every command reads them here.

What took running the students' code is stored, and is served only while the source, the seed and
the submission are those that it came from. Marks, ceilings, adjustments and penalties are worked
out afresh on each reading.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime

from course_lib.data.variants import PLACEHOLDER_ID
from course_lib.workflow.assignment.source import load_assignment
from course_lib.workflow.course.folder import TIMESTAMP_FILE, CourseFolder
from course_lib.workflow.course.snapshot import Files, read_files
from course_lib.workflow.errors import CourseError
from course_lib.workflow.gradebook.adjustments import AdjustmentLog
from course_lib.workflow.gradebook.final_points import marked_result
from course_lib.workflow.gradebook.lateness import LatePolicy, parse_timestamp
from course_lib.workflow.gradebook.marks import Marks, enter_penalties, read_marks
from course_lib.workflow.gradebook.record_files import Outline, Record, RecordStore
from course_lib.workflow.gradebook.results import (
    AssignmentResults,
    Lateness,
    StudentResult,
    SubmissionStatus,
    TaskResult,
)
from course_lib.workflow.wording import some

_NOT_GRADED = "This work has not been graded yet. Run `course grade`."
_NO_DATE = f"{TIMESTAMP_FILE} holds no date that is beyond doubt, so lateness is unknown."


def read_term(course: CourseFolder) -> list[AssignmentResults]:
    """The results of every assignment that has submissions."""
    course.require_sources()
    return [read_results(course, name) for name in course.assignments() if course.students(name)]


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
    """One student at a time, with their answers. A grade that is out of date is no grade.

    Penalties that have changed are copied to the gradebook, so that nbgrader's tools agree.
    """
    outline = read_outline(course, assignment)
    if load_assignment(course, assignment).fingerprint != outline.fingerprint:
        raise CourseError(
            f"The source of {assignment}, or the seed, has changed since it was graded, so its "
            f"scores may be out of date. Run `course grade {assignment}`; marks are kept."
        )
    marks, adjusted = read_marks(course, assignment), AdjustmentLog(course, assignment).standing()
    records, policy = RecordStore(course, assignment), LatePolicy(course)
    outdated = {}
    for student in course.students(assignment):
        record, own = records.get(student), marks.get(student, Marks())
        submitted = read_files(course, course.submitted(student, assignment))
        if record and is_current(record, outline.fingerprint, submitted.digest, student in marks):
            result = marked_result(record, outline, own, adjusted)
        else:
            result = StudentResult(
                student, SubmissionStatus.NOT_GRADED, outline.max_score, attention=(_NOT_GRADED,)
            )
        if result.tasks:
            if result.status is SubmissionStatus.EARLIER_WORK_KEPT:
                submitted = _earlier_files(course, student, assignment)
            result, dated = _with_penalty(result, submitted, own, policy)
            if dated != (own.handed_in, own.penalties):
                outdated[student] = dated
        page = course.feedback(student, assignment) / f"{next(iter(outline.tasks))}.html"
        yield replace(result, feedback=page)
    if outdated:
        enter_penalties(course, assignment, outdated)


def is_current(record: Record, fingerprint: str, digest: str, in_gradebook: bool) -> bool:
    """Whether the record is of this assignment and these files, and the gradebook has it too."""
    same = (record.assignment_fingerprint, record.submission_digest) == (fingerprint, digest)
    return same and (in_gradebook or not record.tasks)


def read_outline(course: CourseFolder, assignment: str) -> Outline:
    course.require(assignment)
    if outline := RecordStore(course, assignment).outline():
        return outline
    course.require_sources()  # Its grades may be under its old name.
    raise CourseError(f"{assignment} has not been graded yet. Run `course grade {assignment}`.")


def _earlier_files(course: CourseFolder, student: str, assignment: str) -> Files:
    folder = course.autograded(student, assignment)
    return read_files(course, folder) if folder.is_dir() else Files({})


def _with_penalty(
    result: StudentResult, files: Files, marks: Marks, policy: LatePolicy
) -> tuple[StudentResult, tuple[datetime | None, dict[str, float]]]:
    """The result, and the date and penalties that the gradebook should have."""
    try:
        handed_in = parse_timestamp(files.contents.get(TIMESTAMP_FILE, b"")) or marks.handed_in
    except ValueError:
        handed_in, result = None, replace(result, attention=(*result.attention, _NO_DATE))
    lateness = None
    if handed_in and marks.due:
        lateness = Lateness(handed_in, marks.due + marks.extension, marks.extension)
    penalties = policy.penalties(result.student, result.tasks, lateness)
    result = replace(result, lateness=lateness, late_penalty=sum(penalties.values(), 0.0))
    return result, (handed_in, penalties)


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
