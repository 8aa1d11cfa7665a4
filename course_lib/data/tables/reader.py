"""read_table: a learner's own CSV, TSV or Excel file as a DataFrame."""

from collections.abc import Iterable
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from course_lib.data.tables.columns import typed_columns
from course_lib.data.tables.delimited import decode, split_rows
from course_lib.data.tables.layout import Body, lay_out
from course_lib.data.tables.one_column import refuse_whole_lines_in_cells, with_gaps
from course_lib.data.tables.options import Options
from course_lib.data.tables.source import TableError, read_bytes
from course_lib.data.tables.strays import refuse_strays
from course_lib.data.tables.totals import find_totals, refuse_unlabelled_total
from course_lib.data.tables.workbook import read_sheets

if TYPE_CHECKING:
    import pandas as pd

_ZIP = b"PK\x03\x04"
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password",
    b"%PDF": "a PDF",
    b"\x1f\x8b": "compressed",
    b"<?xml": "XML",
    b"<html": "a web page",
    b"<!DOCTYPE": "a web page",
    b"<!doctype": "a web page",
    b"{\\rtf": "rich text",
    b'{"': "JSON",
    b"[{": "JSON",
}


def read_table(
    path: str | PathLike[str],
    *,
    sheet: str | None = None,
    encoding: str = "utf-8-sig",
    separator: str | None = None,
    header_line: int | None = None,
    names: Iterable[str] = (),
    skip_lines: int | Iterable[int] = (),
    pad_short_rows: bool = False,
    keep_totals: bool = False,
    keep_notes: bool = False,
    decimal: str | None = None,
    date_order: str | None = None,
    missing: str | float | Iterable[str | float] = (),
    text: str | Iterable[str] = (),
    dates: str | Iterable[str] = (),
    numbers: str | Iterable[str] = (),
) -> "pd.DataFrame":
    """Read a CSV, TSV or .xlsx file as people save it.

    Start with the path alone. Where the file could mean two things, a TableError names the
    line, the value and the option that settles it. Lines count from 1. Titles, footnotes and
    totals are left out, and listed by line in the result's `.attrs["skipped"]`.

    sheet: the name of the workbook's sheet.
    encoding: a text file's encoding, such as "cp1252".
    separator: the character between cells.
    header_line: the line that holds the column names.
    names: column names for a file that has none.
    skip_lines: lines that are not data.
    pad_short_rows: a row with too few cells lacks its last values.
    keep_totals: rows that look like totals are data.
    keep_notes: rows among the data that look like notes or column names are data.
    decimal: "." or ",", for numbers such as 1,234 that fit both.
    date_order: "dmy", "mdy" or "ymd", for dates such as 01/02/2024.
    missing: further marks for no value, such as -999.
    text: columns to keep as text.
    dates: columns in which 1.2020, 20240115 or 45306 is a date.
    numbers: columns in which it is a number, as is -999.

    >>> from course_lib.data.datasets import data_path
    >>> read_table(data_path("penguins")).shape
    (344, 8)
    """
    if not isinstance(path, str | PathLike):
        raise TypeError(f'read_table needs a path, like "sales.csv"; got {type(path).__name__}.')
    file = Path(path).expanduser()
    options = Options(
        header_line=header_line,
        names=_several(names),
        skip_lines=frozenset(_several(skip_lines)),
        pad_short_rows=pad_short_rows,
        keep_totals=keep_totals,
        keep_notes=keep_notes,
        decimal=decimal,
        date_order=date_order,
        missing=frozenset(str(mark).strip() for mark in _several(missing)),
        text=frozenset(_several(text)),
        dates=frozenset(_several(dates)),
        numbers=frozenset(_several(numbers)),
    )
    try:
        return _table(*_laid_out(file, sheet, encoding, separator, options), options)
    except TableError as error:
        raise TableError(f"{file.name}: {error}") from None


def _several(given: Any) -> tuple[Any, ...]:
    return tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)


def _laid_out(
    file: Path, sheet: str | None, encoding: str, separator: str | None, options: Options
) -> tuple[Body, dict[int, str], str | None]:
    """The data, the lines left out, and the separator, which is None for a workbook."""
    content = read_bytes(file)
    if content.startswith(_ZIP):
        return *lay_out(read_sheets(content, sheet, only=True)[0], options), None
    for signature, description in _OTHER_FORMATS.items():
        if content.startswith(signature):
            raise TableError(f"The file is {description}. Save the table as .xlsx or CSV.")
    text = decode(content, encoding)
    del content
    rows = split_rows(text, separator)
    del text
    return *lay_out(rows, options), rows.separator


def _table(
    body: Body, skipped: dict[int, str], separator: str | None, options: Options
) -> "pd.DataFrame":
    import pandas as pd

    if one_column := len(body.columns) == 1:
        refuse_whole_lines_in_cells(body, options)
    refuse_strays(body, options)
    typed = partial(typed_columns, options=options, separator=separator)
    totals = set() if options.keep_totals else find_totals(body, typed)
    skipped |= {body.lines[index]: "total" for index in totals}
    body = body.without(totals)
    columns = typed(body)
    if not options.keep_totals:
        refuse_unlabelled_total(body, columns)
    table = pd.DataFrame(columns, copy=False)
    table.attrs["skipped"] = dict(sorted(skipped.items()))
    return with_gaps(table, body.lines, options) if one_column else table
