"""In a table of text, the signs that the first full row is not the column names after all."""

import re
from collections import Counter

from course_lib.data.tables.cells import NOTE, Kind, as_text, filled, kind_of
from course_lib.data.tables.delimited import TextRows
from course_lib.data.tables.source import Cell, Rows

_USUAL_NAME = re.compile(
    r"(?:\w+[ _])?(?:name|id|code|type|kind|category|group|class|label|status|city|town|country|"
    r"region|address|e-?mail|colou?r|gender|sex|species|role|department|team|description|comment|"
    r"person|place|location|origin|item|product|title|author|company|customer|question|answer)",
    re.IGNORECASE,
)
_TITLE = re.compile(
    r"\w (?:list|report|export|overview|register|directory|survey|(?:19|20)\d\d)$|^list of |:$|"
    r"\w (?:ltd|inc|llc|plc|gmbh)\.?$|^confidential$|^(?:table|page) \d",
    re.IGNORECASE,
)
_HABITS = [re.compile(habit).search for habit in (r"\d", "@")]
_CASES = (str.islower, str.isupper, str.istitle)


def could_be_title(table: Rows[Cell]) -> bool:
    """Whether the first row reads like a title, or the second like names."""
    if len(table.rows) < 3 or any(kind_of(text) is not Kind.WORD for text in filled(table.row(1))):
        return False
    first, second = filled(table.row(0)), filled(table.row(1))
    columns = _columns(table)
    gaps = [table.lines[index + 1] - table.lines[index] for index in (0, 1)]
    odd = sum(is_unlike(column[1], column[2:]) for column in columns)
    usual = [sum(bool(_USUAL_NAME.fullmatch(text)) for text in row) for row in (first, second)]
    if usual[0] > usual[1] or len(second) < len(first):
        return False
    prose = table.prose if isinstance(table, TextRows) else frozenset()
    return (
        gaps[0] > gaps[1]
        or prose.intersection(table.lines[:3]) == {table.lines[0]}
        or 2 * odd >= len(columns)
        or _differs_in_case(second, [cell for column in columns for cell in column[2:]])
        or usual[1] > usual[0]
        or bool(_TITLE.search(first[0]))
        or bool(NOTE.match(first[0]))
        or 0 < sum(kind_of(text) in (Kind.NUMBER, Kind.DATE) for text in first[1:]) < 3
    )


def recurs_as_data(table: Rows[Cell]) -> bool:
    """Whether the first row's cells come again further down, other than as a whole."""
    columns = _columns(table.without(table.matching(table.row(0))[1:]))
    return 2 * sum(column[0] in filter(None, column[1:]) for column in columns) >= len(columns)


def _columns(table: Rows[Cell]) -> list[list[str]]:
    columns = [list(map(as_text, column)) for column in table.cells.T[:100]]
    return list(filter(any, columns))


def is_unlike(cell: str, below: list[str]) -> bool:
    """Whether a cell lacks a habit that all those below it have, such as a digit or a twin."""
    texts = [text for text in below if kind_of(text) is not Kind.MISSING]
    counts = Counter(texts)
    if len(texts) < 2 or cell in counts:
        return False
    are_categories = len(counts) > 1 and min(counts.values()) > 1
    return are_categories or any(all(map(has, texts)) and not has(cell) for has in _HABITS)


def _differs_in_case(row: list[str], below: list[str]) -> bool:
    """The whole row must differ, since UK above France and Italy is only data."""
    return any(all(map(is_case, row)) and not any(map(is_case, below)) for is_case in _CASES)
