"""A course folder as format 1 stored it must open in every release. Never remake the fixture.

It holds two synthetic students from Canvas: one graded and marked, one whose file is damaged.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.errors import CourseError
from course_lib.workflow.gradebook.current import read_results
from course_lib.workflow.lms.export import export
from course_lib.workflow.marking.mark import mark
from tests.workflow.lms.synthetic import Person, canvas_gradebook, read_csv

FIXTURE = Path(__file__).parents[1] / "data/course_folder_format_1.json"


@pytest.fixture
def course(tmp_path):
    files = json.loads(FIXTURE.read_bytes())
    with closing(sqlite3.connect(tmp_path / "gradebook.db")) as database:
        database.executescript(files.pop("gradebook.sql"))
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    return CourseFolder.open(tmp_path)


def test_its_grades_marks_and_names_are_exported_without_regrading(course):
    grades = canvas_gradebook(course.root / "g.csv", [Person(1), Person(2)], "ps1", out_of=10)
    export(course, "ps1", course.root / "up.csv", grades)
    assert [row["ps1 (812)"] for row in read_csv(course.root / "up.csv")[2:]] == ["8", ""]
    rows = read_csv(course.root / "up-questions.csv")
    assert [(row["status"], row["late"]) for row in rows] == [("graded", "late"), ("truncated", "")]
    assert "Say how." in read_results(course, "ps1").students[0].feedback.read_text("utf-8")


def test_its_marking_sheet_can_still_be_corrected(course):
    sheet = course.root / "marking/ps1/why.csv"
    sheet.write_text(sheet.read_text().replace(",2,", ",3,"))
    mark(course, "ps1")
    assert read_results(course, "ps1").students[0].score == 5


def test_a_later_format_is_refused(course):
    outline = course.records("ps1") / "outline.json"
    outline.write_text(outline.read_text().replace('"version": 1', '"version": 99'))
    with pytest.raises(CourseError, match="later release"):
        read_results(course, "ps1")
