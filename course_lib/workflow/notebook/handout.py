"""The hand-out that nbgrader would make from a source notebook.

Importing nbgrader takes seconds, which a learner should not wait for. A test holds this module's
result equal to nbgrader's.
"""

import copy

from course_lib.workflow.notebook.cells import (
    CODE_STUB,
    TEXT_STUB,
    Cell,
    Notebook,
    checksum,
    grade_id,
    grading,
    is_answer,
    is_attempt,
    is_locked,
)
from course_lib.workflow.notebook.regions import Region, as_shown


def without_outputs(notebook: Notebook) -> Notebook:
    cleared = copy.deepcopy(notebook)
    for cell in cleared["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return cleared


def make_handout(source: Notebook) -> Notebook:
    """The student's version: no solutions, hidden tests, mark schemes or outputs."""
    handout = without_outputs(source)
    for cell in handout["cells"]:
        cell["source"] = _student_text(cell)
        if is_locked(cell):
            cell["metadata"].update(deletable=False, editable=False)
        elif is_answer(cell):
            cell["metadata"].update(deletable=False)
        else:
            continue
        grading(cell).update(checksum=checksum(cell), cell_type=cell["cell_type"])
    return handout


def unanswered(notebook: Notebook, handout: Notebook) -> list[str]:
    """The names of the hand-out's answer cells that have no attempt in `notebook`."""
    asked = {
        name: cell for cell in handout["cells"] if is_answer(cell) and (name := grade_id(cell))
    }
    answered = {
        name
        for cell in notebook["cells"]
        if (name := grade_id(cell)) in asked and is_attempt(cell["source"], asked[name])
    }
    return [name for name in asked if name not in answered]


def _student_text(cell: Cell) -> str:
    text: str = cell["source"]
    stub = CODE_STUB if cell["cell_type"] == "code" else TEXT_STUB
    if is_answer(cell) and not Region.SOLUTION.is_in(text):
        return stub
    return as_shown(text, stub)
