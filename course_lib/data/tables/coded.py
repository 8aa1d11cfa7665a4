"""A column stored as its different cells, so that each of them is examined only once."""

from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from course_lib.data.tables.source import Cell, strings


@dataclass(frozen=True, eq=False)
class CodedColumn:
    """Row i holds `distinct[codes[i]]`.

    >>> column = CodedColumn.of(np.array(["b", "a", "b"], dtype=object))
    >>> column.distinct, column.counts, column[2]
    (['b', 'a'], {'b': 2, 'a': 1}, 'b')
    """

    distinct: list[Cell]  # in the file's order
    codes: NDArray[np.int32]

    @classmethod
    def of(cls, cells: NDArray[Any]) -> Self:
        import pandas as pd

        codes, distinct = pd.factorize(cells)  # no cell is None or NaN, which would get no code
        return cls(distinct.tolist(), codes.astype(np.int32))

    def __getitem__(self, row: int) -> Cell:
        return self.distinct[int(self.codes[row])]

    @cached_property
    def counts(self) -> dict[Cell, int]:
        return dict(zip(self.distinct, np.bincount(self.codes).tolist(), strict=True))

    @cached_property
    def listing(self) -> str:
        """The different cells, each between line breaks, to be searched all at once."""
        return "\n" + "\n".join(strings(self.distinct)) + "\n"

    def cells(self) -> NDArray[Any]:
        return np.array(self.distinct, dtype=object).take(self.codes)

    def holds(self, cells: Set[Cell]) -> NDArray[np.bool_]:
        """For each row, whether its cell is one of these."""
        return np.fromiter(map(cells.__contains__, self.distinct), bool).take(self.codes)
