"""Grading, step by step: a class, then one submission."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace

from course_lib.workflow.assignment.model import Assignment
from course_lib.workflow.assignment.source import imported_modules, load_assignment
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.errors import CourseError
from course_lib.workflow.gradebook.handout_files import earlier_handouts
from course_lib.workflow.gradebook.results import SubmissionStatus
from course_lib.workflow.gradebook.saving import adopt_assignment, saving_grades
from course_lib.workflow.grading.cluster import cluster_workers
from course_lib.workflow.grading.grader import GradedCopy, Grader, Submission
from course_lib.workflow.grading.intake.reading import Unreadable
from course_lib.workflow.grading.pending import (
    popular_libraries,
    read_submissions,
    students_to_grade,
)
from course_lib.workflow.grading.sandbox.launcher import fork_server
from course_lib.workflow.grading.settings import Settings
from course_lib.workflow.grading.versions import run_as_answered
from course_lib.workflow.grading.workers import Workers, local_workers, usable_cores

Progress = Callable[[int, int], None]  # Told how many are done, and of how many.


def grade_class(
    course: CourseFolder, name: str, settings: Settings, progress: Progress = lambda *_: None
) -> list[str]:
    """Grade and save what is new or changed, and say whose it was."""
    course.require_submissions(name)
    with course.lock(), _warming_up(course, name, settings) as start_workers:
        assignment = load_assignment(course, name)
        students = students_to_grade(course, assignment, settings)
        if not students:
            adopt_assignment(course, assignment)
            return []
        assignment = replace(assignment, earlier=earlier_handouts(course, assignment))
        # Workers first grade the instructor's solution, so a faulty assignment changes nothing.
        with start_workers(assignment, len(students)) as workers:
            adopt_assignment(course, assignment)
            submissions = read_submissions(course, name, students)
            with saving_grades(course, assignment) as save:
                progress(0, len(students))
                for done, graded in enumerate(workers.map(grade_submission, submissions), start=1):
                    save(graded.record, graded.files)
                    progress(done, len(students))
    return students


def grade_submission(grader: Grader, submission: Submission) -> GradedCopy:
    """Only a fault of the machine is raised: no submission can stop the rest of the class."""
    try:
        # intake/ puts their work in our notebooks, sandbox/ runs it, and scoring/ gives points.
        status, work, findings, handout = run_as_answered(grader, submission)
        graded = grader.with_score(submission, status, work, findings)
        return replace(graded, record=replace(graded.record, handout=handout))
    except Unreadable as problem:
        return grader.without_score(submission, problem.status, problem.attention)
    except CourseError:
        raise
    except Exception as error:
        fault = f"The grader failed on this work, and will try again next time: {error!r:.300}"
        return grader.without_score(submission, SubmissionStatus.NOT_GRADED, (fault,))


@contextmanager
def _warming_up(
    course: CourseFolder, name: str, settings: Settings
) -> Iterator[Callable[[Assignment, int], AbstractContextManager[Workers]]]:
    """Yield what starts the workers. A local sandbox loads its libraries while we load nbgrader."""
    private, limits, isolated = course.private_paths(), settings.limits, settings.isolated
    if address := settings.scheduler:
        yield lambda assignment, _: cluster_workers(address, assignment, limits, private, isolated)
        return
    jobs = settings.jobs or usable_cores()
    modules = imported_modules(course, name) | popular_libraries(course, name)
    with fork_server(modules, private, isolated) as server:
        yield lambda assignment, most: local_workers(
            Grader(assignment, limits, server), min(jobs, most)
        )
