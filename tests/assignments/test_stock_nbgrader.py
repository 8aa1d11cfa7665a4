"""Stock nbgrader's whole cycle, run from a copy of the repository root."""

import csv
import shutil

import nbformat
import pytest

from course_lib.workflow import materials
from course_lib.workflow.notebook.cells import grading, is_answer, is_test
from course_lib.workflow.notebook.files import read_notebook
from course_lib.workflow.notebook.handout import make_handout
from tests.commands import run
from tests.filled_in import filled_in

NAME = "a3_cross_validation"
WARNING = "import warnings; warnings.warn('harmless'); print('note', file=__import__('sys').stderr)"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("repository")
    shutil.copy(materials.ROOT / "nbgrader_config.py", root)
    shutil.copytree(materials.ASSIGNMENT_SOURCES, root / "assignments/source")
    nbgrader(root, "generate_assignment", "*")
    return root


def nbgrader(root, *arguments):
    return run("nbgrader", *arguments, cwd=root, JUPYTER_DATA_DIR=str(root / ".jupyter"))


def with_warnings(notebook):
    """Every answer warns, and so does every function whenever a check calls it."""
    for cell in notebook.cells:
        if is_answer(cell) and cell.cell_type == "code":
            cell.source = f"{WARNING}\n{cell.source}".replace(
                "\n    return", f"\n    {WARNING}\n    return"
            )
    return notebook


@pytest.mark.parametrize("source", materials.assignment_notebooks(), ids=lambda path: path.stem)
def test_the_workspaces_handout_is_nbgraders(root, source):
    released = nbformat.read(root / "assignments/release" / source.stem / source.name, 4)
    assert make_handout(read_notebook(source))["cells"] == released.cells


def test_from_release_to_export(root):
    source = nbformat.read(materials.ASSIGNMENT_SOURCES / NAME / f"{NAME}.ipynb", 4)
    nbgrader(root, "release_assignment", NAME)
    nbgrader(root, "fetch_assignment", NAME)
    fetched = root / NAME / f"{NAME}.ipynb"
    blank = nbformat.read(fetched, 4)
    assert "Not attempted" in nbgrader(root, "validate", fetched)

    nbformat.write(with_warnings(filled_in(blank, source)), fetched)
    assert "Success" in nbgrader(root, "validate", fetched)
    nbgrader(root, "submit", NAME)
    nbgrader(root, "collect", NAME)
    (student,) = (folder.name for folder in (root / "assignments/submitted").iterdir())
    untouched = root / "assignments/submitted/synthetic-blank" / NAME
    untouched.mkdir(parents=True)
    nbformat.write(blank, untouched / fetched.name)

    nbgrader(root, "autograde", NAME)
    nbgrader(root, "generate_feedback", NAME)
    nbgrader(root, "export")
    with (root / "grades.csv").open() as grades:
        rows = [row for row in csv.DictReader(grades) if row["assignment"] == NAME]
    automatic = sum(grading(cell)["points"] for cell in source.cells if is_test(cell))
    scores = {row["student_id"]: float(row["score"]) for row in rows}
    assert scores == {student: automatic, "synthetic-blank": 0}
    feedback = root / "assignments/feedback" / student / NAME / f"{NAME}.html"
    assert "is right" in feedback.read_text("utf-8")
