"""An edition of an assignment, one form of each task, as an ordinary nbgrader source."""

from collections.abc import Iterator, Mapping
from typing import Any

from course_lib.teaching.assignments import families_of, opening_of
from course_lib.teaching.assignments.family import Choices, Family
from course_lib.teaching.exercise import derived_seed
from course_lib.workflow.notebook.cells import Cell, Notebook, grade_id
from course_lib.workflow.notebook.edition import edition_label
from course_lib.workflow.notebook.student_id import id_cell

_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
_NOTICE = (
    "Its tasks differ from those of the public edition in your workspace, so work in this "
    "notebook and hand it in."
)


def private_edition(assignment: str, seed: int) -> Notebook:
    """The same for the same seed, which cannot be found from it."""
    forms = {family.name: drawn_form(family, seed) for family in families_of(assignment)}
    return edition_with(assignment, forms, f"{derived_seed(seed, 'edition'):016x}"[:6])


def edition_with(assignment: str, forms: Mapping[str, Choices], edition: str) -> Notebook:
    return _notebook(list(_cells(assignment, forms, edition)), edition, {})


def public_edition(assignment: str, shipped: Notebook | None = None) -> Notebook:
    """Its cells keep the IDs that they have in `shipped`, since learners hold those hand-outs."""
    forms = {family.name: family.public_form for family in families_of(assignment)}
    old = shipped["cells"] if shipped else []
    ids = {key: cell["id"] for key, cell in zip(_keys(old), old, strict=True)}
    return _notebook(list(_cells(assignment, forms, None)), "public", ids)


def drawn_form(family: Family, seed: int) -> Choices:
    forms = family.private_forms
    return forms[derived_seed(seed, f"{family.opening.__name__}/{family.name}") % len(forms)]


def _cells(assignment: str, forms: Mapping[str, Choices], edition: str | None) -> Iterator[Cell]:
    opening, private = opening_of(assignment), edition is not None
    title, setup = opening.title(private).strip(), opening.setup(private).strip()
    if edition:
        heading, _, rest = title.partition("\n")
        title = f"{heading}\n\n**{edition_label(edition)}.** {_NOTICE}\n{rest}"
        setup = f"# {edition_label(edition)}\n{setup}"
    yield _cell("markdown", title, "title")
    yield id_cell()
    yield _cell("code", setup, "setup")
    if hasattr(opening, "story"):
        yield _cell("markdown", opening.story(private).strip(), "story")
    for family in families_of(assignment):
        yield from _task_cells(family, forms[family.name])


def _task_cells(family: Family, form: Choices) -> Iterator[Cell]:
    if coded := family.coded(form):
        yield _cell("markdown", coded.question, coded.question_cell)
        yield _cell("code", coded.solution_cell, coded.name, is_answer=True)
        yield _cell("code", coded.check_cell, f"check_{coded.name}", points=coded.points)
    if written := family.written(form):
        name = written.name
        yield _cell(
            "markdown", written.question.strip(), written.question_cell or f"{name}_question"
        )
        if written.scratch:
            yield _cell("code", written.scratch)
        yield _cell("markdown", written.solution_cell, name, is_answer=True, points=written.points)


def _cell(
    kind: str, source: str, name: str = "", *, is_answer: bool = False, points: float = 0
) -> Cell:
    grading: dict[str, Any] = {
        "grade": bool(points),
        "grade_id": name,
        "locked": not is_answer,
        **({"points": points} if points else {}),
        "schema_version": 3,
        "solution": is_answer,
        "task": False,
    }
    cell = {"cell_type": kind, "metadata": {"nbgrader": grading} if name else {}, "source": source}
    return cell | {"execution_count": None, "outputs": []} if kind == "code" else cell


def _keys(cells: list[Cell]) -> list[str]:
    """Each cell's name or, if it has none, its place."""
    names = [grade_id(cell) for cell in cells]
    return [name or f"after {before}" for before, name in zip([None, *names], names, strict=False)]


def _notebook(cells: list[Cell], edition: str, ids: Mapping[str, str]) -> Notebook:
    for key, cell in zip(_keys(cells), cells, strict=True):
        cell["id"] = ids.get(key) or f"{derived_seed(edition, key):016x}"[:8]
    cells = [dict(sorted(cell.items())) for cell in cells]
    return {"cells": cells, "metadata": _METADATA, "nbformat": 4, "nbformat_minor": 5}
