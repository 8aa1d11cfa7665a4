"""`course start`, then a lesson and an assignment in JupyterLab, in a real browser."""

import re
import subprocess

import nbformat
import pytest
from playwright.sync_api import expect

from course_lib.workflow import materials
from course_lib.workflow.learner import progress, workspace
from course_lib.workflow.notebook.files import read_notebook
from course_lib.workflow.notebook.handout import make_handout
from tests.browser import chromium
from tests.commands import environment
from tests.filled_in import cell_named, filled_in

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


def test_a_learner_damages_a_hand_out_repairs_it_and_is_scored(lab):
    address, home = lab
    # The released hand-out, whose ID cell JupyterLab lets a learner delete.
    source = read_notebook(materials.EARLIER_SOURCES / "0.1.0/a3_cross_validation.ipynb")
    whole = filled_in(make_handout(source), source, student="your-id")
    path = home / "assignments/mine.ipynb"
    nbformat.write(whole, path)
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1200, "height": 14_000})
        page.set_default_timeout(PATIENCE)
        route = f"assignments/mine.ipynb?{address.partition('?')[2]}"
        page.goto(address.partition("notebooks/")[0] + route)
        page.get_by_text("| Idle").wait_for()
        assert page.get_by_text("Validate", exact=True).count() == 0
        assert page.get_by_role("menuitem", name="Nbgrader").count() == 0

        def menu(name, item):
            page.get_by_role("menuitem", name=name, exact=True).click()
            page.locator(".lm-Menu").get_by_text(item, exact=True).click()

        def click_line(text):
            page.locator(".jp-CodeCell .cm-line", has_text=text).first.click()

        def save():
            with page.expect_response(
                lambda response: response.request.method == "PUT" and "mine.ipynb" in response.url
            ):
                menu("File", "Save Notebook")

        def run_in_a_new_cell(code):
            click_line("Task(")
            page.keyboard.press("Escape")
            page.keyboard.press("b")
            expect(page.locator(".jp-Cell.jp-mod-active")).not_to_contain_text("Task(")
            page.locator(".jp-Cell.jp-mod-active .cm-content").click()
            page.keyboard.insert_text(code)
            save()
            menu("Run", "Run Selected Cell")

        click_line('STUDENT_ID = "your-id"')
        menu("Edit", "Delete Cell")
        click_line("def out_of_fold")
        menu("Edit", "Copy Cell")
        menu("Edit", "Paste Cell Below")
        click_line(cell_named(whole, "stratified_split").source.splitlines()[2].strip())
        page.keyboard.press("End")
        menu("Edit", "Split Cell")
        run_in_a_new_cell("import course_lib as cl; cl.repair_notebook()")
        for mended in ("STUDENT_ID is missing", "out_of_fold appears 2", "split appears 2"):
            expect(page.get_by_text(mended)).to_be_visible(timeout=PATIENCE)
        menu("File", "Reload Notebook from Disk")
        page.get_by_role("button", name="Reload").click()
        expect(page.get_by_text('STUDENT_ID = "your-id"')).to_be_visible(timeout=PATIENCE)
        assert [c["source"] for c in read_notebook(path)["cells"]] == [
            c.source for c in whole.cells
        ]

        run_in_a_new_cell("import course_lib as cl; cl.score_notebook()")
        page.get_by_role("heading", name="Automatic points: 15 of 15").wait_for()

        printed = []
        page.on("websocket", lambda socket: socket.on("framereceived", printed.append))
        menu("File", "New")
        page.locator(".lm-Menu").get_by_text("Terminal", exact=True).click()
        page.locator(".xterm-screen").click()
        page.keyboard.type("course progress; echo status $?\n")
        for _ in range(PATIENCE // 200):
            if status := re.search(r"status (\d+)", str(printed)):
                break
            page.wait_for_timeout(200)
        assert status and status[1] == "0"
