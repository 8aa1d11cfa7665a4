"""nbgrader's cell kinds, and the hand-out that it would make from a source notebook.

Importing nbgrader takes seconds, which a learner should not wait for. A test holds this module's
result equal to nbgrader's.
"""

import copy
import hashlib
from typing import Any

Cell = dict[str, Any]
Notebook = dict[str, Any]

CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
TEXT_STUB = "YOUR ANSWER HERE"


def grading(cell: Cell) -> dict[str, Any]:
    details: dict[str, Any] = cell.get("metadata", {}).get("nbgrader", {})
    return details


def grade_id(cell: Cell) -> str | None:
    return grading(cell).get("grade_id")


def is_answer(cell: Cell) -> bool:
    return bool(grading(cell).get("solution"))


def is_graded(cell: Cell) -> bool:
    return bool(grading(cell).get("grade"))


def is_test(cell: Cell) -> bool:
    return is_graded(cell) and not is_answer(cell)


def is_written(cell: Cell) -> bool:
    """An answer that a person marks."""
    return is_graded(cell) and is_answer(cell)


def is_locked(cell: Cell) -> bool:
    return not is_answer(cell) and (is_graded(cell) or bool(grading(cell).get("locked")))


def checksum(cell: Cell) -> str:
    parts = [cell["source"], cell["cell_type"], is_graded(cell), is_answer(cell), is_locked(cell)]
    parts.append(grade_id(cell))
    if is_graded(cell):
        parts.append(float(grading(cell)["points"]))
    return hashlib.md5("".join(map(str, parts)).encode(), usedforsecurity=False).hexdigest()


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


def _student_text(cell: Cell) -> str:
    text: str = cell["source"]
    stub = CODE_STUB if cell["cell_type"] == "code" else TEXT_STUB
    if is_answer(cell) and "BEGIN SOLUTION" not in text:
        return stub
    for region, replacement in (("SOLUTION", stub), ("HIDDEN TESTS", ""), ("MARK SCHEME", "")):
        text = _replace_region(text, region, replacement)
    return text


def _replace_region(text: str, region: str, replacement: str) -> str:
    kept = []
    inside = False
    for line in text.split("\n"):
        if f"BEGIN {region}" in line:
            inside = True
            indent = line[: len(line) - len(line.lstrip())]
            kept += [indent + new_line for new_line in replacement.splitlines()]
        elif f"END {region}" in line:
            inside = False
        elif not inside:
            kept.append(line)
    return "\n".join(kept)
