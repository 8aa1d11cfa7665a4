"""The choices with which a caller settles what a file leaves in doubt."""

from dataclasses import dataclass

from course_lib.data.tables.dates import ORDERS
from course_lib.data.tables.numbers import MARKS
from course_lib.data.tables.source import TableError


@dataclass(frozen=True)
class Options:
    """See `read_table` for what each means."""

    header_line: int | None
    names: tuple[str, ...]
    skip_lines: frozenset[int]
    pad_short_rows: bool
    keep_totals: bool
    keep_notes: bool
    decimal: str | None
    date_order: str | None
    missing: frozenset[str]
    text: frozenset[str]
    dates: frozenset[str]
    numbers: frozenset[str]

    def __post_init__(self) -> None:
        if self.decimal not in (None, *MARKS):
            raise TableError(f'decimal must be "." or ","; got {self.decimal!r}.')
        if self.date_order not in (None, *ORDERS):
            raise TableError(f"date_order must be one of {ORDERS}; got {self.date_order!r}.")
        if not all(isinstance(name, str) and name.strip() for name in self.names):
            raise TableError(f"names must be text, one for each column; got {list(self.names)}.")
        if not all(hasattr(line, "__index__") for line in self.skip_lines):
            raise TableError("skip_lines must be line numbers, such as [2, 15].")
