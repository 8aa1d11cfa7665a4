"""Where submissions are graded: a few at a time, in processes on this machine."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from multiprocessing.process import BaseProcess

from threadpoolctl import threadpool_limits

from course_lib.workflow.errors import CourseError
from course_lib.workflow.grading.grader import GradedCopy, Grader, Submission
from course_lib.workflow.grading.proof import prove_solution

Grade = Callable[[Grader, Submission], GradedCopy]

_grader: Grader  # A worker's own, so that the assignment is not sent with every submission.


@dataclass(frozen=True)
class Workers:
    submit: Callable[[Grade, Submission], "Future[GradedCopy]"]
    count: Callable[[], int]

    def map(self, grade: Grade, submissions: Iterable[Submission]) -> Iterator[GradedCopy]:
        """In the order of finishing. Few are in memory at once, however large the class."""
        waiting = iter(submissions)
        running: set[Future[GradedCopy]] = set()
        while True:
            room = max(0, 3 * max(self.count(), 1) - len(running))
            running |= {self.submit(grade, each) for each in islice(waiting, room)}
            if not running:
                return
            done, running = wait(running, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in done)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def local_workers(grader: Grader, jobs: int) -> Iterator[Workers]:
    prove_solution(grader, strictly=False)
    # Forked, so that they have the libraries that judging the solution has just imported. A full
    # collection here, which a large class brings on, would copy every page that they share.
    gc.freeze()
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), _settle_in, (grader,))
    try:
        yield Workers(lambda grade, each: pool.submit(_call, grade, each), lambda: jobs)
    except BrokenProcessPool:
        raise CourseError(
            "A grading process was killed, perhaps for want of memory. The grades so far are "
            "kept: run the command again, with fewer --jobs."
        ) from None
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        gc.unfreeze()


def _settle_in(grader: Grader) -> None:
    global _grader
    _grader = grader
    gc.freeze()  # The parent's garbage has finalisers that only the parent can run.
    threadpool_limits(1)
    signal.signal(signal.SIGINT, lambda *_: os._exit(1))
    threading.Thread(target=_die_with, args=[multiprocessing.parent_process()], daemon=True).start()


def _die_with(parent: BaseProcess) -> None:
    """An orphan would keep the course folder locked and students' code running."""
    parent.join()
    os._exit(1)


def _call(grade: Grade, submission: Submission) -> GradedCopy:
    return grade(_grader, submission)
