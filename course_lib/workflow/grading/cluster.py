"""Grading on a Dask cluster. Workers share no disk: files travel with the tasks."""

import pickle
import threading
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from course_lib.workflow.assignment.model import Assignment
from course_lib.workflow.errors import CourseError
from course_lib.workflow.grading.grader import GradedCopy, Grader, Submission
from course_lib.workflow.grading.proof import prove_solution
from course_lib.workflow.grading.sandbox.launcher import fork_server
from course_lib.workflow.grading.sandbox.messages import Limits
from course_lib.workflow.grading.workers import Grade, Workers

SECONDS_TO_CONNECT = 20

# On a worker: its grader for each run, kept for as long as Dask keeps that run's job.
_graders: "weakref.WeakKeyDictionary[_Job, Grader]" = weakref.WeakKeyDictionary()
_graders_lock = threading.Lock()


@dataclass(frozen=True, eq=False)
class _Job:
    assignment: Assignment
    limits: Limits
    private: tuple[Path, ...]
    isolated: bool


@contextmanager
def cluster_workers(
    address: str, assignment: Assignment, limits: Limits, private: list[Path], isolated: bool
) -> Iterator[Workers]:
    job = _Job(assignment, limits, tuple(private), isolated)
    with _connect(address) as client:
        from distributed import KilledWorker

        # A task rather than scattered data, so that Dask can remake it when a worker is lost.
        shared = client.submit(pickle.loads, pickle.dumps(job), pure=False)
        executor = client.get_executor(pure=False)
        try:
            executor.submit(_get_ready, shared).result()  # A faulty assignment must change nothing.
            yield Workers(
                submit=lambda grade, each: executor.submit(_call, shared, grade, _Parcel(each)),
                count=lambda: sum(client.nthreads().values()),
            )
        except KilledWorker as error:
            raise CourseError(
                "Dask's workers keep dying. The grades so far are kept: see the workers' logs, "
                "and run the command again."
            ) from error
        finally:
            executor.shutdown(wait=False)


class _Parcel:
    """Keeps Dask from searching a submission for tasks and keys."""

    def __init__(self, submission: Submission) -> None:
        self.submission = submission


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise CourseError(
            "--scheduler needs Dask: install this course with its `cluster` extra, here and on "
            "every worker."
        ) from None
    try:
        client = Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CourseError(f"There is no Dask scheduler at {address}: {error}") from None
    try:
        client.wait_for_workers(1, timeout=SECONDS_TO_CONNECT)
    except TimeoutError:
        client.close()
        raise CourseError(f"The Dask scheduler at {address} has no workers.") from None
    return client


def _get_ready(job: _Job) -> None:
    with _graders_lock:
        if job not in _graders:
            _graders[job] = _start_grader(job)


def _call(job: _Job, grade: Grade, parcel: _Parcel) -> GradedCopy:
    _get_ready(job)
    return grade(_graders[job], parcel.submission)


def _start_grader(job: _Job) -> Grader:
    """Each machine proves the solution for itself: one of them may lack a library."""
    with ExitStack() as stack:
        server = stack.enter_context(fork_server(job.assignment.modules, job.private, job.isolated))
        grader = Grader(job.assignment, job.limits, server)
        prove_solution(grader, strictly=False)
        weakref.finalize(job, stack.pop_all().close)
        return grader
