"""Putting a hand-out's cells back as they were handed out, with all of the learner's work."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from rapidfuzz.fuzz import ratio

from course_lib.data.variants import PLACEHOLDER_ID
from course_lib.workflow.assignment.model import Worksheet
from course_lib.workflow.errors import CourseError
from course_lib.workflow.files import unused_path, write_atomically
from course_lib.workflow.grading.intake.matching_cells import Matching
from course_lib.workflow.grading.intake.reading import cells_of
from course_lib.workflow.grading.intake.rebuilding import RebuiltCell, rebuild
from course_lib.workflow.learner.gradable import worksheet_of
from course_lib.workflow.learner.handouts import handout_behind, is_a_source, shipped_as
from course_lib.workflow.learner.selfcheck import damage_in
from course_lib.workflow.notebook.cells import (
    CODE_STUB,
    TEXT_STUB,
    Cell,
    Notebook,
    comparable,
    grade_id,
    grading,
    is_answer,
)
from course_lib.workflow.notebook.edition import edition_of
from course_lib.workflow.notebook.files import notebook_bytes, read_notebook
from course_lib.workflow.notebook.student_id import sets_only_the_id, typed_ids

SET_ASIDE = "# Set aside when this notebook was repaired. Use what you need, then delete this cell."
_LIKENESS_OF_TWO_TRIES = 60  # Percent. Cells that are less alike are the halves of one answer.
_OUR_OWN_CALL = re.compile(
    r"\s*((import course_lib as cl[;\s]+)?cl\.\w+_notebook\(.*\)|!course (repair|score|check).*)\s*"
)


def repair_file(path: Path, handout_file: Path | None = None) -> Iterator[str]:
    """Mend the file, keeping a copy of it as it was, and say what was done."""
    notebook = read_notebook(path)
    sheet = _worksheet(notebook, path, handout_file)
    # Matching would take such a call for the answer of a deleted cell.
    work = [cell for cell in notebook["cells"] if not _OUR_OWN_CALL.fullmatch(cell["source"])]
    cells = repaired_cells(work, sheet)
    mended = {**notebook, "nbformat": 4, "nbformat_minor": 5, "cells": cells}
    left = damage_in(mended, sheet.handout)
    if _outline(cells) != _outline(work):
        copy = unused_path(path.with_stem(f"{path.stem} before repair"))
        write_atomically(copy, path.read_bytes())
        write_atomically(path.resolve(), notebook_bytes(mended))
        yield from (f"Mended: {f}" for f in damage_in(notebook, sheet.handout) if f not in left)
        if _set_aside(cells) > _set_aside(work):
            yield "Some of your lines had no place. They are comments at the end of the notebook."
        if typed_ids(mended) == {PLACEHOLDER_ID}:
            yield "Type your ID in the first code cell."
        yield f"{path.name} is repaired. The file as it was is now “{copy.name}”."
        yield "If it is open in JupyterLab, now choose File › Reload Notebook from Disk."
    elif not left:
        yield f"The saved {path.name} needs no repair. If you see damage, save it and try again."
    if left:
        raise CourseError(
            f"{' '.join(left)} That cannot be mended from this file alone. Download the hand-out "
            "again, and run `course repair FILE --handout DOWNLOAD`."
        )


def repaired_cells(work: list[Cell], sheet: Worksheet) -> list[Cell]:
    """The grader's rebuilding, and then whatever that leaves out as comments."""
    prepared = _with_one_id(_rejoined(work, sheet), sheet)
    matching = Matching(sheet, cells_of({"cells": prepared}))
    ran = {cell["source"]: cell for cell in work if cell["cell_type"] == "code"}
    cells = []
    for place, rebuilt in enumerate(rebuild(matching)[0]):
        cell = _as_the_learner_has_it(rebuilt, matching).written(place, [])
        if cell["cell_type"] == "code":
            before = ran.get(cell["source"], {})
            cell["outputs"] = before.get("outputs", [])
            cell["execution_count"] = before.get("execution_count")
        cells.append(cell)
    known = {line for cell in (*cells, *sheet.handout["cells"]) for line in _lines(cell["source"])}
    known |= _lines(f"{CODE_STUB}\n{TEXT_STUB}")
    for cell in work:
        if not _lines(cell["source"]) <= known:
            comments = (f"# {line}".rstrip() for line in cell["source"].splitlines())
            aside = RebuiltCell(None, "code", "\n".join([SET_ASIDE, *comments]))
            cells.append(aside.written(len(cells), []) | {"execution_count": None})
    return cells


def _worksheet(notebook: Notebook, path: Path, handout_file: Path | None) -> Worksheet:
    given = read_notebook(handout_file) if handout_file else notebook
    if is_a_source(notebook) or is_a_source(given):
        raise CourseError("That is an instructor's source, with hidden tests, and not a hand-out.")
    handout = handout_behind(given, (handout_file or path).name)
    if handout_file and not (shipped_as(given) and shipped_as(given) == shipped_as(notebook)):
        texts = {comparable(cell["source"]) for cell in notebook["cells"]}
        shared = sum(comparable(cell["source"]) in texts for cell in handout["cells"])
        if edition_of(given) != edition_of(notebook) or 3 * shared < len(handout["cells"]):
            raise CourseError(f"{path.name} is not a copy of {handout_file.name}.")
    if shipped := shipped_as(given):
        return worksheet_of(path.stem, handout, shipped.source)
    cells = [{"id": f"given-{place}", **cell} for place, cell in enumerate(handout["cells"])]
    return worksheet_of(path.stem, handout | {"cells": cells}, {"cells": cells})


def _rejoined(cells: list[Cell], sheet: Worksheet) -> list[Cell]:
    """Splitting an answer leaves neighbours with one name, as pasting it does."""
    blanks = {comparable(slot.handed_out) for slot in sheet.slots}
    joined: list[Cell] = []
    for cell in cells:
        if joined and _are_halves(joined[-1], cell, blanks):
            first = joined.pop()
            gap = "\n" if cell["cell_type"] == "code" else "\n\n"
            pictures = first.get("attachments", {}) | cell.get("attachments", {})
            source = first["source"].rstrip("\n") + gap + cell["source"]
            cell = first | {"source": source, "attachments": pictures}
        joined.append(cell)
    return joined


def _are_halves(first: Cell, second: Cell, blanks: set[str]) -> bool:
    if not is_answer(first) or grade_id(first) != grade_id(second):
        return False
    above, below = comparable(first["source"]), comparable(second["source"])
    if above in blanks or below in blanks:
        return False
    return below[:1].isspace() or ratio(above, below) < _LIKENESS_OF_TWO_TRIES


def _with_one_id(cells: list[Cell], sheet: Worksheet) -> list[Cell]:
    """Of the cells that only set the ID, the last real one takes the place of the hand-out's."""
    given = next((c for c in sheet.handout["cells"] if sets_only_the_id(c)), None)
    typed = [cell for cell in cells if sets_only_the_id(cell) and not grade_id(cell)]
    if not given or grade_id(given) or not typed:
        return cells
    real = [cell for cell in typed if PLACEHOLDER_ID not in cell["source"]]
    chosen = (real or typed)[-1] | {"id": given["id"], "cell_type": "code"}
    return [
        chosen if cell is typed[0] else cell
        for cell in cells
        if not any(cell is spare for spare in typed[1:])
    ]


def _as_the_learner_has_it(cell: RebuiltCell, matching: Matching) -> RebuiltCell:
    """Without hidden tests, and with any notes in an answer that is not yet an attempt."""
    if cell.slot and cell.slot.is_test:
        return replace(cell, source=cell.slot.handed_out)
    if cell.slot and cell.slot.is_answer and not cell.attempted:
        found = matching.found[matching.slots.index(cell.slot)]
        return replace(cell, source=matching.cells[found[-1]].source) if found else cell
    return cell


def _lines(text: str) -> set[str]:
    return {line.strip() for line in comparable(text).splitlines()}


def _outline(cells: list[Cell]) -> list[tuple[object, ...]]:
    return [
        (cell["cell_type"], comparable(cell["source"]), grading(cell))
        for cell in cells
        if cell["source"].strip() or grade_id(cell)
    ]


def _set_aside(cells: list[Cell]) -> int:
    return sum(cell["source"].startswith(SET_ASIDE) for cell in cells)
