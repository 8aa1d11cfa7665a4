"""An instructor's folder at the end of term gives the grades that it gave when it was written.

a1 to a3 came from Canvas, and a4 to a7 from Moodle. Written answers were marked on sheets.

- a1 has a resubmission, and an override, a comment and extra credit in nbgrader's gradebook.
- a2 has a damaged file.
- a3 has a due date, after which work earns 0, and two late students, one with an extension.
- a5 has a sheet that is filled in but not yet read.
"""

import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import openpyxl
import pytest

from tests.cli.running import course
from tests.stored.archive import ASSIGNMENTS, read_csv, unpack

A1, A3, A5 = "a1_fit_and_prediction", "a3_cross_validation", "a5_time_series"


@pytest.fixture(autouse=True)
def in_the_course_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(unpack("course", tmp_path) / "course")


def export(name):
    """The rows of points by question, by student."""
    course("export", name, "--gradebook", f"../lms/{name}.csv", "--out", f"../{name}.csv")
    return {row["student_id"]: row for row in read_csv(f"../{name}-questions.csv")}


def assert_same_rows(file, ignoring=None):
    """A later release may add columns."""
    stored = read_csv(f"../exported/{file}")
    columns = [column for column in stored[0] if column != ignoring]
    now, then = (
        {row["student_id"]: {column: row[column] for column in columns} for row in rows}
        for rows in (read_csv(f"../{file}"), stored)
    )
    assert now == then


def assert_exported_as_stored(name):
    export(name)
    assert_same_rows(f"{name}-questions.csv")
    assert Path(f"../{name}.csv").read_bytes() == Path(f"../exported/{name}.csv").read_bytes()
    with zipfile.ZipFile(f"../{name}-feedback.zip") as feedback:
        stored = Path(f"../exported/{name}-feedback.txt").read_text("utf-8").splitlines()
        assert sorted(feedback.namelist()) == stored


def assert_totals_as_stored():
    course("totals", "--out", "../totals.csv")
    assert_same_rows("totals.csv", ignoring="pending")  # A reason, which may be reworded.


def entered_by_hand():
    """What formgrader and `nbgrader export` would find in the gradebook."""
    queries = [
        "SELECT id, manual_score, extra_credit FROM grade WHERE manual_score IS NOT NULL",
        "SELECT id, manual_comment FROM comment WHERE manual_comment IS NOT NULL",
        "SELECT name, duedate FROM assignment WHERE duedate IS NOT NULL",
        "SELECT id, extension FROM submitted_assignment WHERE extension IS NOT NULL",
    ]
    with closing(sqlite3.connect("gradebook.db")) as database:
        found = [set(database.execute(query)) for query in queries]
    assert all(found)
    return found


def feedback(student, name):
    return Path(f"feedback/{student}/{name}/{name}.html").read_text("utf-8")


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_grades_are_exported_without_regrading(name):
    assert_exported_as_stored(name)


def test_totals_are_given_without_regrading():
    assert_totals_as_stored()


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_regrading_gives_the_same_grades_and_keeps_the_marks(name):
    marks, seed = entered_by_hand(), Path("private_seed.txt").read_bytes()
    course("grade", name, "--force", "--jobs", 1)
    assert_exported_as_stored(name)
    assert_totals_as_stored()
    assert entered_by_hand() == marks
    assert Path("private_seed.txt").read_bytes() == seed


def test_the_same_download_again_files_nobody_anew():
    before = {file: file.read_bytes() for file in Path("submitted").rglob("*.*")}
    for name in (A3, A5):
        course("grade", name, f"../lms/{name}.zip", "--jobs", 1)
        assert_exported_as_stored(name)
    assert {file: file.read_bytes() for file in Path("submitted").rglob("*.*")} == before


def test_the_override_and_the_extension_count():
    appealed = export(A1)["synthetic001_70001"]
    assert (appealed["check_strongest"], appealed["score"]) == ("1.75", "17")
    scores = {student: row["score"] for student, row in export(A3).items()}
    assert scores["synthetic002_70002"] == "0"
    assert scores["synthetic003_70003"] == "17.5"


def test_comments_reach_feedback_that_is_written_again():
    Path(f"feedback/synthetic001_70001/{A1}/{A1}.html").unlink()
    course("grade", A1, "--jobs", 1)
    page = feedback("synthetic001_70001", A1)
    assert "Accepted on appeal." in page
    assert "on flattery." in page


def test_sheets_that_were_read_change_nothing_when_read_again():
    marks, sheets = entered_by_hand(), set(Path("marking").rglob("*.xlsx"))
    course("mark", A1)
    assert_exported_as_stored(A1)
    assert entered_by_hand() == marks
    assert set(Path("marking").rglob("*.xlsx")) == sheets


def test_a_sheet_that_was_read_can_be_corrected():
    sheet = f"marking/{A1}/causes.xlsx"
    book = openpyxl.load_workbook(sheet)
    [mark] = [cell for cell in book.active["C"] if cell.value == 0.5]
    mark.value = 2
    book.save(sheet)
    course("mark", A1)
    assert [row["causes"] for row in export(A1).values()] == ["1", "0.75", "2"]


def test_the_unread_sheet_gives_each_mark_to_its_student():
    course("mark", A5)
    marked = {student: (row["why_not_caught"], row["score"]) for student, row in export(A5).items()}
    assert marked == {
        "synthetic-001_40001": ("1", "14.75"),
        "synthetic-002_40002": ("0.5", "14"),
        "synthetic-003_40003": ("0", "16"),
    }
    assert "Remark 1 on why" in feedback("synthetic-001_40001", A5)
