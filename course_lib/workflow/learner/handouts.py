"""Which hand-out a learner's notebook is a copy of."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from course_lib.data.variants import ID_NAME
from course_lib.workflow import materials
from course_lib.workflow.errors import CourseError
from course_lib.workflow.files import digest
from course_lib.workflow.notebook.cells import (
    Cell,
    Notebook,
    checksum,
    comparable,
    grade_id,
    grading,
    is_answer,
    is_locked,
)
from course_lib.workflow.notebook.edition import edition_of
from course_lib.workflow.notebook.files import read_notebook
from course_lib.workflow.notebook.handout import make_handout
from course_lib.workflow.notebook.regions import Region
from course_lib.workflow.notebook.student_id import id_cell, sets_only_the_id, typed_ids


@dataclass(frozen=True)
class Shipped:
    """A public assignment, as this release sets it or as an earlier one did."""

    path: Path

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def is_earlier(self) -> bool:
        return self.path.is_relative_to(materials.EARLIER_SOURCES)

    @cached_property
    def source(self) -> Notebook:
        return read_notebook(self.path)

    @cached_property
    def handout(self) -> Notebook:
        return make_handout(self.source)

    def todays(self) -> "Shipped":
        return next(each for each in _every_version() if each.name == self.name)


_shipped = lru_cache(maxsize=64)(Shipped)


def shipped_as(notebook: Notebook) -> Shipped | None:
    """None for a private edition, and for an assignment that an instructor wrote or edited."""
    if edition_of(notebook):
        return None
    texts = {comparable(cell["source"]) for cell in notebook["cells"]}
    stamps = _stamps(notebook)

    def share_found(shipped: Shipped) -> float:
        given = {comparable(cell["source"]) for cell in shipped.handout["cells"] if is_locked(cell)}
        return len(given & texts) / len(given)

    fitting = [
        each
        for each in _every_version()
        if stamps <= _stamps(each.handout) and share_found(each) >= 1 / 3
    ]
    return max(fitting, key=share_found, default=None)


def is_a_source(notebook: Notebook) -> bool:
    return any(Region.HIDDEN_TESTS.is_in(cell["source"]) for cell in notebook["cells"])


def handout_behind(notebook: Notebook, name: str) -> Notebook:
    """The shipped hand-out that this is a copy of. Any other assignment vouches for itself."""
    if not is_a_source(notebook) and (shipped := shipped_as(notebook)):
        return shipped.handout
    if cells := _as_handed_out(notebook):
        return {**notebook, "cells": cells}
    if edition_of(notebook):
        raise CourseError(
            f"{name} has lost its grading marks, probably in another editor. Download your "
            "instructor's hand-out again, and run `course repair FILE --handout DOWNLOAD`."
        )
    raise CourseError(f"{name} is not an assignment: it has no graded cells.")


def digest_of_answers(notebook: Notebook) -> str:
    """It changes with the code that earns points, and not with outputs or writing."""
    code = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    answers = [comparable(cell["source"]) for cell in list(filter(is_answer, code)) or code]
    return digest([answers, sorted(typed_ids(notebook))], {})[:16]


def _every_version() -> list[Shipped]:
    """Today's come first, and so win a tie."""
    earlier = sorted(materials.EARLIER_SOURCES.glob("*/[!.]*.ipynb"))
    return [_shipped(path) for path in (*materials.assignment_notebooks(), *earlier)]


def _stamps(notebook: Notebook) -> set[str]:
    return {str(stamp) for cell in notebook["cells"] if (stamp := grading(cell).get("checksum"))}


def _as_handed_out(notebook: Notebook) -> list[Cell]:
    """One of each named cell, and the ID's cell if the code needs one."""
    named = [cell for cell in notebook["cells"] if grade_id(cell)]
    # JupyterLab lets a pasted copy be deleted, which tells it from the original.
    by_claim = sorted(named, key=lambda cell: cell["metadata"].get("deletable") is not False)
    originals = {grade_id(cell): cell for cell in reversed(by_claim)}
    cells = [_as_stamped(cell) for cell in named if originals[grade_id(cell)] is cell]
    loose = (cell for cell in notebook["cells"] if not grade_id(cell))
    if any(map(sets_only_the_id, loose)) or not typed_ids(notebook):
        for place, cell in enumerate(cells):
            if cell["cell_type"] == "code" and ID_NAME in cell["source"]:
                return [*cells[:place], id_cell(), *cells[place:]]
    return cells


def _as_stamped(cell: Cell) -> Cell:
    """Of an answer that no longer matches its checksum, the text as handed out is unknown."""
    stamp = grading(cell)
    cell = cell | {"cell_type": stamp.get("cell_type", cell["cell_type"])}
    is_edited = is_answer(cell) and checksum(cell) != stamp.get("checksum")
    return cell | {"source": ""} if is_edited else cell
