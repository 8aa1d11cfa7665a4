import json
from pathlib import Path

import nbformat
import pytest

import course_lib as cl
from course_lib.teaching.progress_log import LOG_NAME
from course_lib.workflow import materials
from course_lib.workflow.errors import CourseError
from course_lib.workflow.learner import progress, workspace
from course_lib.workflow.notebook.handout import make_handout
from tests.commands import run
from tests.filled_in import filled_in

LESSON = Path("notebooks/03_overfitting.ipynb")


@pytest.fixture
def home(tmp_path):
    folder = tmp_path / "my cöurse $HOME"
    workspace.top_up(folder)
    return folder


def step(home, path):
    return next(each for each in progress.steps(home) if each.path == path)


def test_a_workspace_has_valid_notebooks_with_no_outputs_or_solutions(home):
    notebooks = list(home.rglob("*.ipynb"))
    assert len(notebooks) == len(materials.lesson_notebooks() + materials.assignment_notebooks())
    for path in notebooks:
        nbformat.validate(json.loads(path.read_bytes()))
        assert not any(cell.get("outputs") for cell in nbformat.read(path, 4).cells)
        assert "BEGIN SOLUTION" not in path.read_text("utf-8")


def test_starting_again_restores_what_is_missing_and_overwrites_nothing(home):
    (home / LESSON).write_text("my work, even if broken")
    (home / LOG_NAME).write_text("my progress")
    lost = next(home.glob("assignments/*/*.ipynb"))
    lost.unlink()
    assert workspace.top_up(home) == [lost.relative_to(home)]
    assert (home / LESSON).read_text() == "my work, even if broken"
    assert (home / LOG_NAME).read_text() == "my progress"


def test_the_sources_are_not_a_workspace():
    with pytest.raises(CourseError, match="own sources"):
        workspace.top_up(materials.ROOT)


def test_a_check_in_a_lesson_shows_in_progress_and_right_stays_right(home, monkeypatch):
    monkeypatch.chdir(home / "notebooks")
    names = {"lesson": cl.lesson(3)}
    right = {"north": "more flexibility", "south": "more rows", "west": "leave it"}

    exec("advice = 5; lesson.check('advice')", names)
    assert (step(home, LESSON).done, step(home, LESSON).note) == (0, "not yet right: advice")
    with (home / LOG_NAME).open("a") as log:
        log.write('\n{"format": 1, "less')
    exec(f"advice = {right}; lesson.check('advice')", names)
    exec("advice = 5; lesson.check('advice')", names)

    assert step(home, LESSON).left == ("two_errors", "pull")
    printed = run("course", "progress", cwd=home / "notebooks")
    assert "1 of 3" in next(line for line in printed.splitlines() if "03_overfitting" in line)
    assert "in notebooks/00_" in printed.splitlines()[-1]


def test_progress_stored_in_format_1_opens(home):
    (home / LOG_NAME).write_text(
        '\n{"format": 1, "lesson": 3, "exercise": "pull", "outcome": "right"}'
    )
    assert step(home, LESSON).left == ("two_errors", "advice")


def test_an_assignment_follows_its_lessons_and_counts_its_answers(home):
    names = [each.path.name[:2] for each in progress.steps(home)]
    assert names[:9] == ["00", "01", "02", "a1", "03", "04", "05", "06", "a2"]
    source = materials.assignment_notebooks()[0]
    path = workspace.assignment_path(source)
    assert step(home, path).done == 0
    solved = workspace.read_notebook(source)
    nbformat.write(filled_in(make_handout(solved), solved), home / path)
    assert step(home, path).left == ()
    (home / path).write_text("{")
    assert step(home, path).note == "missing or unreadable"


def test_progress_outside_a_workspace_says_how_to_get_one(tmp_path):
    assert "`course start` makes one" in run("course", "progress", cwd=tmp_path, expect=1)
