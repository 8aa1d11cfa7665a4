"""In a folder that stock nbgrader made, scores are nbgrader's, and its tools work on them."""

import csv
import json
import logging
import shutil
from contextlib import chdir
from datetime import datetime

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.gradebook.connection import open_gradebook
from tests.workflow.grading.classroom import (
    SOURCE,
    Paper,
    answer,
    check,
    grade,
    hand_in,
    labelled,
    make_course,
    notebook_of,
    notes,
    scores,
)

CONFIG = """
c.CourseDirectory.directory_structure = "{nbgrader_step}/{assignment_id}/{student_id}"
c.CourseDirectory.submitted_directory = "inbox"
c.IncludeHeaderFooter.header = "header.ipynb"
c.LateSubmissionPlugin.penalty_method = "zero"
c.Autograde.exclude_overwriting = {"ps1": ["settings.py"]}
"""
FIRST = notebook_of(*SOURCE.cells, new_code_cell("open('note.txt', 'w').write('kept')", id="w"))
SECOND = notebook_of(
    labelled(new_code_cell("%matplotlib inline\nfrom math import *\nimport sys"), "setup"),
    answer("root", "def root(x):", "return sqrt(x)"),
    check("check_root", 1, "%%time\nassert root(4) == 2 and pow(2, 2).is_integer()"),
    check("to_stderr", 1, "if root(9) != 3:\n    print('no', file=sys.stderr)"),
    check("shown_not_scored", 1, "assert root(1) == 1\n'fine'"),
    check("silenced", 1, "root(0);"),
    check("files", 1, "import settings\nassert open('note.txt').read() and root(settings.ON)"),
    check("part", 2, "(root(4) == 2) + (root(16) == 4) + 0.0"),
    answer("plot", "", "import matplotlib.pyplot as plt\nplt.plot([1, 2]);"),
    labelled(new_markdown_cell("Present it."), "talk", 2, task=True),
)


def both(first, root, **files):
    second = Paper(SECOND, {"root": root, "plot": "import matplotlib.pyplot as p\np.plot([1]);"})
    return {"ps1.ipynb": first, "ps2.ipynb": second, "timestamp.txt": b"2030-01-01"} | files


CLASS = {
    "right": both(Paper(FIRST), "root = sqrt", **{"settings.py": b"ON = True"}),
    "partly": both(Paper(FIRST, total="total = len"), "root = lambda x: x / 2"),
}


def nbgrader_api(course):
    from nbgrader.apps import NbGraderAPI
    from traitlets.config import Config

    config = Config(course.config)
    config.CourseDirectory.root = str(course.root)
    config.Exchange.root = str(course.root / "exchange")
    (course.root / "exchange").mkdir(exist_ok=True)
    api = NbGraderAPI(config=config)
    api.log_level = logging.ERROR
    return api


def succeeded(reply):
    assert reply["success"], reply


@pytest.fixture(scope="module")
def courses(tmp_path_factory):
    """Two copies of one course: the first graded by nbgrader, the second by us."""
    stock = make_course(tmp_path_factory.mktemp("stock"), FIRST, CONFIG)
    nbformat.write(SECOND, stock.source("ps1") / "ps2.ipynb")
    (stock.source("ps1") / "settings.py").write_text("ON = True")
    nbformat.write(notebook_of(new_markdown_cell("Your name:")), stock.root / "header.ipynb")
    with open_gradebook(stock) as gradebook:
        gradebook.add_assignment("ps1", duedate=datetime(2030, 6, 1))
    succeeded(nbgrader_api(stock).generate_assignment("ps1"))
    for student, work in CLASS.items():
        hand_in(stock, student, {"settings.py": b"ON = False"} | work)
    ours = CourseFolder.open(shutil.copytree(stock.root, tmp_path_factory.mktemp("ours") / "c"))
    with chdir(stock.root):
        for student in CLASS:
            succeeded(nbgrader_api(stock).autograde("ps1", student))
    extra = {
        "late": CLASS["right"] | {"timestamp.txt": b"2030-06-02"},
        "half": {"ps1.ipynb": Paper()},
        "swapped": {"ps1.ipynb": CLASS["right"]["ps2.ipynb"], "ps2.ipynb": Paper()},
        "crash": both(Paper(FIRST), "root = sqrt")
        | {
            "ps2.ipynb": Paper(SECOND, {"root": "root = sqrt"}).add("import os; os.abort()", "root")
        },
    }
    return stock, ours, grade(ours, extra)


def grades_of(course, student):
    with open_gradebook(course) as gradebook:
        notebooks = gradebook.find_submission("ps1", student).notebooks
        return {
            (notebook.name, each.name): (each.auto_score, each.max_score, each.needs_manual_grade)
            for notebook in notebooks
            for each in notebook.grades
        }


@pytest.mark.parametrize("student", CLASS)
def test_every_cell_gets_nbgraders_score(courses, student):
    stock, ours, _ = courses
    assert grades_of(ours, student) == grades_of(stock, student)


def test_totals_with_lateness_a_missing_notebook_and_a_crash_in_the_second(courses):
    *_, results = courses
    # The last two hand in no settings.py, which is theirs to write.
    expected = {"right": 22, "partly": 17, "late": 0, "half": 15, "swapped": 21, "crash": 21}
    assert scores(results) == expected
    assert "ps2.ipynb was not handed in" in notes(results["half"])


def test_a_students_plot_is_kept_for_the_marker(courses):
    _, ours, _ = courses
    assert '"image/png"' in (ours.autograded("right", "ps1") / "ps2.ipynb").read_text()


def test_nbgrader_export_gives_our_scores(courses, tmp_path):
    from nbgrader.plugins import CsvExportPlugin

    _, ours, results = courses
    with open_gradebook(ours) as gradebook:
        CsvExportPlugin(to=str(tmp_path / "grades.csv")).export(gradebook)
    rows = csv.DictReader((tmp_path / "grades.csv").read_text().splitlines())
    assert {row["student_id"]: float(row["score"]) for row in rows} == scores(results)


def test_formgrader_lists_the_work_and_nbgrader_releases_our_feedback(courses):
    _, ours, results = courses
    api = nbgrader_api(ours)
    assert api.get_autograded_students("ps1") == set(results)
    assert len(api.get_notebook_submissions("ps1", "ps2")) == len(results)
    succeeded(api.release_feedback("ps1"))
    released = {page.read_text() for page in (ours.root / "exchange/plain/feedback").iterdir()}
    assert released == {result.feedback.read_text() for result in results.values()}


def test_the_graded_notebook_has_valid_nbgrader_metadata(courses):
    from nbgrader.nbgraderformat import reads

    _, ours, _ = courses
    text = (ours.autograded("partly", "ps1") / "ps1.ipynb").read_text()
    assert len(reads(text, 4).cells) == len(json.loads(text)["cells"]) == len(FIRST.cells) + 1


@pytest.mark.parametrize("grader", ["nbgrader", "ours"])
def test_nbgraders_feedback_shows_no_hidden_test(courses, grader, tmp_path):
    """Our results need no configuration for that. nbgrader's need what `course init` writes."""
    course = CourseFolder.open(shutil.copytree(courses[grader == "ours"].root, tmp_path / "c"))
    if grader == "nbgrader":
        course.config.GenerateFeedback.exporter_class = (
            "course_lib.workflow.formgrader.SafeFeedback"
        )
    succeeded(nbgrader_api(course).generate_feedback("ps1", "partly"))
    page = (course.feedback("partly", "ps1") / "ps1.html").read_text()
    assert "Hidden tests and their output are not shown" in page
    assert "90210" not in page
    assert "hidden words" not in page
