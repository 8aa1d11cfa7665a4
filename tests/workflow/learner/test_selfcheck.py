import copy
import json
from pathlib import Path

import nbformat
import pytest

from course_lib.workflow import materials
from course_lib.workflow.errors import CourseError
from course_lib.workflow.learner.selfcheck import check_assignment
from course_lib.workflow.notebook.files import read_notebook
from course_lib.workflow.notebook.handout import make_handout
from tests.commands import run
from tests.filled_in import cell_named, filled_in

EXAMPLE = Path(__file__).parents[2] / "data/example/example.ipynb"
SOURCE = read_notebook(EXAMPLE)
BLANK = make_handout(SOURCE)


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.setattr(materials, "assignment_notebooks", lambda: [EXAMPLE])

    def save(notebook):
        path = tmp_path / "renamed (1).ipynb"
        path.write_text(json.dumps(notebook), "utf-8-sig")
        return path

    return save


def test_a_finished_assignment_is_ready_and_left_as_it_was(tmp_path):
    source = read_notebook(materials.assignment_notebooks()[0])
    path = tmp_path / "mine.ipynb"
    nbformat.write(filled_in(make_handout(source), source), path)
    before = path.read_bytes()
    printed = run("course", "check", path)
    assert "Ready to hand in. That does not mean that the answers are right" in printed
    assert "course score" in printed
    assert path.read_bytes() == before


def test_a_blank_is_unfinished(saved):
    printed = run("course", "check", saved(BLANK), expect=1)
    assert "The notebook is intact" in printed
    assert "Type your ID" in printed
    assert all(f"`{name}` is not answered" in printed for name in ("my_mse", "typical", "why"))


def test_every_kind_of_damage_is_named(saved):
    notebook = filled_in(BLANK, SOURCE)
    cell_named(notebook, "setup").source += "\nheights *= 2"
    cell_named(notebook, "why").cell_type = "raw"
    notebook.cells.remove(cell_named(notebook, "check_typical"))
    answer = cell_named(notebook, "my_mse")
    notebook.cells.remove(answer)
    notebook.cells += [answer, copy.deepcopy(answer)]
    result = check_assignment(saved(notebook))
    assert result.damage == [
        "The cell `check_typical` is missing.",
        "The cell `my_mse` appears 2 times.",
        "The read-only cell `setup` was changed.",
        "The cell `why` must be a markdown cell.",
        "Some cells were moved out of their order.",
    ]
    assert not result.ready


def test_a_deleted_id_cell_is_damage(saved):
    notebook = filled_in(BLANK, SOURCE)
    notebook.cells = [cell for cell in notebook.cells if not cell.source.startswith("STUDENT_ID")]
    assert check_assignment(saved(notebook)).damage == ["The cell that sets STUDENT_ID is missing."]


def test_lost_metadata_is_damage(saved):
    notebook = filled_in(BLANK, SOURCE)
    for cell in notebook.cells:
        cell.metadata = {}
    assert "lost its grading marks" in check_assignment(saved(notebook)).damage[0]


def test_a_wrong_answer_and_an_endless_loop_are_reported(saved):
    notebook = filled_in(BLANK, SOURCE)
    cell_named(notebook, "my_mse").source = "def my_mse(y, y_hat):\n    return 4"
    cell_named(notebook, "typical").source = "import time\nwhile True:\n    time.sleep(1)"
    checks = check_assignment(saved(notebook), seconds_per_cell=5).checks
    assert "gives 4 where 2 is right" in checks["check_my_mse"]
    assert "endless" in checks["typical"]


@pytest.mark.parametrize(
    "content", [b"", b'{"cells": [', b"%PDF-1.7\xff", b"[]", b'{"cells": [3]}']
)
def test_a_file_that_is_no_notebook_gets_a_message(tmp_path, content):
    (tmp_path / "a.ipynb").write_bytes(content)
    with pytest.raises(CourseError, match=r"a\.ipynb is (empty|cut short|a PDF|not a)"):
        check_assignment(tmp_path / "a.ipynb")


def test_garbled_points_are_passed_over_as_the_grader_does(saved):
    notebook = filled_in(BLANK, SOURCE)
    cell_named(notebook, "why").metadata.nbgrader.points = None
    assert check_assignment(saved(notebook)).ready


def test_an_error_is_reported_with_its_note(saved):
    notebook = filled_in(BLANK, SOURCE)
    cell_named(notebook, "typical").source = "e = ValueError('few')\ne.add_note('Fold 1')\nraise e"
    assert check_assignment(saved(notebook)).checks["typical"] == "ValueError: few\nFold 1"


def test_an_id_that_changes_midway_is_not_ready(saved):
    notebook = filled_in(BLANK, SOURCE)
    cell_named(notebook, "my_mse").source += "\nSTUDENT_ID = 'another'"
    assert "more than once" in check_assignment(saved(notebook)).unfinished[0]


def test_an_instructors_own_assignment_vouches_for_itself(saved, monkeypatch):
    monkeypatch.setattr(materials, "assignment_notebooks", list)
    notebook = nbformat.from_dict(BLANK)
    cell_named(notebook, "why").source = "Because."
    unanswered = check_assignment(saved(notebook)).unfinished[1:]
    assert unanswered == ["`my_mse` is not answered.", "`typical` is not answered."]


def test_a_lesson_is_not_an_assignment():
    with pytest.raises(CourseError, match="not an assignment"):
        check_assignment(materials.lesson_notebooks()[0])
