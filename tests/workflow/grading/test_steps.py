"""Nothing is lost: not by a second run, a changed test, a resubmission, a fault or a kill."""

import shutil
import subprocess
from dataclasses import replace

import nbformat
import psutil
import pytest

from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.errors import CourseError
from course_lib.workflow.gradebook.connection import open_gradebook
from course_lib.workflow.gradebook.current import read_results
from course_lib.workflow.gradebook.record_files import RecordStore
from course_lib.workflow.gradebook.results import SubmissionStatus
from course_lib.workflow.grading.grader import Grader
from course_lib.workflow.grading.pending import popular_libraries
from course_lib.workflow.grading.settings import limits_for
from course_lib.workflow.grading.steps import grade_class
from course_lib.workflow.reports.feedback import rewrite_feedback
from tests import commands
from tests.workflow.grading.classroom import (
    FULL,
    PATIENT,
    QUICK,
    SOURCE,
    Paper,
    check,
    edit_source,
    grade,
    hand_in,
    has_ended,
    make_course,
    mixed_class,
    notebook_of,
    notes,
    scores,
    snapshot,
    wait_until,
)


@pytest.fixture(scope="module")
def marked_once(tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("marked"))
    grade(course, {"a": {"ps1.ipynb": Paper(), "timestamp.txt": b"2030-01-01"}, "b": Paper()})
    with open_gradebook(course) as gradebook:
        mark = gradebook.find_grade("why", "ps1", "ps1", "a")
        mark.manual_score, mark.needs_manual_grade = 2, False
        gradebook.find_comment("why", "ps1", "ps1", "a").manual_comment = "Say why."
        gradebook.db.commit()
    return course.root


@pytest.fixture
def course(marked_once, tmp_path):
    """Students a and b have full marks, and a has 2 more for the written answer."""
    return CourseFolder.open(shutil.copytree(marked_once, tmp_path / "course"))


def test_a_second_run_grades_only_what_changed_and_shows_new_marks(course):
    hand_in(course, "b", Paper(total="total = len"))
    assert read_results(course, "ps1").students[1].status is SubmissionStatus.NOT_GRADED
    graded = grade_class(course, "ps1", PATIENT)
    assert graded == ["b"]
    assert [each.score for each in read_results(course, "ps1").students] == [FULL + 2, FULL - 1]
    assert "Say why." in rewrite_feedback(course, "ps1").students[0].feedback.read_text()
    assert grade_class(course, "ps1", PATIENT) == []


def test_only_well_known_libraries_are_loaded_ahead_for_the_class(course):
    imports = "import antigravity, pandas.conftest\nfrom matplotlib import pyplot as plt"
    hand_in(course, "b", Paper(total=f"{imports}\nimport course_lib.teaching.assignments"))
    assert popular_libraries(course, "ps1") == {"matplotlib.pyplot"}


def test_a_changed_or_added_test_regrades_and_marks_survive(course):
    source = notebook_of(*SOURCE.cells, check("new", 16, "assert sign(5) == 1"))
    nbformat.write(source, course.source("ps1") / "ps1.ipynb")
    edit_source(course, "check_total", "[90210, 5]", "[1]")
    results = grade(course, {"b": Paper(total="total = lambda xs: sum(xs) % 100")})
    assert scores(results) == {"a": FULL + 16 + 2, "b": FULL + 16}
    assert results["a"].tasks[4].comment == "Say why."
    assert not results["a"].attention
    with open_gradebook(course) as gradebook:
        submission = gradebook.find_submission("ps1", "a")
        assert (submission.score, submission.needs_manual_grade) == (FULL + 16 + 2, False)


def test_a_cell_can_be_removed_unless_it_has_marks(course):
    def without(name):
        cells = [cell for cell in SOURCE.cells if cell.id != f"id-{name}"]
        nbformat.write(notebook_of(*cells), course.source("ps1") / "ps1.ipynb")

    without("why")
    with pytest.raises(CourseError, match=r"“why” of ps1\.ipynb has marks"):
        grade(course)
    without("check_sign")
    assert scores(grade(course)) == {"a": FULL - 8 + 2, "b": FULL - 8}
    with open_gradebook(course) as gradebook:
        assert gradebook.find_submission("ps1", "b").score == FULL - 8


def test_an_unreadable_resubmission_keeps_the_earlier_work_marks_and_date(course):
    result = grade(course, {"a": {"ps1.ipynb": b"{", "timestamp.txt": b"2031-01-01"}})["a"]
    assert (result.status, result.score) == (SubmissionStatus.EARLIER_WORK_KEPT, FULL + 2)
    assert result.attention == (
        "ps1.ipynb is cut short or damaged. The earlier submission and its marks stand.",
    )
    with open_gradebook(course) as gradebook:
        assert gradebook.find_submission("ps1", "a").timestamp.year == 2030


def test_a_mark_for_an_answer_that_has_changed_is_kept_and_flagged(course):
    result = grade(course, {"a": Paper(why="Something else.")})["a"]
    assert result.score == FULL + 2
    assert "“why” has changed since it was marked" in notes(result)


def test_a_missing_library_stops_the_run_and_changes_nothing(course):
    edit_source(course, "setup", "import numpy", "import no_such_library, numpy")
    before = snapshot(course.root)
    with pytest.raises(CourseError, match="Install no_such_library"):
        grade(course)
    assert snapshot(course.root) == before


def test_a_lost_gradebook_is_made_again(course):
    (course.root / "gradebook.db").unlink()
    assert scores(grade(course)) == {"a": FULL, "b": FULL}


def test_another_limit_regrades_only_those_who_met_the_old_one(course):
    slow = Paper(typical="import time; time.sleep(2.1); typical = 3")
    assert grade(course, {"b": slow}, QUICK)["b"].score == FULL - 4
    graded = grade_class(course, "ps1", PATIENT)
    assert (graded, read_results(course, "ps1").students[1].score) == (["b"], FULL)


def test_installing_a_library_regrades_those_who_lacked_it(course, tmp_path, monkeypatch):
    assert grade(course, {"b": Paper(total="from adding import total")})["b"].score == FULL - 1
    (library := tmp_path / "site-packages").mkdir()
    (library / "adding.py").write_text("total = sum")
    monkeypatch.syspath_prepend(library)
    monkeypatch.setenv("PYTHONPATH", str(library))
    graded = grade_class(course, "ps1", PATIENT)
    assert (graded, read_results(course, "ps1").students[1].score) == (["b"], FULL)


def test_added_cells_have_a_limited_time_in_all(course):
    paper = Paper(total="total = add").add("def add(xs): return sum(xs)", "setup")
    for _ in range(100):
        paper.add("import time; time.sleep(60)", "setup")
    result = grade(course, {"b": paper}, QUICK)["b"]
    assert result.score == FULL
    assert "used up their time" in notes(result)


def test_a_fault_of_the_grader_costs_nobody_a_grade(course, monkeypatch):
    take_in = Grader.take_in
    monkeypatch.setattr(
        Grader, "take_in", lambda *args: 1 / 0 if args[1].student == "a" else take_in(*args)
    )
    assert scores(grade(course, settings=replace(PATIENT, force=True))) == {"a": None, "b": FULL}
    monkeypatch.undo()
    assert scores(grade(course)) == {"a": FULL + 2, "b": FULL}


def test_a_killed_run_resumes_and_a_second_run_at_once_is_refused(tmp_path):
    course = make_course(tmp_path / "course")
    work, deserved = mixed_class(9)
    work["s04"] = Paper(total="total = len").add("import time; time.sleep(3)", "setup")
    for student, paper in work.items():
        hand_in(course, student, paper)
    (tmp_path / "tmp").mkdir()
    environment = commands.environment(TMPDIR=str(tmp_path / "tmp"))
    command = ["course", "grade", "ps1", "--jobs", "1"]
    with subprocess.Popen(command, cwd=course.root, env=environment) as first:
        wait_until(lambda: RecordStore(course, "ps1").get("s03"))
        with pytest.raises(CourseError, match="Another `course` command"):
            grade(course)
        helpers = psutil.Process(first.pid).children(recursive=True)
        first.kill()
    wait_until(lambda: all(has_ended(helper.pid) for helper in helpers))
    assert not list((tmp_path / "tmp").iterdir())

    assert read_results(course, "ps1").students[4].score is None
    graded = grade_class(course, "ps1", PATIENT)
    assert graded == ["s04", "s05", "s06", "s07", "s08"]
    assert {each.student: each.score for each in read_results(course, "ps1").students} == deserved


@pytest.mark.parametrize(
    ("config", "given", "seconds"),
    [("", None, 30), ("c.Execute.timeout = 90", None, 90), ("c.Execute.timeout = 90", 5, 5)],
)
def test_the_courses_own_timeout_is_the_default(tmp_path, config, given, seconds):
    assert limits_for(make_course(tmp_path, config=config), given, 100).seconds == seconds
