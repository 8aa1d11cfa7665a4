"""A hand-out in the form that the grader's matching and scoring take, made without nbgrader."""

from course_lib.workflow.assignment.model import Slot, Worksheet
from course_lib.workflow.assignment.source import students_names
from course_lib.workflow.notebook.cells import Notebook, is_test


def worksheet_of(name: str, handout: Notebook, source: Notebook) -> Worksheet:
    """Where the source is unknown, the hand-out stands for it."""
    slots = tuple(
        Slot(
            given | {"source": solved["source"]} if is_test(given) else given,
            given["source"],
            solved["source"],
        )
        for given, solved in zip(handout["cells"], source["cells"], strict=True)
    )
    return Worksheet(name, slots, handout, students_names(slots))
