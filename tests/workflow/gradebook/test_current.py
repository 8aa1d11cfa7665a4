"""No command serves a score that the folder has outdated."""

import shutil
import sqlite3
from contextlib import closing
from datetime import datetime

import pytest

from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.errors import CourseError
from course_lib.workflow.gradebook.connection import open_gradebook
from course_lib.workflow.gradebook.lateness import parse_timestamp
from tests.cli.running import course as run
from tests.workflow.gradebook import small_course as small
from tests.workflow.grading.classroom import snapshot
from tests.workflow.lms.synthetic import read_csv

READERS = [["export", "ps1"], ["totals"], ["report", "ps1"], ["mark", "ps1"]]


def refused_by_all(cause):
    for command in READERS:
        with pytest.raises(CourseError, match=cause):
            run(*command)


def test_an_edited_check_is_refused_until_a_regrade_which_lists_what_changed(course):
    small.write_source(course, strict=False)
    refused_by_all("has changed since it was graded")
    printed = run("grade", "ps1", "--jobs", 1)
    assert "Scores changed (1):\n  b: 11 to 13\n    check_size: 0 to 2\n" in printed
    [row] = read_csv(course.records("ps1") / "changes/1.csv")
    assert list(row.values()) == ["b", "11", "13", "check_size", "0", "2"]
    assert small.exported(course)["b"] == 13


def test_a_mark_above_lowered_points_is_held_back_and_named(course):
    small.write_source(course, strict=True, why_points=1)
    run("grade", "ps1", "--jobs", 1)
    assert "b: “why” is held back: it was given 3 points" in run("export", "ps1")
    assert small.exported(course)["b"] is None
    run("mark", "ps1")
    small.fill_sheets(course, {"Of b.": (1, None)})
    run("mark", "ps1")
    assert small.exported(course)["b"] == 9


def test_penalties_follow_the_due_date_an_extension_and_the_plug_in(course):
    small.in_formgrader(course, "a", "why", mark=3)
    small.set_due(course, datetime(2029, 12, 30, 12))
    assert small.exported(small.set_policy(course, "zero"))["a"] == 0
    course = small.set_policy(course, "daily")
    assert small.exported(course)["a"] == 13 - 3
    assert "2 days 1 hour late, on 1 January 2030, 13:00 UTC" in small.page(course, "a")
    with open_gradebook(course) as gradebook:
        assert gradebook.find_submission("ps1", "a").late_submission_penalty == 3
    small.extend(course, "a", days=3)
    assert small.exported(course)["a"] == 13
    assert "with your extension of 3 days" in small.page(course, "a")


@pytest.mark.parametrize(
    "text",
    [
        "2030-01-01 08:00:00 -0500",
        "2030-01-01T14:00:00+01:00\r\n",
        "\ufeff2030-01-01 13:00:00.000000 UTC",
        "2030-01-01 08:00:00.000000 America/New_York",
        "2030-01-01 08:00:00 EST",
        "1 Jan 2030 1pm",
    ],
)
def test_timestamps_are_read_in_their_own_zone(text):
    assert parse_timestamp(text.encode()) == datetime(2030, 1, 1, 13)


@pytest.mark.parametrize("text", ["Monday", "13:00", "2030-01-01 08:00 XYZ", "01/02/2030 08:00"])
def test_a_timestamp_is_never_guessed(text):
    with pytest.raises(ValueError, match=r"\w"):
        parse_timestamp(text.encode())


def test_a_missing_or_changed_seed_is_refused_until_it_is_restored(course):
    path = course.root / "private_seed.txt"
    seed = path.read_text()
    path.unlink()
    refused_by_all("private_seed.txt is missing")
    assert not path.exists()
    path.write_text("12345")
    refused_by_all("private_seed.txt has changed")
    with pytest.raises(CourseError, match="has changed"):
        run("grade", "ps1")
    path.write_text(seed)
    assert small.exported(course)["b"] == 11


def test_a_renamed_assignment_is_named(course):
    course.source("ps1").rename(course.source("homework"))
    refused_by_all("ps1 has been graded, but")
    with pytest.raises(CourseError, match="ps1 has been graded, but"):
        run("grade", "homework")


@pytest.mark.parametrize("command", [["export", "ps1", "--out"], ["totals", "--out"]])
def test_no_file_of_the_course_is_overwritten(course, command):
    before = snapshot(course.root)
    for path in before:
        with pytest.raises(CourseError, match="course's own files"):
            run(*command, path)
    assert snapshot(course.root) == before


@pytest.mark.parametrize(("name", "stray"), [("Predict? autumn", "Predict"), ("%41", "A/x")])
def test_a_gradebook_that_strayed_from_its_folder_is_brought_back(course, name, stray):
    folder = shutil.copytree(course.root, course.root.with_name(name))
    outside = folder.parent / stray.replace("/x", "/gradebook.db")
    outside.parent.mkdir(exist_ok=True)
    (folder / "gradebook.db").rename(outside)
    shutil.rmtree(folder / "submitted/a")  # As if a were in another folder's class.
    shutil.rmtree(folder / "autograded/a")
    assert small.exported(CourseFolder.open(folder)) == {"b": 11}
    with closing(sqlite3.connect(folder / "gradebook.db")) as inside:
        assert inside.execute("select id from student").fetchall() == [("b",)]
    outside.unlink()
    assert small.exported(CourseFolder.open(folder)) == {"b": 11}
    assert not outside.exists()
