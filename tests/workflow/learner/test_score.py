import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import nbformat
import numpy as np
import pytest

import course_lib as cl
from course_lib.teaching.judging import check
from course_lib.workflow import materials
from course_lib.workflow.assignment.check_cells import task_in
from course_lib.workflow.course.editions import private_edition
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.errors import CourseError
from course_lib.workflow.gradebook.current import read_results
from course_lib.workflow.learner import score, workspace
from course_lib.workflow.learner.handouts import Shipped, shipped_as
from course_lib.workflow.notebook.cells import checksum, is_written
from course_lib.workflow.notebook.files import read_notebook
from course_lib.workflow.notebook.handout import make_handout
from tests.cli.running import course
from tests.commands import SCRIPTS, environment, run
from tests.filled_in import cell_named, filled_in

NAME = "a3_cross_validation"
PUBLIC = Shipped(materials.ASSIGNMENT_SOURCES / NAME / f"{NAME}.ipynb")
EARLIER = sorted(materials.EARLIER_SOURCES.glob("*/*.ipynb"))
# What Windows lacks, and what a learner must not have to load.
NO_UNIX = """
import os, psutil, signal, socket, sys
del os.fork, os.killpg, os.getpgid, os.setpgid, os.symlink, signal.SIGSTOP
del signal.SIGALRM, signal.alarm, signal.setitimer, socket.AF_UNIX
sys.modules.update(dict.fromkeys(["nbgrader", "landlock", "pyseccomp", "sqlalchemy"]))
"""


def solved(shipped=PUBLIC):
    return filled_in(shipped.handout, shipped.source)


def points(notebook):
    return {task.name: task.points for task in score.score(notebook, PUBLIC).automatic}


def test_a_synthetic_class_gets_the_graders_points_and_messages(tmp_path):
    course("init", tmp_path / "c", "--public", "--sample-class", 3)
    folder = CourseFolder.open(tmp_path / "c")
    run("course", "grade", NAME, cwd=folder.root)
    compared = []
    for graded in read_results(folder, NAME).students:
        for path in folder.root.glob(f"submitted/{graded.student}/{NAME}/*.ipynb"):
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(score, "PUBLIC_SEED", folder.seed())
                own = score.score(read_notebook(path), PUBLIC).tasks
            assert [(t.points, t.message, t.section) for t in own] == [
                (t.points, t.message, t.section) for t in graded.tasks
            ]
            compared += [task.outcome for task in own]
    assert {"right", "wrong"} <= set(compared)


def test_a_mistake_is_named_and_progress_follows_without_unix_or_nbgrader(tmp_path):
    home = tmp_path / "my cöurse"
    workspace.top_up(home)
    (tmp_path / "sitecustomize.py").write_text(NO_UNIX)
    notebook, path = solved(), home / workspace.assignment_path(PUBLIC.path)
    cell_named(notebook, "overall_rmse").source += "\noverall_rmse = overall_rmse**2"
    for cell in filter(is_written, notebook.cells):
        cell.source = "My own view."
    notebook.cells[-1].source = "YOUR ANSWER HERE"
    notebook.cells.append(nbformat.v4.new_code_cell("cl.score_notebook()"))
    nbformat.write(notebook, path)
    before = path.read_bytes()

    bare = {"PYTHONPATH": f"{tmp_path}:{materials.ROOT}", "PYTHONIOENCODING": "cp1252"}
    command = [Path(SCRIPTS, "course"), "score", path]
    printed = subprocess.check_output(command, env=environment(**bare), encoding="cp1252")
    earned = 14.5  # That mistake keeps half of its one point.
    assert printed.startswith(f"Automatic points: {earned} of 15\n")
    assert "root" in printed and "Reread “Lesson 09" in printed
    assert printed.count("**Model answer.**") == printed.count("**Rubric.**") == 2
    assert printed.endswith("Write an answer to see the model answer and the rubric.\n")
    assert path.read_bytes() == before

    assert f"scored {earned} of 15\n" in course("progress", home)
    nbformat.write(solved(), path)
    assert f"scored {earned} of 15, changed since" in course("progress", home)


@pytest.mark.parametrize(
    "trouble",
    [
        "while True:\n    pass",
        "import itertools\nsum(itertools.repeat(0))",
        "import os\nos._exit(3)",
        "hoard = []\nwhile True:\n    hoard.append(np.ones(10**6))",
    ],
    ids=["endless", "compiled", "crash", "memory"],
)
def test_a_runaway_answer_costs_only_its_own_task(trouble, monkeypatch):
    monkeypatch.setattr(score, "LIMITS", replace(score.LIMITS, seconds=3, memory=300 * 2**20))
    notebook = solved()
    cell_named(notebook, "overall_rmse").source = trouble
    assert [name for name, got in points(notebook).items() if not got] == ["check_overall_rmse"]


@pytest.mark.parametrize("path", EARLIER, ids=lambda path: path.name[:2])
def test_a_released_hand_out_is_scored_by_its_own_questions(path):
    notebook = solved(Shipped(path))
    for cell in notebook.cells:  # As another editor may leave it.
        cell.metadata = {}
    scored = score.score(notebook, shipped_as(notebook))
    assert scored.points == scored.out_of > 0


@pytest.mark.parametrize(
    "path", [*materials.assignment_notebooks(), *EARLIER], ids=lambda path: path.name[:2]
)
def test_values_in_arrays_of_one_pass_the_visible_check_and_the_grader_alike(path):
    def wrapped(value):
        if isinstance(value, dict):
            return {label.upper(): wrapped(part) for label, part in value.items()}
        return np.array([value]) if np.isscalar(value) else value

    tasks = filter(None, (task_in(cell["source"]) for cell in read_notebook(path)["cells"]))
    for task in (task for task in tasks if task.form):
        exercise = task.exercise("synthetic-1")
        answer = wrapped(exercise.reference())
        task.check_visibly({task.name: answer})
        assert check(exercise, answer).credit == 1, task.name


def test_an_instructors_hand_outs_are_left_to_the_instructor(tmp_path):
    path = tmp_path / "mine.ipynb"
    path.write_text(json.dumps(make_handout(private_edition(NAME, 1))))
    printed = course("score", path)
    assert "instructor grades this one" in printed and "Automatic points" not in printed

    edited = solved()
    question = cell_named(edited, "overall_rmse_question")
    question.source += " Use the median."
    question.metadata.nbgrader.checksum = checksum(question)
    nbformat.write(edited, path)
    with pytest.raises(CourseError, match="instructor grades this one"):
        course("score", path)
    with pytest.raises(CourseError, match="not an assignment"):
        course("score", materials.lesson_notebooks()[0])


def test_on_colab_the_notebook_comes_from_the_browser(monkeypatch, tmp_path, capsys):
    monkeypatch.chdir(tmp_path)
    cl.score_notebook()
    assert "was not found" in capsys.readouterr().out
    browser = SimpleNamespace(blocking_request=lambda *_, **__: {"ipynb": solved()})
    monkeypatch.setitem(sys.modules, "google.colab", SimpleNamespace(_message=browser))
    cl.score_notebook()
    assert "Automatic points: 15 of 15" in capsys.readouterr().out


@pytest.mark.parametrize("command", ["check", "repair", "score"])
def test_a_command_left_in_a_notebook_does_not_start_itself_again(command, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    assert course(command, PUBLIC.path) == ""
