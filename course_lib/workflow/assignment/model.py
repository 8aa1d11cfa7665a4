"""An assignment as the grader needs it: plain data, which can be sent to another machine."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from course_lib.workflow.assignment.author import Author
from course_lib.workflow.files import digest
from course_lib.workflow.notebook import cells
from course_lib.workflow.notebook.cells import Cell, Notebook


@dataclass(frozen=True)
class Slot:
    """One cell of the instructor's notebook, in its three forms."""

    cell: Cell  # As it is graded: with hidden tests, without solutions.
    handed_out: str
    solution: str

    @property
    def name(self) -> str | None:
        return cells.grade_id(self.cell)

    @property
    def kind(self) -> str:
        return str(self.cell["cell_type"])

    @property
    def is_answer(self) -> bool:
        return cells.is_answer(self.cell)

    @property
    def is_test(self) -> bool:
        return cells.is_test(self.cell) and self.kind == "code"

    @property
    def has_points(self) -> bool:
        return cells.has_points(self.cell)

    @property
    def by_hand(self) -> bool:
        return self.has_points and not self.is_test

    @property
    def points(self) -> float:
        return cells.points(self.cell)

    @property
    def hides_something(self) -> bool:
        return bool(self.cell["source"] != self.handed_out)

    @cached_property
    def author(self) -> Author:
        if self.is_answer:
            return Author.STUDENT
        locked = cells.is_locked(self.cell) or self.has_points
        return Author.INSTRUCTOR if locked else Author.EITHER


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
        pairs = zip(self.handout["cells"], sources, strict=True)
        return {**self.handout, "cells": [{**cell, "source": source} for cell, source in pairs]}


@dataclass(frozen=True)
class Handout:
    """One version of an assignment. `handouts.py` compares two."""

    worksheets: tuple[Worksheet, ...]
    files: dict[str, bytes]
    has_checks: bool = True  # Otherwise only what students saw is known.

    @cached_property
    def key(self) -> str:
        """The same for versions that read the same, whatever their hidden checks and points."""
        return digest({sheet.name: shown(sheet.slots) for sheet in self.worksheets}, {})[:16]


def shown(slots: Iterable[Slot]) -> list[list[str]]:
    """What a student sees of these cells."""
    return [[slot.kind, cells.comparable(slot.handed_out)] for slot in slots]


@dataclass(frozen=True)
class Assignment:
    name: str
    worksheets: tuple[Worksheet, ...]
    files: dict[str, bytes]  # Data and modules, by path. They replace a student's copies…
    editable_files: frozenset[str]  # …except for these.
    modules: frozenset[str]  # What its code imports.
    asks_for_id: bool
    seed: int
    earlier: tuple[Handout, ...] = ()  # Versions that students may have answered.
    harmless_stderr: str = ""  # A pattern for what a test may write there and still pass.

    @property
    def fixed_files(self) -> dict[str, bytes]:
        return {name: data for name, data in self.files.items() if name not in self.editable_files}

    def leaves_to_students(self, module: str) -> bool:
        """Whether the module is among the files that they hand in."""
        return module in {re.split(r"[./]", name)[0] for name in self.editable_files}

    def slots(self) -> Iterator[Slot]:
        return (slot for worksheet in self.worksheets for slot in worksheet.slots)

    @cached_property
    def handout(self) -> Handout:
        return Handout(self.worksheets, self.files)

    @property
    def max_score(self) -> float:
        return sum(slot.points for slot in self.slots())

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything on the instructor's side that could change a grade."""
        slots = [
            [sheet.name, slot.kind, slot.cell["source"], cells.grading(slot.cell)]
            for sheet in self.worksheets
            for slot in sheet.slots
        ]
        names = [sorted(sheet.students_names) for sheet in self.worksheets]
        rules = [self.harmless_stderr] if self.harmless_stderr else []
        return digest([slots, names, sorted(self.editable_files), self.seed, *rules], self.files)
