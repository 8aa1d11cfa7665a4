"""Marks, comments and adjustments, through changes of mind."""

import pytest

from course_lib.workflow.errors import CourseError
from course_lib.workflow.gradebook.current import read_results
from course_lib.workflow.marking import mark as marking
from tests.cli.running import course as run
from tests.workflow.gradebook import small_course as small
from tests.workflow.grading.classroom import grade, snapshot


def marked_on_a_sheet(course, heading="Comment"):
    run("mark", "ps1")
    small.fill_sheets(course, {"Of a.": (2, "Say more.")}, heading)
    run("mark", "ps1")


def test_an_adjustment_is_shown_survives_a_regrade_is_logged_and_can_be_withdrawn(course):
    printed = run("adjust", "ps1", "b", "size", 1.5, "--reason", "<Only> a slip.")
    assert "b: “check_size” goes from 0 to 1.5, and the score from 11 to 12.5." in printed
    (course.root / "gradebook.db").unlink()
    assert grade(course)["b"].tasks[0].points == 1.5
    assert "changed the points from 0 to 1.5" in small.page(course, "b")
    assert "&lt;Only&gt; a slip." in small.page(course, "b")
    assert "goes from 1.5 to 0" in run("adjust", "ps1", "b", "check_size", "--withdraw")
    assert "a slip" not in small.page(course, "b")
    given, withdrawn = run("adjust", "ps1").splitlines()
    assert given.endswith("b  check_size  1.5  <Only> a slip.")
    assert "withdrawn" in withdrawn


def test_withdrawing_brings_back_the_markers_mark(course):
    for points in (1, 2):
        run("adjust", "ps1", "b", "why", points, "--reason", "Moderated.")
    assert "goes from 2 to 3" in run("adjust", "ps1", "b", "why", "--withdraw")


def test_a_withdrawn_adjustment_does_not_come_back_with_its_answer(course):
    run("adjust", "ps1", "b", "check_size", 2, "--reason", "A slip.")
    grade(course, {"b": small.paper("wrong", why="Of b.")})
    run("adjust", "ps1", "b", "check_size", "--withdraw")
    assert grade(course, {"b": small.paper("half", why="Of b.")})["b"].score == 11


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("b check_size 3 --reason x", "takes 0 to 2 points"),
        ("b check_size -1 --reason x", "takes 0 to 2 points"),
        ("b check_size nan --reason x", "takes 0 to 2 points"),
        ("b check_size 1", "Give a --reason"),
        ("B check_size 1 --reason x", "Did you mean b"),
        ("b nothing 1 --reason x", "Choose from: check_size"),
        ("b why --withdraw", "no adjustment"),
    ],
)
def test_a_faulty_adjustment_changes_nothing(course, arguments, cause):
    with pytest.raises(CourseError, match=cause):
        run("adjust", "ps1", *arguments.split())
    assert "changed nothing" in run("adjust", "ps1")


def test_an_override_in_formgrader_reads_as_an_adjustment(course):
    small.in_formgrader(course, "b", "check_size", mark=2)
    run("report", "ps1")
    assert "changed the points from 0 to 2" in small.page(course, "b")
    assert "hidden test" not in small.page(course, "b")
    assert read_results(course, "ps1").students[1].tasks[0].outcome == "right"


def test_what_is_cleared_in_formgrader_stays_cleared(course):
    marked_on_a_sheet(course, heading="Comments")
    assert "Say more." in small.page(course, "a")
    small.in_formgrader(course, "a", "why", mark=None, comment="")
    run("mark", "ps1")
    assert small.exported(course)["a"] is None
    assert "Say more." not in small.page(course, "a")


def test_a_comment_can_be_cleared_on_its_sheet(course):
    marked_on_a_sheet(course)
    small.fill_sheets(course, {"Of a.": (2, None)})
    run("mark", "ps1")
    assert "Say more." not in small.page(course, "a")


def test_a_comment_stays_with_the_answer_that_it_was_for(course):
    marked_on_a_sheet(course)
    grade(course, {"a": small.paper(why="Second thoughts.")})
    run("mark", "ps1")
    assert "Say more." not in small.page(course, "a")
    again = grade(course, {"a": small.paper(why="Of a.")})["a"]
    assert (again.tasks[2].comment, again.score, again.attention) == ("Say more.", 12, ())


@pytest.mark.parametrize("step", ["versioned_json.save", "rewrite_feedback"])
def test_the_next_run_finishes_a_killed_one(course, monkeypatch, step):
    run("mark", "ps1")
    small.fill_sheets(course, {"Of a.": (2, "Say more.")})
    with monkeypatch.context() as patch:
        patch.setattr(f"{marking.__name__}.{step}", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            run("mark", "ps1")
    assert "Every answer is marked" in run("mark", "ps1")
    assert "Say more." in small.page(course, "a")


def test_a_failed_assertion_is_explained_with_its_values_and_nothing_is_saved(course):
    run("report", "ps1")
    before = snapshot(course.root)
    printed = run("explain", "ps1", "b")
    assert "AssertionError: size(-5) == 5\n    size(-5) is -5" in printed
    assert "Answer:\n    size = lambda x: x" in printed
    assert "check_scale" not in printed
    assert snapshot(course.root) == before
