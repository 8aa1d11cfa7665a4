import base64
import io

import pytest
from nbformat.v4 import new_markdown_cell
from PIL import Image

from course_lib.workflow.gradebook.results import TaskOutcome, TaskResult
from course_lib.workflow.reports.pictures import MOST_EMBEDDED, Pictures
from tests.browser import chromium
from tests.workflow.grading.classroom import Paper, grade, labelled, make_course, notebook_of

PASTED = "![image.png](attachment:image.png)"
WIDE_TABLE = "\n".join(f"|{cell}" * 14 + "|" for cell in ("heading", "-", "1234.5678"))


def png(width):
    Image.new("RGB", (width, 40), "teal").save(packed := io.BytesIO(), "png")
    return packed.getvalue()


def attached(width):
    return {"image.png": {"image/png": base64.b64encode(png(width)).decode()}}


def test_pictures_and_wide_things_show_on_a_phone(tmp_path):
    source = notebook_of(
        new_markdown_cell(f"Welcome. {PASTED}", attachments=attached(9)),
        new_markdown_cell(f"## Compare\nThis {PASTED}", attachments=attached(10)),
        new_markdown_cell(f"with {PASTED} and <img width=5 src='a.png'>", attachments=attached(20)),
        labelled(new_markdown_cell("They differ."), "why", 3, solution=True),
    )
    course = make_course(tmp_path, source)
    (course.source("ps1") / "a.png").write_bytes(png(30))
    parts = [PASTED, "![mine](my%20plot.png)", "![lost](b.png)", WIDE_TABLE, f"${'x+' * 60}x$"]
    paper = Paper(source, {"why": "\n\n".join(parts)}).change("why", attachments=attached(900))
    result = grade(course, {"s": {"ps1.ipynb": paper, "my plot.png": png(50)}})["s"]
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 375, "height": 700})
        page.goto(result.feedback.as_uri())
        page.get_by_text("The question").click()
        widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
        assert widths == [10, 20, 30, 900, 50]
        assert page.get_by_text("[lost is not shown: b.png]").is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 375


@pytest.mark.parametrize("address", ["../other.png", "notes.txt", "huge.png", "\0.png"])
def test_only_the_works_own_pictures_are_embedded(tmp_path, address):
    (graded := tmp_path / "graded").mkdir()
    for name in ("../other.png", "notes.txt", "own.png"):
        (graded / name).write_bytes(png(1))
    (graded / "huge.png").write_bytes(bytes(MOST_EMBEDDED))
    find = Pictures(graded).of_answer(TaskResult("ps1", "why", 3, None, TaskOutcome.WRITTEN))
    assert find("own.png").startswith("data:image/png;base64,")
    assert find(address) is None
