"""A three-question course that grades quickly, and what its instructor does in nbgrader's tools."""

import nbformat
import openpyxl
from nbformat.v4 import new_markdown_cell

from course_lib.workflow.gradebook.connection import open_gradebook
from course_lib.workflow.grading.release import release
from course_lib.workflow.lms.export import export
from tests.workflow.grading.classroom import PATIENT, Paper, answer, check, labelled, notebook_of
from tests.workflow.lms.synthetic import read_csv

SIZE = {"right": "size = abs", "half": "size = lambda x: x", "wrong": "size = lambda x: 7"}
ONE_POINT_A_DAY = """from nbgrader.plugins import BasePlugin

class Daily(BasePlugin):
    def late_submission_penalty(self, student_id, score, seconds):
        return -(-seconds // 86400)
"""
POLICIES = {
    "none": "",
    "zero": "c.LateSubmissionPlugin.penalty_method = 'zero'",
    "daily": "c.AssignLatePenalties.plugin_class = 'late.Daily'",
}


def source(strict=False, size_points=2, factor=2, why_points=3):
    """Only the strict check fails the `half` answer. Another `factor` is another question."""
    hidden = "assert size(-5) == 5" if strict else "assert size(5) == 5"
    return notebook_of(
        new_markdown_cell("Give a number's size.", id="ask-size"),
        answer("size", "def size(x):", "return abs(x)"),
        check("check_size", size_points, "assert size(1) == 1", hidden),
        new_markdown_cell(f"Multiply a number by {factor}.", id="ask-scale"),
        answer("scale", "def scale(x):", f"return {factor} * x"),
        check("check_scale", 8, "assert scale(0) == 0", f"assert scale(10) == {factor}0"),
        new_markdown_cell("Why?", id="ask-why"),
        labelled(new_markdown_cell("Because."), "why", why_points, solution=True),
    )


def paper(size="right", factor=2, times=None, why="Just so."):
    """Work on the hand-out that asked for `factor`, which multiplies by `times`."""
    scale = f"def scale(x):\n    return x * {times or factor}"
    return Paper(source(factor=factor), {"size": SIZE[size], "scale": scale, "why": why})


def write_source(course, **choices):
    nbformat.write(source(**choices), course.source("ps1") / "ps1.ipynb")


def hand_out(course):
    release(course, "ps1", PATIENT.limits)


def set_policy(course, policy):
    """Returns the course, opened again."""
    (course.root / "late.py").write_text(ONE_POINT_A_DAY)
    settings = f"c.CourseDirectory.course_id = 'plain'\n{POLICIES[policy]}"
    (course.root / "nbgrader_config.py").write_text(settings)
    return type(course).open(course.root)


def set_due(course, due):
    with open_gradebook(course) as gradebook:
        gradebook.update_or_create_assignment("ps1", duedate=due)


def extend(course, student, days):
    with open_gradebook(course) as gradebook:
        gradebook.grant_extension("ps1", student, days=days)


def in_formgrader(course, student, cell, **entered):
    """Enter or clear a `mark`, a `comment` or both."""
    with open_gradebook(course) as gradebook:
        if "mark" in entered:
            grade = gradebook.find_grade(cell, "ps1", "ps1", student)
            grade.manual_score = entered["mark"]
            grade.needs_manual_grade = grade.manual_score is None and grade.auto_score is None
        if "comment" in entered:
            gradebook.find_comment(cell, "ps1", "ps1", student).manual_comment = entered["comment"]
        gradebook.db.commit()


def fill_sheets(course, marks, heading="Comment"):
    """Type a mark and a comment beside each of these answers, on whichever sheet has it."""
    for path in (course.root / "marking/ps1").glob("*.xlsx"):
        book = openpyxl.load_workbook(path)
        for _, shown, mark, remark in book.active.iter_rows():
            if shown.value == "Answer":
                remark.value = heading
            if shown.value in marks:
                mark.value, remark.value = marks[shown.value]
        book.save(path)


def exported(course):
    """Each student's grade, or None where it is left blank."""
    export(course, "ps1")
    rows = read_csv(course.root / "exports/ps1.csv")
    return {row["student_id"]: float(row["score"]) if row["score"] else None for row in rows}


def page(course, student):
    return (course.feedback(student, "ps1") / "ps1.html").read_text("utf-8")
