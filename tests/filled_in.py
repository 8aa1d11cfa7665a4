"""Hand-outs as a student would fill them in."""

import nbformat

from course_lib.data.variants import PLACEHOLDER_ID
from course_lib.workflow.notebook.cells import grade_id, is_answer


def filled_in(handout, source, student="synthetic-1"):
    """A copy of the hand-out with the source's solutions typed into its answer cells."""
    solutions = {grade_id(cell): cell["source"] for cell in source["cells"] if is_answer(cell)}
    notebook = nbformat.from_dict(handout)
    for cell in notebook.cells:
        lines = solutions.get(grade_id(cell), cell.source).split("\n")
        cell.source = "\n".join(line for line in lines if " SOLUTION" not in line)
        if not grade_id(cell):
            cell.source = cell.source.replace(f'"{PLACEHOLDER_ID}"', f'"{student}"')
    return notebook


def cell_named(notebook, name):
    return next(cell for cell in notebook["cells"] if grade_id(cell) == name)
