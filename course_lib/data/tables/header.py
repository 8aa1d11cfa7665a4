"""Which row holds the column names, beneath any titles and notes."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from statistics import median_high

from course_lib.data.tables.cells import NOTE, Kind, as_text, filled, kind_of
from course_lib.data.tables.delimited import TextRows
from course_lib.data.tables.names_or_data import could_be_title, recurs_as_data
from course_lib.data.tables.numbers import is_identifier
from course_lib.data.tables.source import Cell, Rows, TableError, quote

Row = tuple[Cell, ...]

_SAMPLE_ROWS = 120
_SAMPLE_COLUMNS = 100
_SHORT_PREAMBLE = 10
_CAPTION = re.compile(r"[^:]{1,30}:(\s|$)")


def is_note(row: Row) -> bool:
    """Whether a row opens as a remark does: "# ...", "Source: ...", "Exported on ..."."""
    texts = filled(row)
    return texts == ["#"] or bool(NOTE.match(texts[0]))


def value_columns(rows: Sequence[Row]) -> dict[int, Kind]:
    """The columns that hold mostly numbers or dates, by position."""
    found: dict[int, Kind] = {}
    columns = zip_longest(*(row[:_SAMPLE_COLUMNS] for row in rows), fillvalue="")
    for position, cells in enumerate(columns):
        kinds = Counter[Kind](kind for kind in map(kind_of, cells) if kind is not Kind.MISSING)
        commonest = max((Kind.NUMBER, Kind.DATE, Kind.WORD), key=kinds.__getitem__)
        if kinds and commonest is not Kind.WORD:
            found[position] = commonest
    return found


def find_header(source: Rows[Cell]) -> int:
    """The header's index: the first row as wide as the data, provided that it is not data."""
    start = _past_long_notes(source)
    return start + _find_near_top(source[start : start + _SAMPLE_ROWS])


def _past_long_notes(source: Rows[Cell]) -> int:
    """Where to start looking, so that pages of notes do not pass for the table."""
    last = [row for row in source[-_SAMPLE_ROWS:].rows if not is_note(row)]
    width = max((len(filled(row)) for row in last), default=1)
    for index in range(len(source.lines)):
        row = source.row(index)
        if not (is_note(row) or len(row) < width or len(filled(row)) == 1 < width):
            return index - 2 if index > _SHORT_PREAMBLE else 0
    return 0


def _find_near_top(source: Rows[Cell]) -> int:
    rows = source.rows
    data = [row for row in rows[len(rows) // 2 :] if not is_note(row)] or rows
    values = value_columns(data)
    width = _width(rows, data, has_values=bool(values))
    wide = [index for index, row in enumerate(rows) if _spans(row, width)]
    # A header may look like a note ("Q1: age"); the data right below it then give it away.
    first = next((index for index in wide if not (values and _is_preamble(rows[index]))), wide[0])
    if width == 1:
        first = _below_title(source, first, values)

    above = first > 0 and 2 * len(filled(rows[first - 1])) >= width
    if _is_data(rows[first], values):
        if above and not _is_data(rows[first - 1], values):
            return first - 1
        raise _no_names(source, first)
    adjacent = source.lines[first] - source.lines[first - 1] == 1
    if above and adjacent and not values and len(filled(rows[first - 1])) > 1:
        raise TableError(
            f"The column names could be on line {source.lines[first - 1]} or on line "
            f"{source.lines[first]}. Say which with header_line=..."
        )
    if above and adjacent and not values and _could_name_one_column(source, first - 1):
        raise TableError(
            f"Line {source.lines[first - 1]} ({preview(rows[first - 1])}) could be a title (pass "
            f"header_line={source.lines[first]}) or the name of one column whose values contain "
            'commas (pass separator="\\t").'
        )
    # Among numbers or dates, a row of names would be refused later as a stray.
    has_codes = (any(map(is_identifier, filled(tuple(source.cells[:, at])))) for at in values)
    if (width > 1 or is_note(rows[first])) and all(has_codes):
        _refuse_doubtful_names(source[first:])
    return first


def _refuse_doubtful_names(table: Rows[Cell]) -> None:
    if could_be_title(table):
        first, second, *_ = table.lines
        raise TableError(
            f"Line {first} ({preview(table.row(0))}) could be the column names (pass header_line="
            f"{first}) or a title above those on line {second} (pass header_line={second})."
        )
    if recurs_as_data(table):
        raise _no_names(table, 0)


def _no_names(source: Rows[Cell], index: int) -> TableError:
    return TableError(
        f"Line {source.lines[index]} ({preview(source.row(index))}) looks like data, and no column "
        "names were found above it. Give the line that holds them with header_line=..., or, "
        'if there is none, name the columns with names=["x", "y", ...].'
    )


def column_names(header: Row) -> list[str]:
    """One distinct name per cell: a blank becomes column_3, and a second x becomes x_2."""
    wanted = [" ".join(as_text(cell).split()) for cell in header]
    taken, repeats, names = set(wanted), Counter[str](), []
    for position, given in enumerate(wanted, 1):
        name = stem = given or f"column_{position}"
        repeats[stem] += 1
        if not given or repeats[stem] > 1:
            while name in taken:
                name = f"{stem}_{repeats[stem]}"
                repeats[stem] += name in taken
        taken.add(name)
        names.append(name)
    return names


def _width(rows: Sequence[Row], data: Sequence[Row], has_values: bool) -> int:
    """How many cells a header must fill."""
    width = median_high(len(filled(row)) for row in data)
    if width == 1 and median_high(map(len, data)) > 1:
        # Where most cells are empty, only the names show that there are several columns.
        widest = max(map(filled, rows[:10]), key=len)
        if all(kind_of(text) is Kind.WORD for text in widest) and (has_values or len(widest) > 2):
            return len(widest)
    return width


def _could_name_one_column(source: Rows[Cell], index: int) -> bool:
    """Whether the commas below this row could be part of the text, as in Smith, John."""
    row = source.rows[index]
    cut_at_commas = isinstance(source, TextRows) and source.separator == ","
    return cut_at_commas and len(row) == 1 and not _is_preamble(row)


def _is_preamble(row: Row) -> bool:
    return is_note(row) or bool(_CAPTION.match(filled(row)[0]))


def _spans(row: Row, width: int) -> bool:
    count = len(filled(row))
    # A saved index leaves the first name blank.
    return count >= width or (count == width - 1 > 1 and not as_text(row[0]))


def _below_title(source: Rows[Cell], first: int, values: dict[int, Kind]) -> int:
    """In one column, only an empty line tells a title from the name below it."""
    words = first
    while words + 1 < len(source.rows) and not _is_data(source.rows[words + 1], values):
        words += 1
    gap = source.lines[words] - source.lines[words - 1] > 1
    return words if values and gap and not _is_data(source.rows[first], values) else first


def _is_data(row: Row, values: dict[int, Kind]) -> bool:
    cells = {position: row[position] for position in values if position < len(row)}
    kinds = {position: kind_of(cell) for position, cell in cells.items()}
    if any(kind not in (values[position], Kind.MISSING) for position, kind in kinds.items()):
        return False
    return bool(values) and not are_years(filled(tuple(cells.values())))


def are_years(texts: list[str]) -> bool:
    """A wide table may name its columns 2019, 2020, 2021."""
    if len(texts) < 2 or not all(re.fullmatch(r"(19|20)\d\d", text) for text in texts):
        return False
    steps = {int(later) - int(earlier) for earlier, later in pairwise(texts)}
    return steps in ({1}, {-1}) or (len(texts) > 2 and steps in ({5}, {10}))


def preview(row: Row) -> str:
    """The start of a row, for a message."""
    return quote(", ".join(filled(row)))
