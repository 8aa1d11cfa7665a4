import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_lib.workflow.marking.answers import written_questions
from tests.workflow.lms.courses import bare_course

WRITTEN = {"nbgrader": {"grade_id": "why", "grade": True, "solution": True, "points": 2}}
TASK = {"nbgrader": {"grade_id": "why", "task": True, "locked": True, "points": 2}}
OURS = (
    "=== BEGIN SOLUTION ===\n\n**Model answer.** So.\n\n**Rubric.** 2: so.\n\n=== END SOLUTION ==="
)
SCHEME = "=== BEGIN MARK SCHEME ===\n2: so.\n=== END MARK SCHEME ==="


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (new_markdown_cell(OURS, metadata=WRITTEN), ("Task 1\n\nWhy?", "So.", "2: so.")),
        (
            new_markdown_cell("Rubrics differ.", metadata=WRITTEN),
            ("Task 1\n\nWhy?", "Rubrics differ.", ""),
        ),
        (new_markdown_cell("", metadata=WRITTEN), ("Task 1\n\nWhy?", "", "")),
        (
            new_markdown_cell(f"Draw.\n{SCHEME}", metadata=TASK),
            ("Task 1\n\nWhy?\n\nDraw.", "", "2: so."),
        ),
        (
            new_code_cell("x = 1\n### BEGIN SOLUTION\nplot(x)\n### END SOLUTION", metadata=WRITTEN),
            ("Task 1\n\nWhy?\n\nx = 1", "plot(x)", ""),
        ),
    ],
)
def test_guidance_is_taken_from_any_nbgrader_notebook(tmp_path, cell, expected):
    course = bare_course(tmp_path)
    cells = [new_markdown_cell("Earlier"), new_markdown_cell("## Task 1 (2 points)\nWhy?"), cell]
    nbformat.write(new_notebook(cells=cells), course.source("ps1") / "ps1.ipynb")
    [question] = written_questions(course, "ps1")
    assert (question.in_full, question.model_answer, question.rubric) == expected
