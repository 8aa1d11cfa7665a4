"""A CSV or TSV file as rows of text cells, with its separator found."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from course_lib.data.tables.numbers import parse_number
from course_lib.data.tables.source import Rows, TableError, check_size

# Ties go to the earlier one: a comma is the likeliest to be there for another reason.
_SEPARATORS = ("\t", ";", "|", ",")
_EXCEL_HINT = re.compile(r'"?sep=([^\r\n])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_SAMPLE_LINES = 60
_SAMPLE_CELLS = 50


@dataclass(frozen=True)
class TextRows(Rows[str]):
    """Rows of text, exactly as many cells as each line has, and the separator between them."""

    separator: str


def decode(content: bytes, encoding: str) -> str:
    advice = (
        'Save it as "CSV UTF-8", or name its encoding: Excel on Windows writes encoding="cp1252" '
        'in Western countries, and encoding="utf-16" for "Unicode Text".'
    )
    try:
        text = content.decode(encoding)
    except LookupError:
        raise TableError(f"There is no encoding called {encoding!r}. {advice}") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise TableError(f"Line {line} is not {encoding} text. {advice}") from None
    if "\0" in text:
        raise TableError(f"The file is not {encoding} text. {advice}")
    return text.removeprefix("\ufeff")


def split_rows(text: str, separator: str | None = None) -> TextRows:
    r"""Split delimited text into its non-empty rows.

    >>> found = split_rows("name;mark\n\nAda;7,5\n")
    >>> found.rows, found.lines, found.separator
    ([('name', 'mark'), ('Ada', '7,5')], [1, 3], ';')
    """
    if hint := _EXCEL_HINT.match(text):
        separator, text = separator or hint[1], text[hint.end() :]
    stream = io.StringIO(text, newline=None)
    if separator is None:
        separator = _find_separator(list(islice(filter(str.strip, stream), _SAMPLE_LINES)))
        stream.seek(0)
    if len(separator) != 1 or separator in '"\r\n':
        raise TableError(f'The separator must be one character, such as ";"; got {separator!r}.')
    check_text_size(text, separator)

    rows, lines, line = [], [], 1
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            if "".join(row).strip():
                rows.append(tuple(row))
                lines.append(line)
            line = reader.line_num + 1
    except csv.Error as error:
        raise TableError(
            f'Line {line} has a quotation mark (") that does not close at the end of its cell, '
            f"or a cell too long to be data ({error}). Correct that line in the file."
        ) from None
    check_size(cells=0, columns=max(map(len, rows), default=0))
    return TextRows(rows, lines, separator)


def check_text_size(text: str, separator: str) -> None:
    line_ends = max(text.count(end) if end in text else 0 for end in "\n\r")
    check_size(cells=text.count(separator) + line_ends)


def _find_separator(lines: list[str]) -> str:
    lines = [line[:5000] for line in lines]
    if _is_one_column_of_numbers_with_commas(lines):
        return ";"
    scores = {separator: _score(lines, separator) for separator in _SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    if scores[best]:
        return best
    return " " if _is_space_separated(lines) else ","


def _score(lines: Iterable[str], separator: str) -> int:
    """How table-like the lines are when cut here: even, with numbers, and nothing left to cut."""
    rows: list[list[str]] = []
    # A wrong separator can leave a quote open; the rows up to there still count.
    with suppress(csv.Error):
        rows.extend(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    # One cell in a column of text may hold a semicolon without the file being cut at it.
    if separator != "," and sum(len(row) > 1 for row in rows) < min(2, len(rows)):
        return 0
    rows = [row for row in rows if len(row) > 1]
    score = max(Counter(map(len, rows)).values(), default=0)
    for row in rows:
        cells = row[:_SAMPLE_CELLS]
        words = [cell for cell in cells if not parse_number(cell)]
        score += len(words) < len(cells)
        score += not any(other in word for word in words for other in _SEPARATORS)
    return score


def _is_one_column_of_numbers_with_commas(lines: list[str]) -> bool:
    numbers = [line for line in lines if parse_number(line)]
    if not any("," in line for line in numbers):
        return False
    first = lines.index(numbers[0])
    rest = "".join(line for line in lines[max(first - 1, 0) :] if line not in numbers)
    return first > 0 and not any(separator in rest for separator in _SEPARATORS)


def _is_space_separated(lines: list[str]) -> bool:
    def has_several_numbers(line: str) -> bool:
        numbers = sum(parse_number(word) is not None for word in line.split())
        return numbers >= 2 and not parse_number(line)

    # A column of dates such as 5 May 2024 has several numbers too, but not a name for each.
    even = len({len(line.split()) for line in lines}) == 1
    return even and 2 * sum(map(has_several_numbers, lines)) > len(lines)
