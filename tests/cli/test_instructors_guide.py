"""The commands in the instructor's guide, read from the page and run in its order."""

import os
import re
import shlex
import sys
import zipfile
from contextlib import chdir
from pathlib import Path

import openpyxl
import pytest

from course_lib.workflow.marking.answers import CODE
from tests.cli.running import course
from tests.workflow.lms.synthetic import canvas_gradebook, canvas_zip, people_from, read_csv

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Grading is isolated on Linux.")

GUIDE = (Path(__file__).parents[2] / "docs/teaching.md").read_text("utf-8")
A3 = "a3_cross_validation"
STUDENTS = 3


def commands():
    """Those in the console blocks, and those in the prose that name a file."""
    found = re.findall(r"(?m)^ *((?:course|cd) .*)$|`(course [^`]* --[^`]*)`", GUIDE)
    for line in map("".join, found):
        yield shlex.split(re.sub(r"(?<=--sample-class )\d+", str(STUDENTS), line))


def download_from_canvas(trial):
    people = people_from(trial, A3)
    canvas_zip(Path("submissions.zip"), people)
    canvas_gradebook(Path("grades.csv"), people, "A3: Cross-validation", out_of=100)


def give_each_answer_one_point():
    for sheet in Path("marking", A3).glob("*.xlsx"):
        book = openpyxl.load_workbook(sheet)
        for code, _, mark, _ in book.active.iter_rows():
            if CODE.fullmatch(str(code.value)):
                mark.value = 1
        book.save(sheet)


def test_the_guide_leads_from_a_download_to_the_files_to_upload(tmp_path):
    with chdir(tmp_path):
        for program, *arguments in commands():
            if program == "cd":
                os.chdir(*arguments)
                continue
            if "submissions.zip" in arguments:
                download_from_canvas(tmp_path / "trial")
            course(*arguments)
            if arguments[0] == "mark":
                give_each_answer_one_point()
                course(*arguments)

    autumn = tmp_path / "autumn"
    totals = [float(row["total"]) for row in read_csv(autumn / "totals.csv")]
    uploaded = [row["A3: Cross-validation (812)"] for row in read_csv(autumn / "upload.csv")[2:]]
    assert list(map(float, uploaded)) == pytest.approx([100 * total / 20 for total in totals])
    assert len(totals) == STUDENTS
    assert min(totals) > 0
    with zipfile.ZipFile(autumn / "upload-feedback.zip") as feedback:
        assert len(feedback.namelist()) == STUDENTS
    for folder in ("trial", "autumn"):
        assert "Task 1: " in (tmp_path / folder / f"reports/{A3}.html").read_text("utf-8")
