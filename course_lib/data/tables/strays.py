"""Rows and gaps among the data that may be something else, and so are the caller's call."""

import re

import numpy as np

from course_lib.data.tables.cells import Kind, as_text, filled, kind_of
from course_lib.data.tables.header import Row, are_years, preview, value_columns
from course_lib.data.tables.layout import Body
from course_lib.data.tables.names_or_data import is_unlike
from course_lib.data.tables.options import Options
from course_lib.data.tables.source import TableError, quote

# Stricter than a note above the table, because #tag, #1 and "# of rooms" may be values.
_REMARK = r"#(?! of |\d)\S* |#$|(?://|\*) |©|(?i:sources?|notes?|quelle|fuente):"
_EITHER = re.compile(
    rf"\n *+(?=[-#/*©:=_snqfSNQF])(?:{_REMARK}|:?[-=_]{{3}})", re.MULTILINE
)  # a remark or a rule
_SAMPLE_ROWS, _SAMPLE_COLUMNS, _MOST_LISTED = 60, 100, 50


def refuse_strays(body: Body, options: Options) -> None:
    if len(body.lines) < 2:
        return
    top = [body.row(index)[:_SAMPLE_COLUMNS] for index in range(len(body.lines))[:_SAMPLE_ROWS]]
    line = body.lines[0]
    if not options.keep_notes and _opens_with_names(body, top):
        raise TableError(
            f"Line {line} ({preview(top[0])}) looks like a second row of column names. Leave it "
            f"out with skip_lines=[{line}], or take the names from it with header_line={line}. "
            "If it is data, pass keep_notes=True."
        )
    if not options.keep_notes and (notes := _notes(body, top)):
        lines = [body.lines[index] for index in notes[:_MOST_LISTED]]
        raise TableError(
            f"Line {lines[0]} ({preview(body.row(notes[0]))}) looks like a note or a ruled line. "
            f"Leave it out with skip_lines={lines}, or pass keep_notes=True if it is data."
        )
    if "" not in options.missing and _labels_only_first_rows(body):
        raise TableError(
            f"Line {body.lines[1]}, column {next(iter(body.columns))!r}: the empty cell may mean "
            f"{quote(top[0][0])}, as above it. If so, fill in the column in the file. If the "
            'values are missing, pass missing="".'
        )


def _notes(body: Body, top: list[Row]) -> list[int]:
    cells, last = next(iter(body.columns.values())), len(body.lines) - 1
    if not _EITHER.search(cells.listing):
        return []
    odd = {cell for cell in cells.distinct if _EITHER.match(f"\n{cell}\n")}
    tags = {cell for cell in cells.distinct if str(cell).startswith("#")}
    if 2 * cells.holds(odd | tags).sum() > len(body.lines):
        return []
    values = value_columns(top)

    def is_stray(index: int) -> bool:
        row = body.row(index)
        if not re.match(_REMARK, opening := as_text(row[0])):
            return len(filled(row)) > 1 and not "".join(filled(row)).strip("-=_+: ")
        # The comma in "Source: Census, 2021" leaves a number where the values are.
        is_credit = index == last and not opening.startswith(("#", "*"))
        return is_credit or not any(kind_of(row[at]) is kind for at, kind in values.items())

    return list(filter(is_stray, cells.holds(odd).nonzero()[0].tolist()))


def _opens_with_names(body: Body, top: list[Row]) -> bool:
    """Whether the first row holds years, the columns' numbers, or a survey's sub-questions."""
    first, *below = ([as_text(cell) for cell in row] for row in top)
    pairs = [pair for pair in zip(first, zip(*below, strict=True), strict=True) if any(pair[1])]
    numbers = [(cell, rest) for cell, rest in pairs if kind_of(cell) is Kind.NUMBER]
    if are_years(list(dict.fromkeys(cell for cell, _ in numbers))):
        return not any(re.match(r"(1[89]|2[01])\d\d\b", c) for _, rest in numbers for c in rest)
    if len(first) > 2 and [c.strip("()") for c in first] == [str(n + 1) for n in range(len(first))]:
        over_words = (all(kind_of(c) is Kind.WORD for c in rest) for _, rest in numbers)
        return first[0] == "(1)" or any(over_words)
    if first[0] or not all(row[0] for row in below) or numbers:
        return False
    is_odd = any(is_unlike(cell, list(rest)) for cell, rest in pairs if cell)
    has_blank_names = any(not as_text(name) for name in body.header[1 : len(first)])
    return "Response" in first or "Open-Ended Response" in first or (is_odd and has_blank_names)


def _labels_only_first_rows(body: Body) -> bool:
    """A pivot table names each group once, on its first row, beside labels with no gaps."""
    if len(body.columns) < 3 or len(body.lines) < 6:
        return False
    groups, members, *_ = body.columns.values()
    if groups[0] == "" or groups[1] != "" or "" in members.distinct:
        return False
    starts = np.flatnonzero(~groups.holds({""}))
    if not len(starts) == len(groups.distinct) - 1 > 1:
        return False
    sizes = np.diff(starts, append=len(body.lines))
    within = np.repeat(starts, sizes) * len(body.lines) + members.codes
    starts_again = not members.codes[starts].any()
    are_labels = starts_again or kind_of(members[0]) is Kind.WORD
    is_once_each = len(np.unique(within)) == len(within)
    return bool(are_labels and is_once_each and sizes.mean() >= 2 and sizes[-1] > 1)
