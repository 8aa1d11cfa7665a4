"""The mark sheet: one question's answers as a workbook, and its rows when it comes back."""

import io
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import zip_longest
from pathlib import Path
from typing import Any

from course_lib.data.tables.cells import as_text
from course_lib.data.tables.numbers import parse_number
from course_lib.data.tables.source import Cell, Rows, TableError, quote, read_bytes
from course_lib.data.tables.workbook import read_sheets
from course_lib.workflow.files import write_atomically
from course_lib.workflow.marking.answers import CODE, Answer
from course_lib.workflow.notebook.questions import Question
from course_lib.workflow.spreadsheets import ZIP_SIGNATURE, reading, split_csv
from course_lib.workflow.wording import number_text

_WIDTHS = {"Code": 23, "Answer": 85, "Mark": 9, "Comment": 45}
_LONGEST_CELL = 30_000  # Excel's limit is 32,767.
_LONGEST_QUESTION = 2_000
_LINE_HEIGHT, _TALLEST_ROW, _TALLEST_FROZEN = 15, 405, 300
_HEADINGS = {
    "code": re.compile(r"codes?"),
    "mark": re.compile(r"marks?"),
    "comment": re.compile(r"(comment|remark)(s|\(s\))?|feedback"),
}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class SheetRow:
    file: Path
    line: int
    code: str
    mark: Cell
    comment: str | None  # None if the sheet has no such column.

    def __str__(self) -> str:
        return f"{self.file.name}, row {self.line}"

    def points(self, most: float | None = None) -> float | None:
        """The mark, or None if it is blank. Raises ValueError with the cause."""
        if isinstance(self.mark, datetime):
            raise ValueError("the spreadsheet turned the mark into a date; type a plain number")
        if not as_text(self.mark):
            return None
        number = parse_number(as_text(self.mark))
        if number is None or number.unit:
            raise ValueError(f"the mark {quote(self.mark)} is not a number")
        # 1,250 is also a thousand and more, which is never the mark that was meant.
        points = min(number.readings.values(), key=abs)
        if most is not None and not 0 <= points <= most:
            raise ValueError(f"the mark {quote(self.mark)} is outside 0 to {number_text(most)}")
        return points


def write_sheet(
    path: Path, question: Question, answers: list[Answer], addresses: Mapping[str, str]
) -> None:
    """`addresses` gives, by code, where formgrader shows each answer's notebook."""
    import openpyxl
    from openpyxl.worksheet.datavalidation import DataValidation

    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Marks"
    for letter, width in zip("ABCD", _WIDTHS.values(), strict=True):
        sheet.column_dimensions[letter].width = width
    header = _write_guidance(sheet, question) + 1
    _write_row(sheet, header, list(_WIDTHS), bold=len(_WIDTHS))
    for line, answer in enumerate(answers, header + 1):
        text = _shown(answer.text, addresses[answer.code])
        if answer.asked:
            text = f"[This student's hand-out asked: {answer.asked[:_LONGEST_QUESTION]}]\n{text}"
        _write_row(sheet, line, [answer.code, text, "", ""], bold=0)
        sheet.cell(line, 4).number_format = "@"  # So that a comment may begin with - or =.

    last = header + len(answers)
    in_range = DataValidation("decimal", "0", str(question.max_points), operator="between")
    in_range.showErrorMessage, in_range.error = True, f"Give 0 to {question.max_points:g} points."
    in_range.add(f"C{header + 1}:C{last}")
    sheet.add_data_validation(in_range)
    sheet.auto_filter.ref = f"A{header}:D{last}"
    if sum(sheet.row_dimensions[line].height for line in range(1, header)) <= _TALLEST_FROZEN:
        sheet.freeze_panes = f"A{header + 1}"
    content = io.BytesIO()
    book.save(content)
    write_atomically(path, content.getvalue())


def _write_guidance(sheet: Any, question: Question) -> int:
    guidance = {
        "Question": question.in_full.lstrip("# "),
        "Model answer": question.model_answer,
        "Rubric": question.rubric,
        "Points": f"0 to {question.max_points:g}, for {question.label}. Students see comments.",
    }
    given = [[title, text[:_LONGEST_CELL]] for title, text in guidance.items() if text]
    for line, row in enumerate(given, 1):
        _write_row(sheet, line, row, bold=1)
        sheet.merge_cells(f"B{line}:D{line}")
        # Spreadsheets fit a row to its text, except where cells are merged.
        height = _height(row[1], sum(_WIDTHS.values()) - _WIDTHS["Code"])
        sheet.row_dimensions[line].height = min(height, _TALLEST_ROW)
    return len(given)


def _shown(answer: str, address: str) -> str:
    if len(answer) > _LONGEST_CELL:
        return f"[Cut short. All of it is at {address}]\n{answer[:_LONGEST_CELL]}"
    if not answer.strip() or "attachment:" in answer:
        return f"[See the notebook at {address}]\n{answer}".strip()
    if _height(answer, _WIDTHS["Answer"]) > _TALLEST_ROW:
        return f"[Longer than a row can show. Open the cell to read it all.]\n{answer}"
    return answer


def _height(text: str, width: int) -> int:
    return _LINE_HEIGHT * sum(math.ceil(len(part) / width) or 1 for part in text.split("\n")) + 5


def _write_row(sheet: Any, line: int, texts: list[str], bold: int) -> None:
    """The first `bold` cells are headings."""
    from openpyxl.styles import Alignment, Border, Font, PatternFill, Side

    for column, text in enumerate(texts, 1):
        cell = sheet.cell(line, column, _NOT_IN_XML.sub(" ", text) or None)
        if text:
            # Text that begins with = stays text, even after the marker edits the cell.
            cell.data_type, cell.quotePrefix = "s", text[0] in "=+-@"
        cell.alignment = Alignment(wrap_text=True, horizontal="left", vertical="top")
        cell.border = Border(bottom=Side("thin", color="BBBBBB"))
        if bold:
            cell.fill = PatternFill("solid", fgColor="EEF3F8")
        if column <= bold:
            cell.font = Font(name="Calibri", size=11, bold=True)


def read_sheet_rows(path: Path) -> list[SheetRow]:
    """The rows under each header, on every tab of a workbook or in a CSV file."""
    with reading(path):
        content = read_bytes(path)
        tabs: list[Rows[Cell]]
        if content.startswith(ZIP_SIGNATURE):
            tabs = read_sheets(content)
        else:
            tabs = [split_csv(content, "Code", 'Save it as .xlsx or as "CSV UTF-8".')]
        found = [_rows(path, tab) for tab in tabs]
        if all(rows is None for rows in found):
            raise TableError("No row has the headings Code and Mark, so it is not a mark sheet.")
    return [row for rows in found for row in rows or []]


def _rows(path: Path, tab: Rows[Cell]) -> list[SheetRow] | None:
    """None if the tab has no header."""
    titles: list[str] = []
    rows = []
    for line, cells in zip(tab.lines, tab.rows, strict=True):
        texts = [as_text(cell).casefold() for cell in cells]
        has_code = any(map(CODE.fullmatch, texts))
        if not has_code and {"code", "mark"} <= set(headings := _headings(texts)):
            if repeated := [title for title in _HEADINGS if headings.count(title) > 1]:
                raise TableError(f"Row {line} has two columns headed {repeated[0].title()}.")
            titles = headings
        elif titles:
            if any(texts[len(titles) :]):
                raise TableError(f"Row {line} has more cells than there are headings.")
            rows.append(_row(path, line, dict(zip_longest(titles, cells, fillvalue=""))))
        elif has_code:
            raise TableError(f"Row {line} has an answer, but no Code and Mark headings above it.")
    return rows if titles else None


def _headings(texts: list[str]) -> list[str]:
    """Another spelling stands in for a heading only where the heading itself is absent."""
    headings = list(texts)
    for title, spelling in _HEADINGS.items():
        if title not in texts:
            headings = [title if spelling.fullmatch(h.rstrip(": ")) else h for h in headings]
    return headings


def _row(path: Path, line: int, cells: dict[Any, Cell]) -> SheetRow:
    comment = as_text(cells["comment"]) if "comment" in cells else None
    for title in cells.keys() - {*_HEADINGS, "answer"} if comment is None else ():
        if as_text(cells[title]):
            raise TableError(
                f"Row {line} has text under {quote(title)}, and no column is headed Comment. If "
                "it is for the student, head it Comment; if not, add an empty Comment column."
            )
    return SheetRow(path, line, as_text(cells["code"]).casefold(), cells["mark"], comment)
