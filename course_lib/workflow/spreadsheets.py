"""Reading the instructor's spreadsheets, and writing CSV files in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from course_lib.data.tables.delimited import TextRows, decode, split_rows
from course_lib.data.tables.source import TableError
from course_lib.workflow.errors import CourseError
from course_lib.workflow.files import write_atomically
from course_lib.workflow.wording import number_text

ZIP_SIGNATURE = b"PK\x03\x04"
_FORMULA = re.compile(r"[\t\r]|\s*[-=+@＝＋－＠]")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Report a fault in the table at `path` as a command does."""
    try:
        yield
    except TableError as problem:
        raise CourseError(f"{path}: {problem}") from None


def split_csv(content: bytes, headings: str, remedy: str) -> TextRows:
    """The separator is the one after a known heading, since prose in the cells has others."""
    try:
        text = decode(content, "utf-8")
    except TableError:
        raise TableError(f"The file is not UTF-8 text. {remedy}") from None
    heading = re.search(rf'(?:^|[,;\t\r])"?(?:{headings})"?([,;\t])', text, re.MULTILINE)
    return split_rows(text, heading[1] if heading else None)


def write_csv(
    path: Path, rows: Iterable[Sequence[str | float | None]], encoding: str = "utf-8-sig"
) -> None:
    """The default encoding adds a byte-order mark, without which Excel garbles accents."""
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in rows)
    write_atomically(path, text.getvalue().encode(encoding, errors="replace"))


def _cell(value: str | float | None) -> str:
    """
    >>> _cell("=1+1"), _cell(-1.5), _cell(None)
    ("'=1+1", '-1.5', '')
    """
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return "" if value is None else number_text(value, places=4)
