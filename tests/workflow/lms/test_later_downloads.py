"""Downloads given in the wrong order or to the wrong assignment, and late work."""

import itertools
import json
import shutil
from dataclasses import replace

import pytest

from course_lib.workflow import materials
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.errors import CourseError
from course_lib.workflow.lms.export import write_export
from course_lib.workflow.lms.filing import import_download
from course_lib.workflow.lms.grade_file import Wanted, read_grade_file
from course_lib.workflow.notebook.files import read_notebook
from course_lib.workflow.notebook.handout import make_handout
from tests.workflow.lms.courses import filed, notebook, results
from tests.workflow.lms.synthetic import (
    Person,
    canvas_gradebook,
    canvas_zip,
    moodle_worksheet,
    moodle_zip,
    read_csv,
    write_zip,
)

DAYS = [{"ps1.ipynb": notebook(day)} for day in ("monday", "wednesday", "friday")]


def download(tmp_path, lms, day, late=False):
    path, people = tmp_path / "d.zip", [Person(1, DAYS[day], late=late)]
    if lms == "canvas":
        return canvas_zip(path, people, first_attachment=1000 * (day + 1))
    if lms == "moodle":
        return moodle_zip(path, people)
    return write_zip(path, {"s1.ipynb": DAYS[day]["ps1.ipynb"]})


def standing(course):
    [files] = filed(course).values()
    return list(files.values())


def export(course, graded, gradebook, **options):
    file = read_grade_file(gradebook, Wanted("ps1"))
    return write_export(course, graded, course.root / "o.csv", file, **options).exceptions


@pytest.mark.parametrize("lms", ["canvas", "moodle", "plain"])
def test_mondays_download_again_leaves_fridays_work(course, tmp_path, lms):
    for day in (0, 2, 0):
        notes = import_download(course, "ps1", download(tmp_path, lms, day))
    assert standing(course) == list(DAYS[2].values())
    assert "newer work stands" in notes[1]


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_canvass_newest_work_stands_in_any_order(course, tmp_path, order):
    for day in order:
        import_download(course, "ps1", download(tmp_path, "canvas", day))
    assert standing(course) == list(DAYS[2].values())


@pytest.mark.parametrize("metadata", [True, False])
def test_another_assignments_download_is_refused(tmp_path, metadata):
    shutil.copytree(materials.ASSIGNMENT_SOURCES, tmp_path / "course/source")
    course = CourseFolder.open(tmp_path / "course")
    first, second = course.assignments()[:2]

    def work(name):
        cells = make_handout(read_notebook(course.notebooks(name)[0]))["cells"]
        cells = cells if metadata else [cell | {"metadata": {}} for cell in cells]
        return {"homework.ipynb": json.dumps({"cells": cells}).encode()}

    wrong = moodle_zip(tmp_path / "d.zip", [Person(n, work(second)) for n in range(3)])
    with pytest.raises(CourseError, match=f"holds work on {second}, not on {first}"):
        import_download(course, first, wrong)
    assert not course.students(first) and not (course.records(first) / "lms.json").exists()
    one_slip = [Person(n, work(name)) for n, name in enumerate([first, first, second])]
    import_download(course, first, moodle_zip(tmp_path / "d.zip", one_slip))
    assert len(course.students(first)) == 3


def test_canvass_late_file_is_reported_and_penalised_once(course, tmp_path):
    import_download(course, "ps1", download(tmp_path, "canvas", 0))
    notes = import_download(course, "ps1", download(tmp_path, "canvas", 2, late=True))
    assert notes[-1] == "Late work replaced work sent on time: synthetic001_70001."
    graded = results(course, [8])
    graded = replace(graded, students=(replace(graded.students[0], late_penalty=2),))
    gradebook = canvas_gradebook(tmp_path / "g.csv", [Person(1)], "ps1")
    for own_penalty, grade in ((False, "100"), (True, "75")):
        [late] = export(course, graded, gradebook, own_penalty=own_penalty)["Late"]
        assert read_csv(course.root / "o.csv")[-1]["ps1 (812)"] == grade
    kept = course.root / late.split("kept in ")[1].rstrip(".") / "ps1.ipynb"
    assert kept.read_bytes() == DAYS[0]["ps1.ipynb"]
    assert "replaced work sent on time" in (course.root / "reports/ps1.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("language", "sent", "late", "draft"),
    [
        ("en", "Submitted for grading", "2 days 3 hours late", "Draft (not submitted)"),
        ("de", "Zur Bewertung abgegeben", "5 Minuten zu spät", "Entwurf (nicht abgegeben)"),
    ],
)
def test_moodles_worksheet_tells_of_lateness(course, tmp_path, language, sent, late, draft):
    statuses = [f"{sent} - {late} - ", f"{sent} -  - ", f"{sent} - 4 Jan 2027, 9:00", f"{draft} - "]
    people = [Person(n, DAYS[0], status=status) for n, status in enumerate(statuses)]
    import_download(course, "ps1", moodle_zip(tmp_path / "d.zip", people))
    worksheet = moodle_worksheet(tmp_path / "g.csv", people, language=language)
    [late_one], [drafted] = export(course, results(course, [8] * 4), worksheet).values()
    assert late_one.startswith("synthetic-000") and late in late_one
    assert drafted.startswith("synthetic-003")


@pytest.mark.parametrize("lms", ["canvas", "plain"])
@pytest.mark.parametrize("ids", [("ID,", ","), ("", "")])
def test_a_canvas_file_with_only_logins_is_filled_in(course, tmp_path, lms, ids):
    import_download(course, "ps1", download(tmp_path, lms, 0))
    text = "Student,{0}SIS Login ID,ps1 (8)\nPoints Possible,{1},16\nSynthetic-001,{1}S1,\n"
    (tmp_path / "g.csv").write_text((text + "Synthetic-002,{1}s2,\n").format(*ids))
    export(course, results(course, [3]), tmp_path / "g.csv")
    assert [row["ps1 (8)"] for row in read_csv(course.root / "o.csv")] == ["16", "6", ""]
