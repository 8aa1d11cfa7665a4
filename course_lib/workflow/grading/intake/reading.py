"""A submitted notebook's cells, in the form that matching needs."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from course_lib.workflow.gradebook.results import SubmissionStatus
from course_lib.workflow.notebook.cells import (
    Cell,
    Notebook,
    checksum,
    comparable,
    grade_id,
    grading,
    is_test,
)
from course_lib.workflow.notebook.files import BadNotebook, joined, parse_notebook

_DEFINITION = re.compile(
    r"^(?:(?:async def|def|class) +(\w+)|(\w+(?:, ?\w+)*)(?: ?:[^=\n]+| *)=(?!=))", re.MULTILINE
)


class Unreadable(Exception):
    """Work that cannot be graded. The message is a sentence for student and instructor alike."""

    def __init__(self, status: SubmissionStatus, message: str, *notes: str) -> None:
        super().__init__(message)
        self.status = status
        self.attention = (message, *notes)  # The notes are for the instructor alone.


@dataclass(frozen=True)
class StudentCell:
    kind: str
    source: str
    id: str | None = None
    grade_id: str | None = None
    was_a_test: bool = False
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)
    is_intact: bool | None = None  # By nbgrader's checksum, if the cell still has one.

    @cached_property
    def text(self) -> str:
        return comparable(self.source)

    @cached_property
    def defines(self) -> frozenset[str]:
        return defined_names(self.source)


def defined_names(source: str) -> frozenset[str]:
    """Read from the text, because a student's code need not parse.

    >>> sorted(defined_names("a, b = 1, 2\\ndef f(x:\\n    c = 3\\nd == 4"))
    ['a', 'b', 'f']
    """
    found = _DEFINITION.findall(source)
    return frozenset(name.strip() for names in found for name in "".join(names).split(","))


def read_cells(name: str, content: bytes) -> list[StudentCell]:
    try:
        read = cells_of(parse_notebook(name, content))
    except BadNotebook as problem:
        raise Unreadable(SubmissionStatus(problem.fault), str(problem)) from None
    if not any(cell.text for cell in read):
        raise Unreadable(SubmissionStatus.EMPTY_FILE, f"{name} has nothing in its cells.")
    return read


def cells_of(notebook: Notebook) -> list[StudentCell]:
    return [_cell(cell) for cell in notebook["cells"]]


def _cell(cell: Cell) -> StudentCell:
    return StudentCell(
        kind=cell["cell_type"],
        source=cell["source"],
        id=_get(cell, "id", str) or _get(cell["metadata"], "id", str),  # Where Colab keeps it.
        grade_id=grade_id(cell),
        was_a_test=is_test(cell),
        is_intact=given == checksum(cell) if (given := grading(cell).get("checksum")) else None,
        attachments={
            name: {kind: joined(data) for kind, data in picture.items() if kind != "image/svg+xml"}
            for name, picture in (_get(cell, "attachments", dict) or {}).items()
            if isinstance(picture, dict)
        },
    )


def _get(container: Any, key: str, kind: type) -> Any:
    value = container.get(key) if isinstance(container, dict) else None
    return value if isinstance(value, kind) else None
