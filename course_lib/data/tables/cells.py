"""What one cell is, seen alone: missing, a number, a date or a word."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from enum import Enum, auto
from functools import partial
from typing import cast
from unicodedata import normalize

from course_lib.data.tables.dates import parse_date
from course_lib.data.tables.numbers import parse_number
from course_lib.data.tables.source import Cell

_EXCEL_ERRORS = {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#nv"}
MISSING_ANYWHERE = frozenset({"", "na", "n/a", "n.a.", "nan", "null", "<na>", "?", *_EXCEL_ERRORS})
# Among words these can be answers: "none" for a garage, "-" for a test result.
MISSING_AMONG_VALUES = MISSING_ANYWHERE | {
    *("none", "missing", "nat", "\\n"),
    *("-", "--", "–", "—", ".", "..", "..."),
}
NOTE = re.compile(
    r"#[^\d]|//|\*|©|(sources?|notes?|quelle|fuente):|"
    r"(generated|exported|prepared|created|printed|downloaded)(:| (on|by|at|from)\b)",
    re.IGNORECASE,
)


class Kind(Enum):
    MISSING = auto()
    NUMBER = auto()
    DATE = auto()
    WORD = auto()


def kind_of(cell: Cell) -> Kind:
    if not isinstance(cell, str):
        return Kind.DATE if isinstance(cell, datetime) else Kind.NUMBER
    if cell.strip().lower() in MISSING_AMONG_VALUES:
        return Kind.MISSING
    if parse_number(cell):
        return Kind.NUMBER
    return Kind.DATE if parse_date(cell.strip()) else Kind.WORD


def as_text(cell: Cell) -> str:
    """A cell's text, trimmed, and with an accent stored one way so that equal words are equal."""
    if isinstance(cell, str):
        return normalize("NFC", cell.strip())
    return str(cell).removesuffix(" 00:00:00")


def as_texts(cells: Sequence[Cell]) -> list[str]:
    """`as_text` of each cell, more quickly where all are text."""
    with suppress(TypeError):
        return list(map(partial(normalize, "NFC"), map(str.strip, cast(Sequence[str], cells))))
    return list(map(as_text, cells))


def filled(row: tuple[Cell, ...]) -> list[str]:
    """The text of a row's non-empty cells."""
    return [text for text in map(as_text, row) if text]
