"""An assignment as the grader needs it: plain data, which can be sent to another machine."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from course_lib.workflow.assignment.author import Author
from course_lib.workflow.files import digest
from course_lib.workflow.notebook import handout
from course_lib.workflow.notebook.handout import Cell, Notebook


@dataclass(frozen=True)
class Slot:
    """One cell of the instructor's notebook, in its three forms."""

    cell: Cell  # As it is graded: with hidden tests, without solutions.
    handed_out: str
    solution: str

    @property
    def name(self) -> str | None:
        return handout.grade_id(self.cell)

    @property
    def kind(self) -> str:
        return str(self.cell["cell_type"])

    @property
    def is_answer(self) -> bool:
        return handout.is_answer(self.cell)

    @property
    def is_test(self) -> bool:
        return handout.is_test(self.cell) and self.kind == "code"

    @property
    def has_points(self) -> bool:
        return handout.is_graded(self.cell) or self._is_task_cell

    @property
    def by_hand(self) -> bool:
        return self.has_points and not self.is_test

    @property
    def points(self) -> float:
        return float(handout.grading(self.cell)["points"]) if self.has_points else 0.0

    @property
    def hides_something(self) -> bool:
        return bool(self.cell["source"] != self.handed_out)

    @cached_property
    def author(self) -> Author:
        if self.is_answer:
            return Author.STUDENT
        locked = handout.is_locked(self.cell) or self._is_task_cell
        return Author.INSTRUCTOR if locked else Author.EITHER

    @property
    def _is_task_cell(self) -> bool:
        """nbgrader's "manually graded task", which has points but no answer cell of its own."""
        return bool(handout.grading(self.cell).get("task"))


@dataclass(frozen=True)
class Worksheet:
    """One notebook of an assignment."""

    name: str
    slots: tuple[Slot, ...]
    handout: Notebook
    students_names: frozenset[str]  # What a student may rebind, and the tests will see.

    @property
    def file_name(self) -> str:
        return f"{self.name}.ipynb"

    def solved(self) -> Notebook:
        """The hand-out with the instructor's answers filled in."""
        sources = (slot.solution if slot.is_answer else slot.handed_out for slot in self.slots)
        cells = zip(self.handout["cells"], sources, strict=True)
        return {**self.handout, "cells": [{**cell, "source": source} for cell, source in cells]}


@dataclass(frozen=True)
class Assignment:
    name: str
    worksheets: tuple[Worksheet, ...]
    files: dict[str, bytes]  # Data and modules, by path. They replace a student's copies…
    editable_files: frozenset[str]  # …except for these.
    modules: frozenset[str]  # What its code imports.
    asks_for_id: bool
    seed: int

    def slots(self) -> Iterator[Slot]:
        return (slot for worksheet in self.worksheets for slot in worksheet.slots)

    @property
    def max_score(self) -> float:
        return sum(slot.points for slot in self.slots())

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything on the instructor's side that could change a grade."""
        cells = [
            [sheet.name, slot.kind, slot.cell["source"], handout.grading(slot.cell)]
            for sheet in self.worksheets
            for slot in sheet.slots
        ]
        names = [sorted(sheet.students_names) for sheet in self.worksheets]
        return digest([cells, names, sorted(self.editable_files), self.seed], self.files)


def notebook_bytes(notebook: Notebook) -> bytes:
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode(errors="replace") + b"\n"
