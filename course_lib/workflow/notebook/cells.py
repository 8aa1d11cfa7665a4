"""nbgrader's kinds of cell, and what counts as an attempt at an answer."""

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
    name = grading(cell).get("grade_id")
    return name if isinstance(name, str) else None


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


def is_by_hand(cell: Cell) -> bool:
    """A written answer, or nbgrader's "manually graded task", which has no answer cell."""
    return is_written(cell) or bool(grading(cell).get("task"))


def has_points(cell: Cell) -> bool:
    return is_graded(cell) or is_by_hand(cell)


def points(cell: Cell) -> float:
    try:
        return float(grading(cell)["points"]) if has_points(cell) else 0.0
    except (KeyError, TypeError, ValueError, OverflowError):  # Only the source's points count.
        return 0.0


def checksum(cell: Cell) -> str:
    parts = [cell["source"], cell["cell_type"], is_graded(cell), is_answer(cell), is_locked(cell)]
    parts += [grade_id(cell), points(cell)] if is_graded(cell) else [grade_id(cell)]
    return hashlib.md5("".join(map(str, parts)).encode(), usedforsecurity=False).hexdigest()


def comparable(source: str) -> str:
    """The text without the blank lines and trailing spaces that editors add and remove."""
    return "\n".join(line.rstrip() for line in source.splitlines() if line.strip())


def is_attempt(source: str, handed_out: Cell) -> bool:
    """Whether `source` answers the cell. Comments count only where a person will read them."""
    only_runs = handed_out["cell_type"] == "code" and not is_written(handed_out)

    def work(text: str) -> list[str]:
        lines = comparable(text).splitlines()
        return [line for line in lines if not (only_runs and line.lstrip().startswith("#"))]

    blanks = ("", handed_out["source"], TEXT_STUB, CODE_STUB, *CODE_STUB.splitlines())
    return work(source) not in map(work, blanks)
