from dataclasses import replace

import psutil
import pytest

from course_lib.workflow.errors import CourseError
from course_lib.workflow.gradebook.current import read_results
from course_lib.workflow.grading.steps import grade_class
from tests.workflow.grading.classroom import (
    FULL,
    PATIENT,
    Paper,
    edit_source,
    grade,
    hand_in,
    make_course,
    mixed_class,
    wait_until,
)

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster():
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        yield cluster


def test_a_worker_lost_midway_changes_no_grade_and_isolation_holds(cluster, tmp_path):
    course = make_course(tmp_path)
    work, deserved = mixed_class(24)
    secret = course.source("ps1") / "ps1.ipynb"
    work["reader"] = Paper(typical=f"open({str(secret)!r})\ntypical = 3")
    for student, paper in work.items():
        hand_in(course, student, paper)
    lost = []

    def kill_a_busy_worker(done, total):
        if done >= 4 and not lost:
            busy = [each for each in cluster.scheduler.workers.values() if each.processing]
            lost.extend(psutil.Process(each.pid) for each in busy[:1])
            for worker in lost:
                worker.kill()

    settings = replace(PATIENT, scheduler=cluster.scheduler_address)
    grade_class(course, "ps1", settings, kill_a_busy_worker)
    results = read_results(course, "ps1")
    assert lost
    assert {each.student: each.score for each in results.students} == deserved | {
        "reader": FULL - 4
    }
    assert "PermissionError" in results.students[0].tasks[2].message
    workers = [psutil.Process(each.pid) for each in cluster.scheduler.workers.values()]
    wait_until(lambda: not any(worker.children() for worker in workers))


def test_a_library_that_a_worker_lacks_stops_the_run(cluster, tmp_path):
    course = make_course(tmp_path)
    edit_source(course, "setup", "import numpy", "import no_such_library, numpy")
    with pytest.raises(CourseError, match="Install no_such_library"):
        grade(course, {"a": Paper()}, replace(PATIENT, scheduler=cluster.scheduler_address))
    assert not course.records("ps1").exists()


def test_an_address_that_is_none_is_refused(tmp_path):
    with pytest.raises(CourseError, match="no Dask scheduler at nonsense://"):
        grade(make_course(tmp_path), {"a": Paper()}, replace(PATIENT, scheduler="nonsense://"))
