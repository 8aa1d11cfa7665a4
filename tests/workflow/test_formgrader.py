"""Marking in nbgrader's formgrader, in a real browser with no network."""

import re
import subprocess
import sys

import pytest

from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.gradebook.connection import open_gradebook
from course_lib.workflow.reports.feedback import rewrite_feedback
from tests.browser import chromium
from tests.commands import environment, run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Grading is isolated on Linux.")

NAME = "a3_cross_validation"


@pytest.fixture
def served(tmp_path):
    """A graded course folder, and the address and token of a Jupyter server in it."""
    folder = tmp_path / "class"
    run("course", "init", folder, "--sample-class", "1")
    run("course", "grade", NAME, cwd=folder)
    private = {f"JUPYTER_{name}_DIR": str(tmp_path / name) for name in ("CONFIG", "DATA")}
    command = ["jupyter-lab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    options = {"cwd": folder, "env": environment(**private), "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **options) as server:
        try:
            found = (re.search(r"(http://127\S+)/lab(\?token=\w+)", line) for line in server.stderr)
            yield CourseFolder.at(folder), *next(filter(None, found)).groups()
        finally:
            server.terminate()


def test_a_mark_typed_offline_is_saved(served):
    course, address, token = served
    with open_gradebook(course) as gradebook:
        (submission,) = gradebook.assignment_submissions(NAME)
        notebook, before = submission.notebooks[0].id, submission.score
    with chromium() as browser:
        page = browser.new_page()
        page.set_default_timeout(120_000)
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        page.goto(f"{address}/formgrader{token}")
        assert "exchange directory does not exist" not in page.inner_text("body").lower()
        page.goto(f"{address}/formgrader/submissions/{notebook}/", wait_until="networkidle")
        for markers_only in ("Rubric, for markers only", "task.hidden"):
            page.get_by_text(markers_only).first.wait_for()
        with page.expect_response(lambda response: response.request.method == "PUT") as saved:
            page.locator("#hand_picking").fill("1.5")
            page.keyboard.press("Tab")
        assert saved.value.ok
        page.goto(f"{address}/formgrader/manage_submissions/{NAME}", wait_until="networkidle")
        with page.expect_response(lambda response: "generate_feedback" in response.url) as made:
            page.locator("td.generate-feedback a").click()
        assert made.value.json()["success"], made.value.json()
    (written,) = course.feedback("synthetic-001", NAME).glob("*.html")
    text = written.read_text()
    assert "task.hidden" not in text
    assert text == rewrite_feedback(course, NAME).students[0].feedback.read_text()
    with open_gradebook(course) as gradebook:
        assert gradebook.assignment_submissions(NAME)[0].score == before + 1.5
