"""Nobody loses points because a question changed after they were given it."""

import shutil

import nbformat

from tests.cli.running import course as run
from tests.workflow.gradebook import small_course as small
from tests.workflow.grading.classroom import answer, check, edit_source, grade, notes


def scale_points(results):
    return {student: result.tasks[1].points for student, result in results.items()}


def test_work_is_graded_on_the_question_that_it_was_set(course):
    small.write_source(course, strict=True, factor=3)
    small.hand_out(course)
    work = {
        "stripped": small.paper().without("id", "metadata"),
        "old-wrong": small.paper(times=9),
        "new": small.paper(factor=3),
        "new-with-old-answer": small.paper(factor=3, times=2).without("id", "metadata"),
    }
    results = grade(course, work)
    assert scale_points(results) == dict.fromkeys(["a", "b", "stripped", "new"], 8) | {
        "old-wrong": 0,
        "new-with-old-answer": 0,
    }
    assert results["stripped"].repairs[0].endswith("hand-out. Changed since: “check_scale”.")
    assert "had been changed" not in notes(results["a"])
    assert "earlier version" not in notes(results["new"])
    assert "Multiply a number by 2" in small.page(course, "a")


def test_a_handout_of_which_only_nbgrader_knows_is_recognised(course):
    shutil.rmtree(course.records("ps1") / "handouts")
    small.write_source(course, strict=True, factor=3)
    assert scale_points(grade(course)) == {"a": 8, "b": 8}


def test_points_are_held_where_the_earlier_check_is_lost(course):
    shutil.rmtree(course.records("ps1") / "handouts")
    shutil.rmtree(course.release("ps1"))
    small.write_source(course, strict=True, factor=3)
    assert scale_points(grade(course)) == {"a": None, "b": None}
    assert small.exported(course)["b"] is None
    run("adjust", "ps1", "*", "check_scale", 8, "--reason", "The question changed.")
    assert small.exported(course)["b"] == 11


def test_a_question_that_was_added_later_is_held_and_not_lost(course):
    source = small.source(strict=True)
    source.cells += [answer("one", "", "one = 1"), check("check_one", 4, "assert one == 1")]
    nbformat.write(source, course.source("ps1") / "ps1.ipynb")
    assert "“check_one” is held back: it was not in" in notes(grade(course)["b"])
    assert small.exported(course)["b"] is None


def test_an_edited_example_changes_the_question_only_if_the_solution_changes_too(course):
    small.write_source(course, strict=False)
    small.hand_out(course)
    edit_source(course, "check_size", "size(1) == 1", "size(-1) == 1")
    edit_source(course, "check_scale", "scale(0) == 0", "scale(1) == 3")
    edit_source(course, "check_scale", "== 20", "== 30")
    edit_source(course, "scale", "2 * x", "3 * x")
    result = grade(course)["b"]
    assert [task.points for task in result.tasks] == [0, 8, 3]
    assert "had been changed" not in notes(result)
