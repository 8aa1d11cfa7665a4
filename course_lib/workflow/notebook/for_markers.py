"""Keeping a graded cell's hidden tests in its metadata, which no page of nbgrader's shows."""

from course_lib.workflow.notebook.cells import Cell

_KEY = "for_markers"


def concealed(cell: Cell, handed_out: str, message: str = "") -> Cell:
    """The cell as it was handed out, with `message` for its output."""
    shown: Cell = {"source": handed_out}
    if cell["cell_type"] == "code":
        text = f"{message}\n[Hidden tests and their output are not shown.]".lstrip()
        shown["outputs"] = [{"output_type": "stream", "name": "stdout", "text": text}]
    hidden = {key: cell[key] for key in shown}
    return {**cell, **shown, "metadata": {**cell["metadata"], _KEY: hidden}}


def revealed(cell: Cell) -> Cell:
    return {**cell, **cell["metadata"].get(_KEY, {})}
