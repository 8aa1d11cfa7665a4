"""Getting the cells out of a submitted notebook, asking as little of it as possible."""

import json
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from course_lib.workflow.gradebook.results import Status

MOST_CELLS = 2_000
MOST_CHARACTERS = 5_000_000
_DEFINITION = re.compile(
    r"^(?:(?:async def|def|class) +(\w+)|(\w+(?:, ?\w+)*)(?: ?:[^=\n]+| *)=(?!=))", re.MULTILINE
)
_OTHER_FORMATS = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a zip archive or an Office document",
    b"<": "a web page",
    b"{\\rtf": "a rich-text document",
}


class Unreadable(Exception):
    """Work that cannot be graded. The message is a sentence for student and instructor alike."""

    def __init__(self, status: Status, message: str, *notes: str) -> None:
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

    @cached_property
    def text(self) -> str:
        return comparable(self.source)

    @cached_property
    def defines(self) -> frozenset[str]:
        return defined_names(self.source)


def comparable(source: str) -> str:
    """The text without the blank lines and trailing spaces that editors add and remove."""
    return "\n".join(line.rstrip() for line in source.splitlines() if line.strip())


def defined_names(source: str) -> frozenset[str]:
    """Read from the text, because a student's code need not parse.

    >>> sorted(defined_names("a, b = 1, 2\\ndef f(x:\\n    c = 3\\nd == 4"))
    ['a', 'b', 'f']
    """
    found = _DEFINITION.findall(source)
    return frozenset(name.strip() for names in found for name in "".join(names).split(","))


def read_cells(name: str, content: bytes) -> list[StudentCell]:
    start = content.removeprefix(b"\xef\xbb\xbf").lstrip(b" \t\r\n\0")[:8]
    if not start:
        raise Unreadable(Status.EMPTY_FILE, f"{name} is empty.")
    for signature, description in _OTHER_FORMATS.items():
        if start.startswith(signature):
            raise Unreadable(Status.NOT_A_NOTEBOOK, f"{name} is {description}, not a notebook.")
    try:
        notebook = json.loads(content)
    except (ValueError, RecursionError):
        if start.startswith(b"{"):
            raise Unreadable(Status.TRUNCATED, f"{name} is cut short or damaged.") from None
        notebook = None
    cells = _get(notebook, "cells", list)
    if cells is None:
        message = f"{name} is not a Jupyter notebook (of format 4), despite its name."
        raise Unreadable(Status.NOT_A_NOTEBOOK, message)
    if len(cells) > MOST_CELLS:
        raise Unreadable(Status.TOO_LARGE, f"{name} has more than {MOST_CELLS:,} cells.")
    read = [_cell(cell) for cell in cells if isinstance(cell, dict)]
    if sum(len(cell.source) for cell in read) > MOST_CHARACTERS:
        message = f"{name} has more than {MOST_CHARACTERS:,} characters of code and text."
        raise Unreadable(Status.TOO_LARGE, message)
    if not any(cell.text for cell in read):
        raise Unreadable(Status.EMPTY_FILE, f"{name} has nothing in its cells.")
    return read


def _cell(cell: dict[str, Any]) -> StudentCell:
    metadata = cell.get("metadata")
    grading = _get(metadata, "nbgrader", dict) or {}
    source = _joined(cell.get("source")).replace("\r\n", "\n")
    return StudentCell(
        kind=cell["cell_type"] if cell.get("cell_type") in ("code", "markdown") else "raw",
        source=source.encode(errors="replace").decode(),
        id=_get(cell, "id", str) or _get(metadata, "id", str),  # Colab keeps it in the metadata.
        grade_id=_get(grading, "grade_id", str),
        was_a_test=bool(grading.get("grade")) and not grading.get("solution"),
        attachments={
            name: {kind: _joined(data) for kind, data in picture.items() if kind != "image/svg+xml"}
            for name, picture in (_get(cell, "attachments", dict) or {}).items()
            if isinstance(picture, dict)
        },
    )


def _get(container: Any, key: str, kind: type) -> Any:
    value = container.get(key) if isinstance(container, dict) else None
    return value if isinstance(value, kind) else None


def _joined(text: Any) -> str:
    lines = text if isinstance(text, list) else [text]
    return "".join(line for line in lines if isinstance(line, str))
