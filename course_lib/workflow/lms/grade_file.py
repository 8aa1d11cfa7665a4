"""Canvas's gradebook export and Moodle's grading worksheet: read, then filled in place."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from course_lib.data.tables.delimited import TextRows
from course_lib.data.tables.numbers import parse_number, proven_marks
from course_lib.data.tables.source import TableError, quote, read_bytes
from course_lib.stats.display import count
from course_lib.workflow.course.roster import Origin, fold, words
from course_lib.workflow.lms.moodle_status import is_no
from course_lib.workflow.spreadsheets import ZIP_SIGNATURE, reading, split_csv
from course_lib.workflow.wording import number_text, some

_REMEDY = 'Use the CSV file as the LMS exported it, or save it as "CSV UTF-8".'
_CANVAS_TITLE = re.compile(r"(.*)\(\d+\)\s*", re.DOTALL)
_CANVAS_LOGINS = {"id", "sisuserid", "sisloginid", "integrationid"}
PARTICIPANT = re.compile(r"\s*([^\W\d_][^\d@]*?)\s*([0-9]+)\s*")
_MOODLE_LOGINS = {"idnumber", "username"}
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
_HEADER_SEARCH_ROWS = 20


@dataclass(frozen=True)
class Row:
    """One student's row."""

    line: int
    key: str  # Canvas's user id, or Moodle's participant id.
    name: str  # Empty under blind marking.
    grade: str
    logins: frozenset[str]  # In lower case: whatever else identifies the student exactly.
    email: str = ""
    # The rest is Moodle's alone.
    details: tuple[str, ...] = ()  # The cells between the identifier and the grade.
    known_as: tuple[str, ...] = ()  # What a download may call the student.
    status: str = ""
    is_locked: bool = False

    def __str__(self) -> str:
        label = self.name or self.key or min(self.logins, default="")
        name = "".join(char if char.isprintable() else " " for char in label)
        return f"{name} (line {self.line})"


@dataclass(frozen=True)
class GradeFile:
    lms: Origin
    title: str  # Of the column to fill.
    maximum: float | None
    rows: list[Row]
    column: int
    decimal: str
    separator: str
    content: bytes
    group_column: int | None = None  # Among a row's details, if an English heading shows it.

    def filled(self, grades: Mapping[Row, float]) -> bytes:
        """The file, with not a byte changed outside these rows' grade cells."""
        separator = re.escape(self.separator.encode())
        cell = rb'(?: *"(?:[^"]|"")*+"|[^%b\r\n]*+)' % separator
        up_to_grade = re.compile(rb"(?:%b%b){%d}(%b)" % (cell, separator, self.column, cell))
        line_starts = [0, *(end.end() for end in re.finditer(rb"\r\n?|\n", self.content))]
        pieces, copied = [], 0
        for row in sorted(grades, key=lambda row: row.line):
            match = up_to_grade.match(self.content, line_starts[row.line - 1])
            assert match, "every row was read with this column in it"
            text = number_text(grades[row], places=5).replace(".", self.decimal)
            if self.separator in text or match[1].startswith(b'"'):
                text = f'"{text}"'
            pieces += [self.content[copied : match.start(1)], text.encode()]
            copied = match.end(1)
        return b"".join([*pieces, self.content[copied:]])


@dataclass(frozen=True)
class Wanted:
    """The column to fill: the one called `column`, or else the one that suits `assignment`."""

    assignment: str
    other_assignments: Sequence[str] = ()
    column: str | None = None
    out_of: float | None = None


@dataclass(frozen=True)
class _Table:
    header: tuple[str, ...]
    body: dict[int, tuple[str, ...]]  # By line.

    def cells(self, column: int) -> list[str]:
        return [row[column].strip() if column < len(row) else "" for row in self.body.values()]

    def columns_called(self, *names: str) -> list[int]:
        return [index for index, title in enumerate(self.header) if fold(title) in names]

    def texts(self, columns: list[int]) -> list[list[str]]:
        """Each row's non-empty cells in these columns."""
        rows = zip(*map(self.cells, columns), strict=True) if columns else [()] * len(self.body)
        return [list(filter(None, row)) for row in rows]

    def chosen(self, name: str) -> int:
        same = [i for i, title in enumerate(self.header) if title.strip() == name.strip()]
        same = same or self.columns_called(fold(name))
        same = same or [i for i, t in enumerate(self.header) if fold(_title(t)) == fold(name)]
        if len(same) != 1:
            raise TableError(
                f"{len(same) or 'No'} columns are called {name!r}. Give --column one of: "
                f"{some(map(repr, self.header), most=100)}."
            )
        return same[0]


def read_grade_file(path: Path, wanted: Wanted) -> GradeFile:
    with reading(path):
        content = read_bytes(path)
        if content.startswith(ZIP_SIGNATURE):
            raise TableError(f"The file is a workbook or a zip. {_REMEDY}")
        found = split_csv(content, "ID|SIS Login ID|SIS User ID|Identifier", _REMEDY)
        lms, table, key_column = _recognise(found)
        if lms is Origin.CANVAS:
            column, stated_maximum, rows = _read_canvas(table, wanted)
        else:
            column, stated_maximum, rows = _read_moodle(table, key_column, wanted)
        _refuse_uneven_rows(table, rows, column)
        decimal = _decimal([stated_maximum, *(row.grade for row in rows)], found.separator)
        maximum = _maximum(stated_maximum) if wanted.out_of is None else wanted.out_of
    title = table.header[column].strip()
    groups = table.columns_called("group") if lms is Origin.MOODLE else []
    group = next((i - key_column - 1 for i in groups if key_column < i < column), None)
    return GradeFile(lms, title, maximum, rows, column, decimal, found.separator, content, group)


def _recognise(found: TextRows) -> tuple[Origin, _Table, int]:
    """The LMS, the table under its header, and the column that says whose row each is."""

    def table_at(index: int) -> _Table:
        below = zip(found.lines[index + 1 :], found.rows[index + 1 :], strict=True)
        return _Table(found.rows[index], dict(below))

    top = found.rows[:_HEADER_SEARCH_ROWS]
    for index, row in enumerate(top):
        titles = list(map(fold, row))
        has_assignment = any(map(_CANVAS_TITLE.fullmatch, row))
        ids = [i for i, title in enumerate(titles) if title in _CANVAS_LOGINS]
        if ids and (has_assignment or "student" in titles or "section" in titles):
            return Origin.CANVAS, table_at(index), ids[0]
        if "identifier" in titles:
            return Origin.MOODLE, table_at(index), titles.index("identifier")
    # In any language, Moodle's rows begin with one word and a number.
    for index, row in enumerate(top[1:]):
        if PARTICIPANT.fullmatch(row[0]) and _could_head(top[index], row):
            return Origin.MOODLE, table_at(index), 0
    raise TableError(
        "This is neither Canvas's gradebook export, which has the columns Student and ID, nor "
        'Moodle\'s grading worksheet, whose rows begin like "Participant 123".'
    )


def _could_head(titles: tuple[str, ...], row: tuple[str, ...]) -> bool:
    is_wide_enough = sum(map(bool, titles)) >= max(3, len(row) - 1)
    return is_wide_enough and not PARTICIPANT.fullmatch(titles[0])


def _read_canvas(table: _Table, wanted: Wanted) -> tuple[int, str, list[Row]]:
    column = table.chosen(wanted.column) if wanted.column else _canvas_column(table, wanted)
    names = table.texts(table.columns_called("student", "lastname", "firstname") or [0])
    logins = table.texts(table.columns_called(*_CANVAS_LOGINS))
    maximum = ""
    rows: list[Row] = []
    keys = ["".join(cells[:1]) for cells in table.texts(table.columns_called("id"))]
    cells = zip(table.body, keys, names, table.cells(column), logins, strict=True)
    for line, key, name, grade, known_as in cells:
        is_first_without_id = not (known_as or rows or maximum) and parse_number(grade)
        if is_first_without_id or fold("".join(name)) == "pointspossible":
            maximum = grade
        elif known_as or name:
            rows.append(
                Row(line, key.removesuffix(".0"), ", ".join(name), grade, _lowered(known_as))
            )
    return column, maximum, rows


def _canvas_column(table: _Table, wanted: Wanted) -> int:
    titles = {i: _title(t) for i, t in enumerate(table.header) if _CANVAS_TITLE.fullmatch(t)}
    if not titles:
        raise TableError(
            "No column is titled like an assignment, as in 'Homework 1 (123)'. Publish the "
            "assignment in Canvas and export again, or name the column with --column."
        )
    exact = [i for i, title in titles.items() if fold(title) == fold(wanted.assignment)]
    candidates = exact or [i for i, title in titles.items() if _mentions(title, wanted.assignment)]
    if not candidates and len(titles) == 1:
        [(only, title)] = titles.items()
        logins = table.texts(table.columns_called(*_CANVAS_LOGINS))
        graded = zip(logins, table.cells(only), strict=True)
        has_grades = any(key and parse_number(grade) for key, grade in graded)
        if not has_grades and not any(_mentions(title, a) for a in wanted.other_assignments):
            candidates = [only]
    if len(candidates) != 1:
        choices = some((repr(table.header[index]) for index in candidates or titles), most=100)
        raise TableError(
            f"Which column is {wanted.assignment}? Name it with --column, from: {choices}."
        )
    return candidates[0]


def _title(header: str) -> str:
    match = _CANVAS_TITLE.fullmatch(header)
    return match[1] if match else header


def _mentions(title: str, assignment: str) -> bool:
    """
    >>> _mentions("Homework A1", "a1_fit"), _mentions("A10", "a1_fit"), _mentions("PS 1", "ps1")
    (True, False, True)
    """
    name = words(assignment)
    has_code = bool(name) and bool(re.fullmatch(r"\D+\d+", name[0]))
    pattern = " ?".join(re.findall(r"\d+|\D+", name[0]) if has_code else name)
    return bool(name) and bool(re.search(rf"\b{pattern}\b", " ".join(words(title))))


def _read_moodle(table: _Table, key_column: int, wanted: Wanted) -> tuple[int, str, list[Row]]:
    column = table.chosen(wanted.column) if wanted.column else _moodle_column(table)
    # Moodle writes the maximum, or else the scale, just after the grade.
    [limit, *_] = [*table.columns_called("maximumgrade"), column + 1]
    if table.columns_called("scale"):
        raise TableError("The assignment is graded on a scale. Set its grade type to Point.")
    maxima = set(filter(parse_number, table.cells(limit)))
    if len(maxima) > 1 and len(set(map(_maximum, maxima))) > 1:
        raise TableError(f"The rows disagree on the maximum grade: {some(sorted(maxima))}.")

    email_columns = [i for i in range(len(table.header)) if _is_mostly_email(table.cells(i))]
    name_columns = table.columns_called("fullname")
    if not name_columns and email_columns and email_columns[0] > key_column + 1:
        name_columns = [key_column + 1]
    details = range(key_column + 1, column)
    # Next to the grade are the marking workflow's state, if any, and "Grade can be changed".
    may_change = table.columns_called("gradecanbechanged") or [limit + 1, limit + 2]
    rows = []
    for line, identifier, grade, name, email, logins, status, changes in zip(
        table.body,
        table.cells(key_column),
        table.cells(column),
        table.texts(name_columns[:1]),
        table.texts(email_columns[-1:]),
        table.texts(email_columns + table.columns_called(*_MOODLE_LOGINS)),
        table.texts(_status_column(table, details, email_columns)),
        table.texts(may_change),
        strict=True,
    ):
        match = PARTICIPANT.fullmatch(identifier)
        cells = table.body[line]
        shown = tuple(cells[i].strip() if i < len(cells) else "" for i in details)
        row = Row(
            line,
            match[2] if match else identifier,
            "".join(name),
            grade,
            _lowered(logins),
            "".join(email).lower(),
            details=shown,
            # A blind download calls everyone by the identifier's word.
            known_as=(*(name or shown[:1]), match[1] if match else ""),
            status="".join(status),
            is_locked=is_no(changes),
        )
        rows.append(row)
    return column, min(maxima, default=""), rows


def _status_column(table: _Table, details: range, email_columns: list[int]) -> list[int]:
    """In any language, it follows the student's particulars, and Moodle puts " - " in it."""
    dashed = [i for i in details if any(" - " in f"{cell} " for cell in table.cells(i))]
    after_email = [i + 1 for i in email_columns[-1:] if i + 1 in details]
    return (table.columns_called("status") or dashed or after_email or list(details[:1]))[:1]


def _moodle_column(table: _Table) -> int:
    """In any language, the grade is the column before one that repeats the maximum."""
    candidates = table.columns_called("grade") or [
        index
        for index in range(1, len(table.header) - 1)
        if all(parse_number(cell) for cell in table.cells(index) if cell)
        and len(maxima := set(table.cells(index + 1))) == 1
        and re.fullmatch(r"[0-9]+([.,][0-9]+)?", maxima.pop())
    ]
    if len(candidates) != 1:
        choices = some(map(repr, table.header), most=100)
        raise TableError(f"Which column holds the grade? Name it with --column, from: {choices}.")
    return candidates[0]


def _is_mostly_email(cells: list[str]) -> bool:
    return 2 * sum(bool(_EMAIL.fullmatch(cell)) for cell in cells) > len(cells)


def _lowered(texts: list[str]) -> frozenset[str]:
    return frozenset(text.casefold() for text in texts)


def _refuse_uneven_rows(table: _Table, rows: list[Row], column: int) -> None:
    """A stray separator would put the grade under another heading."""
    for row in rows:
        cells = table.body[row.line]
        is_short = (row.key.isdigit() or row.logins) and len(cells) <= column
        if is_short or any(cells[len(table.header) :]):
            raise TableError(
                f"Line {row.line} has {count(len(cells), 'cell')} under "
                f"{count(len(table.header), 'heading')}. {_REMEDY}"
            )


def _decimal(numbers: list[str], separator: str) -> str:
    marks = proven_marks(map(parse_number, numbers))
    return marks.pop() if len(marks) == 1 else "," if separator == ";" else "."


def _maximum(text: str) -> float | None:
    if not text:
        return None
    number = parse_number(text)
    if number is None or number.is_ambiguous or max(number.readings.values()) <= 0:
        raise TableError(
            f"The column's maximum, {quote(text)}, is not clearly a positive number. "
            "Correct it in the LMS, or give it with --out-of."
        )
    return max(number.readings.values())
