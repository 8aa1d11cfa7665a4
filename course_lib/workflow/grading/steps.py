"""Grading a class: find what has changed, grade it, record it, and write the feedback."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from importlib.util import find_spec

from course_lib.workflow.assignment.model import Assignment
from course_lib.workflow.assignment.source import imported_modules, load_assignment
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.course.snapshot import read_files
from course_lib.workflow.errors import CourseError
from course_lib.workflow.gradebook.current import is_current, rewrite_feedback
from course_lib.workflow.gradebook.database import read_marks, register_assignment
from course_lib.workflow.gradebook.record_files import Outline, Record, Records
from course_lib.workflow.gradebook.results import AssignmentResults, Status
from course_lib.workflow.grading.cluster import cluster_workers
from course_lib.workflow.grading.grader import Grader, Submission
from course_lib.workflow.grading.proof import prove_solution
from course_lib.workflow.grading.sandbox.launcher import fork_server
from course_lib.workflow.grading.sandbox.messages import MEGABYTE, Limits
from course_lib.workflow.grading.saving import Recorder
from course_lib.workflow.grading.workers import local_workers, usable_cores

Progress = Callable[[int, int], None]  # Told how many are done, and of how many.


@dataclass(frozen=True)
class Settings:
    limits: Limits = field(default_factory=Limits)
    jobs: int | None = None  # By default, one for each core.
    isolated: bool = True
    scheduler: str | None = None  # A Dask scheduler's address.
    force: bool = False  # Grade even what has not changed.


@dataclass(frozen=True)
class Run:
    results: AssignmentResults
    graded_now: tuple[str, ...]


def limits_for(course: CourseFolder, seconds: float | None, megabytes: int) -> Limits:
    """Without `seconds`, the course's own nbgrader setting holds; "no limit" means a day."""
    if seconds is None:
        inherited = course.setting("ExecutePreprocessor.timeout", Limits.seconds)
        configured = course.setting("Execute.timeout", inherited)
        seconds = configured if configured and configured > 0 else 86_400
    return Limits(seconds=float(seconds), memory=megabytes * MEGABYTE)


def grade_class(
    course: CourseFolder, name: str, settings: Settings, progress: Progress = lambda *_: None
) -> Run:
    course.require(name)
    if not course.students(name):
        raise CourseError(
            f"There are no submissions in {course.submitted('STUDENT', name)}. Put them there, "
            f"or name a download: `course grade {name} submissions.zip`."
        )
    with course.lock():
        graded = _grade_what_changed(course, name, settings, progress)
        return Run(rewrite_feedback(course, name), tuple(graded))


def _grade_what_changed(
    course: CourseFolder, name: str, settings: Settings, progress: Progress
) -> list[str]:
    private = course.private_paths()
    with ExitStack() as stack:
        if not settings.scheduler:  # It loads its libraries while this process loads nbgrader.
            modules = imported_modules(course, name)
            server = stack.enter_context(fork_server(modules, private, settings.isolated))
        assignment = load_assignment(course, name)
        gradebook = stack.enter_context(course.gradebook())
        students = _to_grade(course, assignment, settings, set(read_marks(gradebook, name)))
        gradebook.db.rollback()  # Formgrader must not wait on an open transaction.
        if students:
            if settings.scheduler:
                pool = cluster_workers(
                    settings.scheduler, assignment, settings.limits, private, settings.isolated
                )
            else:
                grader = Grader(assignment, settings.limits, server)
                prove_solution(grader, strictly=False)
                pool = local_workers(grader, min(settings.jobs or usable_cores(), len(students)))
            workers = stack.enter_context(pool)
        register_assignment(gradebook, assignment)
        Records(course, name).save_outline(Outline.of(assignment))
        if students:
            recorder = Recorder(course, assignment, gradebook)
            progress(0, len(students))
            for done, graded in enumerate(workers.grade(_read(course, name, students)), start=1):
                recorder.record(graded)
                progress(done, len(students))
    return students


def _to_grade(
    course: CourseFolder, assignment: Assignment, settings: Settings, in_gradebook: set[str]
) -> list[str]:
    records = Records(course, assignment.name)

    def is_settled(student: str) -> bool:
        record = records.get(student)
        if record is None or _could_fare_better(record, settings.limits):
            return False
        digest = read_files(course, course.submitted(student, assignment.name)).digest
        return is_current(record, assignment.fingerprint, digest, student in in_gradebook)

    return [s for s in course.students(assignment.name) if settings.force or not is_settled(s)]


def _could_fare_better(record: Record, limits: Limits) -> bool:
    return (
        record.status is Status.NOT_GRADED
        or record.limits_hit not in (None, repr(limits))
        or any(name != "__main__" and find_spec(name) for name in record.missing_modules)
    )


def _read(course: CourseFolder, name: str, students: list[str]) -> Iterator[Submission]:
    for student in students:
        graded_before = course.autograded(student, name)
        earlier = read_files(course, graded_before) if graded_before.is_dir() else None
        yield Submission(student, read_files(course, course.submitted(student, name)), earlier)
