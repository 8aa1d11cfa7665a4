import json
import re
from pathlib import Path

import nbformat
import pytest

import course_lib as cl
from course_lib.teaching.progress_log import LOG_NAME
from course_lib.workflow import materials
from course_lib.workflow.errors import CourseError
from course_lib.workflow.learner import progress, workspace
from course_lib.workflow.notebook.files import notebook_bytes, read_notebook
from course_lib.workflow.notebook.handout import make_handout
from tests.cli.running import course
from tests.commands import run
from tests.filled_in import filled_in
from tests.stored.archive import unpack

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


def test_every_link_in_a_workspace_leads_to_a_file(home):
    links = [
        path.parent / target
        for path in (*home.rglob("*.md"), *home.rglob("*.ipynb"))
        for target in re.findall(r"\]\(([\w./-]+\.\w+)[#)]", path.read_text("utf-8"))
    ]
    assert links
    assert [link for link in links if not link.is_file()] == []


def test_optional_exercises_are_counted_apart(home, tmp_path, monkeypatch):
    cells = [
        nbformat.v4.new_code_cell('lesson.check("two_errors")'),
        nbformat.v4.new_markdown_cell("## Optional: more"),
        nbformat.v4.new_markdown_cell("### Exercise 2"),
        nbformat.v4.new_code_cell('lesson.check("pull")'),
        nbformat.v4.new_markdown_cell("## The core again"),
        nbformat.v4.new_code_cell('lesson.check("advice")'),
    ]
    for path in (home / LESSON, tmp_path / LESSON.name):
        nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
    monkeypatch.setattr(materials, "lesson_notebooks", lambda: [tmp_path / LESSON.name])
    found = step(home, LESSON)
    assert (found.left, found.total, found.note) == (
        ("two_errors", "advice"),
        2,
        "optional: 0 of 1",
    )


def test_work_in_todays_lesson_does_not_outdate_it(home):
    notebook = read_notebook(home / LESSON)
    notebook["cells"][0]["source"] = "My own notes"
    (home / LESSON).write_bytes(notebook_bytes(notebook))
    assert "course update" not in course("progress", home)
    assert "up to date" in course("update", home)


def test_updating_a_released_workspace_loses_nothing(tmp_path, home):
    old = unpack("workspace", tmp_path) / "workspace"
    before = {path: path.read_bytes() for path in old.rglob("*") if path.is_file()}
    (old / "earlier" / LESSON).parent.mkdir(parents=True)
    (old / "earlier" / LESSON).write_text("kept from another update")
    assert "course update" in course("progress", old)

    assert "earlier/notebooks/03_overfitting (2).ipynb" in course("update", old)
    after = {path.read_bytes() for path in old.rglob("*") if path.is_file()}
    assert {*before.values(), b"kept from another update"} <= after
    assert (old / LESSON).read_bytes() == (home / LESSON).read_bytes()
    for kept in (old / LOG_NAME, *old.glob("assignments/a[12]*/*.ipynb")):
        assert kept.read_bytes() == before[kept]
    [blank] = old.glob("assignments/a3*/*.ipynb")
    assert blank.read_bytes() == (home / blank.relative_to(old)).read_bytes()
    assert "course update" not in course("progress", old)
