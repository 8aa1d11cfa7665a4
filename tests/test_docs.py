"""The manual's examples run, its commands exist and its links lead somewhere."""

import re
import shlex

import matplotlib.pyplot as plt
import pytest
import typer.main
from typer.testing import CliRunner

import course_lib as cl
from course_lib.cli import app
from course_lib.workflow import materials
from course_lib.workflow.learner import lab
from tests.commands import run

PAGES = [*materials.ROOT.glob("*.md"), *sorted(materials.DOCS.rglob("*.md"))]
each_page = pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```(?:{language})\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def commands(page):
    lines = "".join(blocks(page, "console|sh|bash|shell")).splitlines()
    return [shlex.split(line, comments=True) for line in lines if line.startswith("course ")]


@pytest.mark.parametrize(
    "page", [p for p in sorted(PAGES) if blocks(p, "python")], ids=lambda p: p.name
)
def test_python_examples_run_in_order(page, tmp_path, monkeypatch):
    """Examples that need a course folder are fenced as `py`, and run in test_whole_term.py."""
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for example in blocks(page, "python"):
        exec(example, names)
    plt.close("all")
    assert names["cl"] is cl


@pytest.mark.parametrize("page", [p for p in sorted(PAGES) if commands(p)], ids=lambda p: p.name)
def test_commands_and_their_options_exist(page):
    known = typer.main.get_command(app).commands
    for _, name, *arguments in commands(page):
        options = {flag for p in known[name].params for flag in p.opts + p.secondary_opts}
        assert {word for word in arguments if word.startswith("--")} <= options


def test_the_learners_commands_run_as_shown(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(lab, "serve", lambda home, page, *_: print(page.name))  # see test_lab.py
    shown = commands(materials.DOCS / "learning.md")
    start, update, progress, check, score = (CliRunner().invoke(app, each[1:]) for each in shown)
    assert "up to date" in update.output
    assert "Automatic points: 0 of" in score.output
    assert (start.exit_code, progress.exit_code, check.exit_code) == (0, 0, 1)
    assert "00_getting_started.ipynb" in start.output
    assert "Next:" in progress.output
    assert "Type your ID" in check.output


def test_the_readmes_trial_grades_a_class(tmp_path):
    init, grade = commands(materials.ROOT / "README.md")
    run(*init, cwd=tmp_path)
    run(*grade, cwd=tmp_path / init[2])
    assert len(list((tmp_path / init[2]).glob("feedback/*/*/*.html"))) == int(init[-1])


@each_page
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
