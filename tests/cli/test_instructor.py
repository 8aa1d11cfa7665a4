"""An instructor's first ten minutes: init with a sample class, release, grade."""

import csv
import os
import sys
from contextlib import chdir
from unittest.mock import patch

import pytest

from course_lib.teaching.task import SEED_VARIABLE
from course_lib.workflow import materials
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.errors import CourseError
from course_lib.workflow.gradebook.current import read_results
from course_lib.workflow.gradebook.results import TaskOutcome
from tests.cli import running
from tests.workflow.grading.classroom import hand_in, snapshot

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Grading is isolated on Linux.")

A3 = "a3_cross_validation"
ASSIGNMENTS = [notebook.parent.name for notebook in materials.assignment_notebooks()]


def course_command(folder, *arguments):
    with chdir(folder):
        return running.course(*arguments)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("instructor")
    course_command(folder, "init", "course", "--sample-class", 8)
    with patch.dict(os.environ):
        course = CourseFolder.open(folder / "course")
        assert os.environ[SEED_VARIABLE] == str(course.seed())  # For stock nbgrader's kernels.
    return course


def test_the_folder_is_private_and_has_every_assignment(course):
    assert course.root.stat().st_mode & 0o077 == 0
    assert course.assignments() == ASSIGNMENTS


def test_init_again_changes_nothing(course):
    before = snapshot(course.root)
    assert "0 assignments added" in course_command(course.root, "init", ".", "--sample-class", 8)
    assert snapshot(course.root) == before


def test_init_refuses_a_folder_with_other_files(tmp_path):
    (tmp_path / "thesis.txt").touch()
    with pytest.raises(CourseError, match="holds other files"):
        course_command(tmp_path, "init", ".")


def test_synthetic_students_never_join_real_ones(tmp_path):
    course_command(tmp_path, "init", ".")
    (tmp_path / "submitted/s1" / A3).mkdir(parents=True)
    with pytest.raises(CourseError, match="has real submissions"):
        course_command(tmp_path, "init", ".", "--sample-class", 1)


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_each_assignment_can_be_released(course, name):
    assert "The blank earns none" in course_command(course.root, "release", name)
    assert "BEGIN" not in (course.release(name) / f"{name}.ipynb").read_text()


def test_grade_writes_the_csv_and_says_who_needs_attention(course, tmp_path):
    damaged = hand_in(course, "synthetic-=cut", {"\x1b[2J.ipynb": b"{"}, A3)
    printed = course_command(course.root, "grade", A3, "--csv", tmp_path / "scores.csv")
    assert "Needs attention (1):\n  synthetic-=cut (no score: truncated)\n    ?[2J" in printed
    assert "9/9" in printed

    rows = list(csv.DictReader((tmp_path / "scores.csv").read_text().splitlines()))
    *graded, ungraded = read_results(course, A3).students
    assert ungraded.student == damaged.parent.name
    assert [row["student_id"] for row in rows] == course.students(A3)
    assert [row["score"] and float(row["score"]) for row in rows] == [
        *(pytest.approx(each.score) for each in graded),
        "",
    ]
    wrong = [task for each in graded for task in each.tasks if task.outcome is TaskOutcome.WRONG]
    assert wrong
    assert all(task.mistake and task.section for task in wrong)
    assert [each.variant for each in graded] == [each.student for each in graded]
