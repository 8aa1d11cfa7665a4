"""A lesson's headings, and which of its cells are optional."""

import re

from course_lib.workflow.notebook.cells import Cell

HEADING = re.compile(r"^(#{1,3}) (.+)", re.MULTILINE)


def headings(cell: Cell) -> list[tuple[str, str]]:
    """Each as its `#` marks and its title."""
    return HEADING.findall(cell["source"]) if cell["cell_type"] == "markdown" else []


def optional_places(cells: list[Cell]) -> set[int]:
    """An optional section runs to the next heading of its own level or above."""
    places, level = set(), None
    for place, cell in enumerate(cells):
        for marks, title in headings(cell):
            if level is None or len(marks) <= level:
                level = len(marks) if title.startswith("Optional: ") else None
        if level:
            places.add(place)
    return places
