"""A CSV or TSV file as rows of text cells, with its separator found."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from course_lib.data.tables.cells import NOTE
from course_lib.data.tables.numbers import parse_number
from course_lib.data.tables.source import Rows, TableError, check_size

# Ties go to the earlier one: a comma is the likeliest to be there for another reason.
_SEPARATORS = ("\t", ";", "|", ",")
_EXCEL_HINT = re.compile(r'"?sep=([^\r\n])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_PROSE = re.compile(r"#\s*|(?=.*[^\W\d] )(?:[^,;|\t]|[,;] )*+")
_FEW_NOTES = 10
_SAMPLE_LINES = 60
_SAMPLE_CELLS = 50
_LONGEST_ROW = 131_072
_NEITHER_NUL_NOR_NEWLINE = bytes(range(1, 256)).replace(b"\n", b"")
_PROSE_ROWS = 200
_BATCH_CELLS = 250_000


@dataclass(frozen=True, eq=False)
class TextRows(Rows[str]):
    """Rows of text, exactly as many cells as each line has, and the separator between them."""

    separator: str
    prose: frozenset[int]  # early lines whose only separators are those of a sentence


def decode(content: bytes, encoding: str) -> str:
    advice = (
        'Save it as "CSV UTF-8", or name its encoding: pass encoding="cp1252" for Excel on '
        'Windows in Western countries, or encoding="utf-16" for "Unicode Text".'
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
    import pandas as pd

    if hint := _EXCEL_HINT.match(text):
        separator, text = separator or hint[1], text[hint.end() :]
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if separator is None:
        separator = _find_separator(_sample(text))
    if len(separator) != 1 or separator in '"\r\n':
        raise TableError(f'The separator must be one character, such as ";"; got {separator!r}.')
    check_size(cells=text.count(separator) + text.count("\n"))
    records, widths, lines = _records(text, separator)
    width = int(widths.max(initial=1))
    check_size(cells=width * len(records), columns=width)
    for short in np.flatnonzero(widths < width):
        records[short] += f'{separator}""' * (width - widths[short])
    no_names = separator.join(['""'] * width)
    top = zip(lines, records[:_PROSE_ROWS], strict=False)
    prose = frozenset(int(line) for line, record in top if _PROSE.fullmatch(record[:1000]))
    # A batch at a time, so that the text is given up as its cells are made.
    cells, size = np.empty((len(records), width), object, order="F"), _BATCH_CELLS // width
    for start in range(0, len(cells), size):
        cells[start : start + size] = pd.read_csv(
            io.BytesIO("\n".join([no_names, *records[:size], ""]).encode()),
            sep=separator,
            engine="c" if separator.isascii() else "python",
            header=0,
            names=range(width),
            dtype=object,
            na_filter=False,
            low_memory=not separator.isascii(),  # only the C engine has the choice
            skipinitialspace=True,
            skip_blank_lines=False,
        ).to_numpy()
        del records[:size]
    return TextRows(cells, widths, lines.tolist(), separator, prose).without_empty()


def _records(text: str, separator: str) -> tuple[list[str], NDArray[np.int_], NDArray[np.int_]]:
    """Each row's text, number of cells and line. pandas tells none, and forgives open quotes."""
    edge = re.escape(separator) + "\n"
    opening = rf'"(?<![^{edge}]")'
    if ' "' in text:  # Allowing for spaces before the quote makes the search much slower.
        opening = rf'(?:{opening}| (?<![^{edge}] ) *+")'
    rest = rf'[^"]*+(?:""[^"]*+)*+"(?![^{edge}])'
    # Every other piece is the rest of a quoted cell, or None if that does not close properly.
    pieces = re.split(f"{opening}({rest})?", text) if '"' in text else [text]
    has_open_quote = not all(pieces[1::2])
    widths, records = _widths("x".join(pieces[::2]), separator), text.split("\n")
    lines = np.arange(1, len(records) + 1)
    if len(records) > len(widths) or has_open_quote:
        # While the rows are cut, \r stands for a line break in a cell and \0 for an open quote.
        pieces[1::2] = ['"' + (cell or "\0").replace("\n", "\r") for cell in pieces[1::2]]
        records = [record.replace("\r", "\n") for record in "".join(pieces).split("\n")]
        lines = np.cumsum([1] + [record.count("\n") + 1 for record in records[:-1]])
    lengths = np.fromiter(map(len, records), int, len(records))
    faulty = lengths > _LONGEST_ROW + 100 * widths
    if has_open_quote:
        faulty |= ["\0" in record for record in records]
    if faulty.any():
        raise TableError(
            f'Line {lines[faulty.argmax()]} has a quotation mark (") that does not close at the '
            "end of its cell, or a cell too long to be data. Correct that line in the file."
        )
    return list(filter(None, records)), widths[lengths > 0], lines[lengths > 0]


def _widths(outline: str, separator: str) -> NDArray[np.int_]:
    """The number of cells on each line of a text with no quoted cells."""
    if separator == " ":
        outline = re.sub(r"(?m)^ +|(?<= ) +", "", outline)
    marks = outline.replace(separator, "\0").encode().translate(None, _NEITHER_NUL_NOR_NEWLINE)
    return np.diff(np.flatnonzero(np.frombuffer(b"\n" + marks + b"\n", np.uint8)))


def _sample(text: str) -> list[str]:
    """The first lines, but for most of any long run of notes, which say nothing of the table."""

    def lines() -> Iterator[str]:
        return (line[0] for line in re.finditer(r"(?m)^[^\S\n]*+\S.*\n?", text))

    is_note = (NOTE.match(line) or _PROSE.fullmatch(line) for line in lines())
    notes = next((index for index, note in enumerate(is_note) if not note), 0)
    start = notes - 1 if notes > _FEW_NOTES else 0
    return list(islice(lines(), start, start + _SAMPLE_LINES))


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
