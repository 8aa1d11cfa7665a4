"""A course folder as format 1 stored it must open in every release. Never remake the fixture.

It holds two synthetic students from Canvas: one graded and marked, one whose file is damaged.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.cli.running import course
from tests.commands import run
from tests.stored.archive import ARCHIVES, read_csv

CANVAS_GRADES = """\
Student,ID,SIS User ID,SIS Login ID,Section,Entry quiz (811),ps1 (812),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,10.00,(read only)
"Synthetic-001, Student",70001,000001,synthetic-001,Group 1,4.50,,90.00
"Synthetic-002, Student",70002,000002,synthetic-002,Group 1,4.50,,90.00
"""


@pytest.fixture(autouse=True)
def in_the_course_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = json.loads((ARCHIVES / "course_folder_format_1.json").read_bytes())
    with closing(sqlite3.connect("gradebook.db")) as database:
        database.executescript(files.pop("gradebook.sql"))
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode())


def test_its_grades_marks_and_names_are_exported_without_regrading():
    Path("g.csv").write_text(CANVAS_GRADES)
    course("export", "ps1", "--gradebook", "g.csv", "--out", "up.csv")
    assert [row["ps1 (812)"] for row in read_csv("up.csv")[2:]] == ["8", ""]
    rows = read_csv("up-questions.csv")
    assert [(row["status"], row["late"]) for row in rows] == [("graded", "late"), ("truncated", "")]
    assert "Say how." in Path("feedback/synthetic001_70001/ps1/ps1.html").read_text("utf-8")


def test_its_marking_sheet_can_still_be_corrected():
    sheet = Path("marking/ps1/why.csv")
    sheet.write_text(sheet.read_text().replace(",2,", ",3,"))
    course("mark", "ps1")
    course("export", "ps1", "--out", "points.csv")
    assert read_csv("points.csv")[0]["score"] == "5"


def test_a_later_format_is_refused():
    outline = Path("records/ps1/outline.json")
    outline.write_text(outline.read_text().replace('"version": 1', '"version": 99'))
    assert "later release" in run("course", "export", "ps1", expect=1)
