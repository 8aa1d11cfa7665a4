"""From a file's rows to a rectangle of data: no titles, footnotes or empty columns."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import chain, repeat

import numpy as np

from course_lib.data.tables.cells import NOTE, Kind, as_text, filled, kind_of
from course_lib.data.tables.coded import CodedColumn
from course_lib.data.tables.header import (
    Row,
    column_names,
    find_header,
    is_note,
    preview,
    value_columns,
)
from course_lib.data.tables.options import Options
from course_lib.data.tables.source import Cell, Rows, TableError, check_size
from course_lib.stats.display import count

_SAMPLE_ROWS = 60
_FOOTNOTE = re.compile(r"\(?\w\) |\[\w+\] |[¹²³†]|(?:\S+ ){5,}\S+\.$")


@dataclass(frozen=True)
class Body:
    """Equally long columns of cells by name, and the line of each row."""

    header: Row
    columns: dict[str, CodedColumn]
    lines: list[int]

    def row(self, index: int) -> Row:
        return tuple(cells[index] for cells in self.columns.values())

    def without(self, indices: Collection[int]) -> "Body":
        if not indices:
            return self
        kept = np.delete(np.arange(len(self.lines)), list(indices))
        columns = {name: CodedColumn.of(each.cells()[kept]) for name, each in self.columns.items()}
        return replace(self, columns=columns, lines=np.take(self.lines, kept).tolist())


def lay_out(source: Rows[Cell], options: Options) -> tuple[Body, dict[int, str]]:
    """The data, and the reason for each non-empty line that was left out."""
    if options.skip_lines:
        source = source.without(np.flatnonzero(np.isin(source.lines, list(options.skip_lines))))
    if not source.lines:
        raise TableError("The file is empty.")
    header, start = _header_and_start(source, options)
    data = source[start:]
    end = _end_of_data(data, len(filled(header)))
    skipped = dict.fromkeys(source.lines[: max(start - 1, 0)], "title")
    skipped |= dict.fromkeys(data.lines[end:], "footnote")

    data = data[:end]
    if len(header) > 1:
        repeats = data.matching(header)
        skipped |= {data.lines[index]: "repeated header" for index in repeats}
        data = data.without(repeats)
    if not data.lines:
        raise TableError(f"There are no rows of data below the column names ({preview(header)}).")

    _refuse_shifted_values(data, header, options)
    is_found = start > 1 and not (options.header_line or options.names)
    if is_found and (joined := _with_headings(header, source.row(start - 2))):
        header = joined
        del skipped[source.lines[start - 2]]
    names, empty = column_names(header), np.full(len(data.lines), "", dtype=object)
    cells = chain(data.cells.T, repeat(empty))
    columns = dict(zip(names, map(CodedColumn.of, cells), strict=False))
    for name, given in zip(names, header, strict=True):
        if not as_text(given) and not any(map(as_text, columns[name].distinct)):
            del columns[name]
    return Body(header, columns, data.lines), skipped


def _with_headings(header: Row, above: Row) -> Row | None:
    """Names that repeat under headings, as n and mean do under Men and Women, joined to them."""
    if len(filled(header)) - len(set(filled(header))) < 2 or len(filled(above)) < 2:
        return None
    joined, heading = [], ""
    for name, own in zip(header, chain(map(as_text, above), repeat("")), strict=False):
        heading = own or heading
        parts = dict.fromkeys(filled((heading, name)))  # a cell merged downwards is in both rows
        joined.append(" ".join(parts) if as_text(name) else own)
    return tuple(joined) if max(Counter(filter(None, joined)).values()) == 1 else None


def _header_and_start(source: Rows[Cell], options: Options) -> tuple[Row, int]:
    if options.header_line is None:
        index = -1 if options.names else find_header(source)
    elif options.header_line in source.lines:
        index = source.lines.index(options.header_line)
    else:
        raise TableError(
            f"header_line={options.header_line!r}, but there is nothing on that line. "
            "Lines count from 1, as in an editor or a spreadsheet."
        )
    return options.names or source.row(index), index + 1


def _end_of_data(data: Rows[Cell], width: int) -> int:
    """The index of the first footnote, or the number of rows if there is none."""
    lines, values = (
        data.lines,
        value_columns([row for row in data[:_SAMPLE_ROWS].rows if not is_note(row)]),
    )

    def could_be_footnote(row: Row) -> bool:
        texts = filled(row)
        is_narrow = len(texts) == 1 < width and kind_of(texts[0]) is Kind.WORD
        # A comma in "Source: FRED, 2024" makes two cells of it.
        return is_narrow or (is_note(row) and len(texts) <= 2 and not fits(row))

    def fits(row: Row) -> bool:
        if not values:
            return len(filled(row)) >= width
        return all(i < len(row) and kind_of(row[i]) is kind for i, kind in values.items())

    def is_worded_as_note(index: int) -> bool:
        """In a column that has #tags or sentences further up, one more is a value."""
        at, text = next((at, text) for at, text in enumerate(map(as_text, data.row(index))) if text)
        above = list(map(as_text, data.cells[: min(first, _SAMPLE_ROWS), at]))
        wordings = (NOTE, _FOOTNOTE) if values else (NOTE,)
        is_new = any(each.match(text) and not any(map(each.match, above)) for each in wordings)
        return is_new and (at == 0 or " " in text)

    def is_set_apart(index: int) -> bool:
        """A name with all its values missing is still data, unless something marks it off."""
        row = data.row(index)
        out_of_place = any(i < len(row) and kind_of(row[i]) is Kind.WORD for i in values)
        after_gap = lines[index] - lines[index - 1] > 1
        return (
            len(row) < width
            or after_gap
            or (len(filled(row)) == 1 and out_of_place)
            or is_worded_as_note(index)
        )

    first = len(lines)
    while first > 1 and could_be_footnote(data.row(first - 1)):
        first -= 1
    return next(filter(is_set_apart, range(first, len(lines))), len(lines))


def _refuse_shifted_values(data: Rows[Cell], header: Row, options: Options) -> None:
    """A row may have more or fewer cells than the header only if no value can have shifted."""
    width = len(header)
    check_size(cells=width * len(data.lines))
    uneven = np.flatnonzero(data.widths != width)
    named = max(position for position, cell in enumerate(header, 1) if as_text(cell))
    # Where the last value is often absent, a stray separator pushes out only an empty cell.
    last_cells = data.cells[data.widths == width, width - 1 : width].flat
    often_absent = len(uneven) and not all(map(as_text, last_cells))
    for index in uneven.tolist():
        row, line = data.row(index), data.lines[index]
        if filled(row[width:]) or (often_absent and len(row) > width and as_text(row[width - 1])):
            advice = "A value that contains the separator needs quotation marks around it. Correct"
        elif len(row) < named and not options.pad_short_rows:
            advice = "If only the last values are missing, pass pad_short_rows=True. Or correct"
        else:
            continue
        raise TableError(
            f"Line {line} ({preview(row)}) has {count(len(row), 'cell')}, but the header "
            f"({preview(header)}) has {named}. {advice} the line, or leave it out with "
            f"skip_lines=[{line}]. If that is not the header, pass header_line=... or separator=..."
        )
