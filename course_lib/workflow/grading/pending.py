"""Which submissions are waiting for a grade."""

from collections.abc import Iterator
from dataclasses import asdict
from importlib.util import find_spec

from course_lib.workflow.assignment.model import Assignment
from course_lib.workflow.assignment.source import imports_in
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.course.snapshot import read_files
from course_lib.workflow.gradebook.current import is_current
from course_lib.workflow.gradebook.marks import read_marks
from course_lib.workflow.gradebook.record_files import Record, RecordStore
from course_lib.workflow.gradebook.results import SubmissionStatus
from course_lib.workflow.grading.grader import Submission
from course_lib.workflow.grading.sandbox.messages import Limits
from course_lib.workflow.grading.settings import Settings

# A fixed list, so that no submission chooses what runs outside the sandbox.
_SLOW_TO_IMPORT = frozenset({"matplotlib.pyplot", "pandas", "scipy.stats", "seaborn"})
_SAMPLE = 10


def popular_libraries(course: CourseFolder, name: str) -> frozenset[str]:
    """What a sample of the class imports, which is quicker to load once than for each student."""
    students = course.students(name)
    sample = students[:: len(students) // _SAMPLE + 1]
    folders = (read_files(course, course.submitted(student, name)) for student in sample)
    files = (file for folder in folders for file in folder.contents.items())
    return _SLOW_TO_IMPORT & imports_in(text for file, text in files if file.endswith(".ipynb"))


def students_to_grade(
    course: CourseFolder, assignment: Assignment, settings: Settings
) -> list[str]:
    in_gradebook = set(read_marks(course, assignment.name))
    records = RecordStore(course, assignment.name)

    def is_settled(student: str) -> bool:
        record = records.get(student)
        if record is None or _could_fare_better(record, settings.limits):
            return False
        digest = read_files(course, course.submitted(student, assignment.name)).digest
        return is_current(record, assignment.fingerprint, digest, student in in_gradebook)

    return [s for s in course.students(assignment.name) if settings.force or not is_settled(s)]


def _could_fare_better(record: Record, limits: Limits) -> bool:
    return (
        record.status is SubmissionStatus.NOT_GRADED
        or record.limits_hit not in (None, asdict(limits))
        or any(name != "__main__" and find_spec(name) for name in record.missing_modules)
    )


def read_submissions(course: CourseFolder, name: str, students: list[str]) -> Iterator[Submission]:
    records = RecordStore(course, name)
    for student in students:
        graded_before = course.autograded(student, name)
        earlier = read_files(course, graded_before) if graded_before.is_dir() else None
        files, record = read_files(course, course.submitted(student, name)), records.get(student)
        yield Submission(student, files, earlier, record.handout if record else None)
