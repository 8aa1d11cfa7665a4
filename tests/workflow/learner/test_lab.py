"""`course start`, then a lesson in JupyterLab, in a real browser."""

import subprocess

import nbformat
import pytest
from playwright.sync_api import expect

from course_lib.workflow import materials
from course_lib.workflow.learner import progress, workspace
from tests.browser import chromium
from tests.commands import environment

LESSON = "notebooks/03_overfitting.ipynb"
PATIENCE = 120_000  # milliseconds


@pytest.fixture
def lab(tmp_path):
    """JupyterLab's address, and its workspace, in which one exercise has a wrong answer."""
    home = tmp_path / "my course"
    workspace.top_up(home)
    notebook = nbformat.read(home / LESSON, 4)
    exercise = next(cell for cell in notebook.cells if cell.source.startswith("def pull"))
    exercise.source = exercise.source.replace("...", "1")
    nbformat.write(notebook, home / LESSON)
    private = {f"JUPYTER_{name}_DIR": str(tmp_path / name) for name in ("CONFIG", "DATA")}
    command = ["course", "start", home, "--no-browser"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=environment(**private)
    ) as server:
        try:
            yield next(line.strip() for line in server.stdout if "http://" in line), home
        finally:
            server.terminate()


def test_a_learner_runs_a_lesson_moves_its_slider_and_is_told_what_is_wrong(lab):
    address, home = lab
    assert "/notebooks/00_" in address
    with chromium() as browser:
        # Tall enough that JupyterLab, which draws only what is in view, draws every cell.
        page = browser.new_page(viewport={"width": 1200, "height": 14_000})
        page.set_default_timeout(PATIENCE)
        page.goto(f"{address.partition('notebooks/')[0]}{LESSON}?{address.partition('?')[2]}")
        page.get_by_text("| Idle").wait_for()
        expect(page.get_by_text("# Draw: the three fits and their training rows")).to_be_visible()
        expect(page.get_by_text("plt.subplots").first).to_be_hidden()
        # The set-up cell alone hides what follows a vote.
        result = page.locator(".jp-MarkdownOutput").get_by_text("The curves have not moved")
        page.get_by_text("lesson = cl.lesson(3)").click()
        page.keyboard.press("Shift+Enter")
        expect(result).to_be_hidden(timeout=PATIENCE)

        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.get_by_text("Run All Cells", exact=True).click()
        page.get_by_label("The test error rises.").check()
        expect(page.get_by_text("still underfitting it can fall")).to_be_visible()
        expect(page.get_by_text("Degree 7 can copy")).to_be_hidden()
        expect(page.get_by_text("This is always 1")).to_be_visible()

        expect(page.get_by_alt_text("Degree 4 predicts best")).to_be_hidden()
        page.get_by_label("Degree 1, the line").press("ArrowDown")
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(page.get_by_text("The result differs from your prediction.")).to_be_visible()
        expect(result).to_be_visible()
        page.locator("[data-vote='03-training_error'] .wip-skip").click()
        page.get_by_label("Your number").press_sequentially("2\n")
        expect(page.get_by_text("Your prediction, 2, is too low.")).to_be_visible()
        point = page.get_by_role("slider", name="Degree 4: point")
        height = float(point.get_attribute("aria-valuenow"))
        point.press("PageUp")
        assert float(point.get_attribute("aria-valuenow")) == pytest.approx(height + 5)

        frame = page.locator(".wip-frame:visible img")
        assert frame.get_attribute("alt").endswith("degree 4.")
        page.locator(".wip-explorer input").press("ArrowRight")
        assert frame.get_attribute("alt").endswith("degree 5.")
    assert "not yet right: pull" in [step.note for step in progress.steps(home)]


def test_an_untrusted_notebook_says_how_to_wake_its_controls(lab):
    address, home = lab
    stored = nbformat.read(materials.LESSONS.parent / LESSON, 4)
    stored.cells = [cell for cell in stored.cells if cell.source.startswith("lesson.")]
    nbformat.write(stored, home / "saved.ipynb")
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1200, "height": 1000})
        page.goto(f"{address.partition('notebooks/')[0]}saved.ipynb?{address.partition('?')[2]}")
        hint = page.get_by_text("Run this cell again to use the quiz")
        expect(hint).to_be_visible(timeout=PATIENCE)
        expect(page.locator(".wip-live:visible")).to_have_count(0)
