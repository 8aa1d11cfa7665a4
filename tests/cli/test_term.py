"""From a download to the files to upload, through the real grader and gradebook."""

import json
import re
import shutil
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.errors import CourseError
from course_lib.workflow.gradebook.connection import open_gradebook
from course_lib.workflow.notebook.cells import grade_id
from course_lib.workflow.notebook.handout import make_handout
from tests.cli.running import course
from tests.workflow.lms.synthetic import Person, canvas_gradebook, canvas_zip, read_csv

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Grading is isolated on Linux.")

EXAMPLE = Path(__file__).parents[1] / "data" / "example"
RIGHT = "def my_mse(y, y_hat):\n    return np.mean((y - y_hat) ** 2)"
SUMMED = "def my_mse(y, y_hat):\n    return np.sum((y - y_hat) ** 2)"  # Half right: one row.
SHEETS = Path("marking/example")


def person(number, **answers):
    source = json.loads((EXAMPLE / "example.ipynb").read_bytes())
    for cell in source["cells"]:
        cell["source"] = "".join(cell["source"])
    notebook = make_handout(source)
    for cell in notebook["cells"]:
        cell["source"] = answers.get(
            grade_id(cell), cell["source"].replace("your-id", f"s{number}")
        )
    return Person(number, {"example.ipynb": json.dumps(notebook).encode()})


CLASS = [
    person(1, my_mse=RIGHT, why="They cancel."),
    person(2, my_mse=SUMMED, why="=1+1"),
    person(3, my_mse=RIGHT),
    Person(4, {"example.ipynb": b'{"cells": ['}),
]


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("graded")
    shutil.copytree(EXAMPLE, root / "source" / "example")
    canvas_gradebook(root / "grades.csv", CLASS, "Example", out_of=10)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        course("grade", "example", canvas_zip(root / "download.zip", CLASS), "--jobs", 1)
    return root


@pytest.fixture(autouse=True)
def in_a_copy(graded, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(graded, tmp_path / "course"))


def fill(path, marks):
    """Type a mark and comment beside each of these answers, and return all the sheet's text."""
    book = openpyxl.load_workbook(path)
    for _, answer, mark, comment in book.active.iter_rows():
        if answer.value in marks:
            mark.value, comment.value = marks[answer.value]
    book.save(path)
    return str(list(book.active.values))


def exported():
    course("export", "example", "--gradebook", "grades.csv", "--out", "upload.csv")
    return [row["Example (812)"] for row in read_csv("upload.csv")[2:]]


def feedback(user_id):
    with zipfile.ZipFile("upload-feedback.zip") as archive:
        [name] = (name for name in archive.namelist() if f"_{user_id}_" in name)
        return archive.read(name).decode()


def mark_in_formgrader(student, points, comment=None):
    with open_gradebook(CourseFolder.open()) as gradebook:
        grade = gradebook.find_grade("why", "example", "example", student)
        grade.manual_score, grade.needs_manual_grade = points, False
        gradebook.find_comment("why", "example", "example", student).manual_comment = comment
        gradebook.db.commit()


def test_marks_from_split_sheets_reach_the_lms_the_feedback_and_the_total():
    assert exported() == ["", "", "4", ""]
    course("mark", "example", "--markers", 2)
    marks = {"They cancel.": (2, "Just so."), "=1+1": ("0,5", None)}
    texts = [fill(SHEETS / f"why-{part}-of-2.xlsx", marks) for part in (1, 2)]
    assert all("opposite sign" in text and "synthetic" not in text for text in texts)
    assert "Recorded 2 new marks and 1 comment.\nEvery answer" in course("mark", "example")
    assert exported() == ["8", "3", "4", ""]
    assert "Just so." in feedback(70001)
    course("totals")
    assert [row["total"] for row in read_csv("totals.csv")] == ["4", "1.5", "2", ""]


def test_one_bad_row_keeps_every_mark_out():
    course("mark", "example")
    fill(SHEETS / "why.xlsx", {"They cancel.": (2, None), "=1+1": (3, None)})
    with pytest.raises(CourseError, match=r"why\.xlsx, row \d: the mark '3' is outside 0 to 2"):
        course("mark", "example")
    assert exported() == ["", "", "4", ""]


def test_formgraders_marks_show_everywhere_and_an_old_sheet_does_not_undo_them():
    course("mark", "example")
    fill(SHEETS / "why.xlsx", {"They cancel.": (2, None)})
    course("mark", "example")
    mark_in_formgrader("synthetic001_70001", 1, "Say why.")
    mark_in_formgrader("synthetic002_70002", 0)
    assert "Recorded 0 new marks" in course("mark", "example")
    course("report", "example")
    assert "The mean is 2 of 5 points" in Path("reports/example.html").read_text("utf-8")
    assert exported() == ["6", "2", "4", ""]
    assert "Say why." in feedback(70001)


def test_a_changed_answer_is_marked_afresh():
    course("mark", "example")
    fill(SHEETS / "why.xlsx", {"They cancel.": (1, None)})
    course("mark", "example")
    fill(SHEETS / "why.xlsx", {"=1+1": (0, None)})
    again = [person(1, my_mse=RIGHT, why="Signs cancel."), person(2, why="Second thoughts.")]
    course("grade", "example", canvas_zip(Path("again.zip"), again), "--jobs", 1)
    assert "Not used, since the student has resubmitted" in course("mark", "example")
    fill(SHEETS / "why-batch-2.xlsx", {"Signs cancel.": (2, None)})
    assert "Unmarked: 1 of 3" in course("mark", "example")
    assert exported() == ["8", "", "4", ""]


def test_export_straight_after_grading_says_why_grades_are_blank(monkeypatch):
    monkeypatch.chdir("source")
    printed = course("export", "example")
    assert "No grade was written for 2 students whose written answers are not marked" in printed
    assert [row["score"] for row in read_csv("../exports/example.csv")] == ["", "", "2", ""]
    course("grade", "example", "--csv", "scores.csv")
    assert [row["score"] for row in read_csv("scores.csv")] == ["2", "1", "2", ""]


def test_the_lms_file_is_never_overwritten():
    with pytest.raises(CourseError, match="overwrite"):
        course("export", "example", "--gradebook", "grades.csv", "--out", "./grades.csv")


def test_a_regrade_request_is_answered_with_inputs_result_and_expected_result():
    printed = course("explain", "example", "synthetic002_70002", "my_mse")
    y, y_hat = (np.fromstring(row, sep=",") for row in re.findall(r"\[(.*?)\]", printed)[-2:])
    result, expected = map(float, re.findall(r"many rows: (.*)", printed))
    assert result == pytest.approx(sum((y - y_hat) ** 2))
    assert expected == pytest.approx(result / 9)
