"""What every kind of table file shares: its rows, its size limits and its error."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from itertools import repeat
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

MAX_FILE_BYTES = 100_000_000
MAX_CELLS = 10_000_000
MAX_COLUMNS = 20_000

# A text file holds only text; a workbook's cells may already be numbers, dates or durations.
Cell = str | float | datetime | timedelta
CellType = TypeVar("CellType", bound=Cell, covariant=True)


class TableError(ValueError):
    """A file cannot be read with certainty. The message names the cause and the way out."""


@dataclass(frozen=True, eq=False)
class Rows(Generic[CellType]):
    """A file's non-empty rows, and the line on which each starts, counting from 1."""

    cells: NDArray[Any]  # a rectangle, with "" after the end of a short row
    widths: NDArray[np.int_]
    lines: list[int]

    def row(self, index: int) -> tuple[CellType, ...]:
        return tuple(self.cells[index, : self.widths[index]])

    @cached_property
    def rows(self) -> list[tuple[CellType, ...]]:
        return list(map(self.row, range(len(self.lines))))

    def __getitem__(self, at: slice) -> Self:
        return replace(self, cells=self.cells[at], widths=self.widths[at], lines=self.lines[at])

    def without(self, indices: NDArray[np.intp]) -> Self:
        if not len(indices):
            return self
        cells, widths = np.delete(self.cells, indices, axis=0), np.delete(self.widths, indices)
        lines = np.delete(self.lines, indices).tolist()
        return replace(self, cells=cells, widths=widths, lines=lines)

    def matching(self, row: Iterable[Cell]) -> NDArray[np.intp]:
        """The indices of the rows that begin with these cells, spaces aside."""
        found = np.arange(len(self.lines))
        for column, cell in zip(self.cells.T, row, strict=False):
            texts = np.fromiter(map(str.strip, strings(column[found].tolist())), object)
            found = found[texts == str(cell).strip()]
        return found

    def without_empty(self) -> Self:
        return self.without(self.matching(repeat("")))


def strings(cells: list[Any]) -> list[str]:
    """The cells as text, without a call for each where all are text already."""
    try:
        "".join(cells)
    except TypeError:
        return list(map(str, cells))
    return cells


def read_bytes(path: Path) -> bytes:
    """The content of a file that exists and is within the size limit."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise TableError(f"There is no such file. Looked in {path.absolute().parent}.") from None
    except OSError as error:
        cause = "it is a folder" if path.is_dir() else error.strerror
        raise TableError(f"The file cannot be opened: {cause}.") from None
    if len(content) > MAX_FILE_BYTES:
        raise TableError(f"The file is over the limit of {MAX_FILE_BYTES // 10**6} MB.")
    return content


def check_size(cells: int, columns: int = 0) -> None:
    if cells > MAX_CELLS:
        raise TableError(f"The table is over the limit of {MAX_CELLS:,} cells.")
    if columns > MAX_COLUMNS:
        raise TableError(f"The table is over the limit of {MAX_COLUMNS:,} columns.")


def quote(cell: Cell) -> str:
    """A cell as a message shows it: in quotes, and cut short if long."""
    text = str(cell).strip()
    return repr(text if len(text) <= 60 else text[:57] + "...")
