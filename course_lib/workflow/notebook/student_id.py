"""The student's ID, read from a notebook without running it.

A literal gives the ID that `data.variants.student_id_in` finds once the notebook runs.
"""

import ast
import re

from course_lib.data.variants import ID_NAME, LONGEST_ID, PLACEHOLDER_ID, normalise_id
from course_lib.workflow.notebook.cells import Cell, Notebook

_ASSIGNMENT = re.compile(rf"^{ID_NAME} *(?::[\w ]*)?=(?!=)(.*)", re.MULTILINE)


def id_cell() -> Cell:
    """Where the ID is typed. nbgrader protects only the cells that it grades or locks."""
    return {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {"deletable": False},
        "outputs": [],
        "source": f'{ID_NAME} = "{PLACEHOLDER_ID}"',
    }


def typed_ids(notebook: Notebook) -> set[str]:
    """Each ID that the code sets, or the placeholder for one that cannot be read."""
    code = (cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code")
    return {_value(typed) for source in code for typed in _ASSIGNMENT.findall(source)}


def sets_only_the_id(cell: Cell) -> bool:
    lines = (line for line in cell["source"].splitlines() if line.strip())
    code = [line for line in lines if not line.lstrip().startswith("#")]
    return bool(code) and all(map(_ASSIGNMENT.match, code))


def _value(typed: str) -> str:
    try:
        match ast.parse(typed.strip()[: 10 * LONGEST_ID]).body:
            case [ast.Expr(value), *_]:
                student = normalise_id(ast.literal_eval(value))
                return student if len(student) <= LONGEST_ID else PLACEHOLDER_ID
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        pass
    return PLACEHOLDER_ID
