from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

from course_lib.workflow.errors import CourseError
from course_lib.workflow.marking.answers import Answer
from course_lib.workflow.marking.sheets import SheetRow, read_sheet_rows, write_sheet
from course_lib.workflow.notebook.questions import Question

WHY = Question("ps1", "why", "why", 2, "Why?", "So.", "=2 if so")
CODE = "bbbbbbbbbbbb-cccccc"


def sheet_with(path, text):
    write_sheet(path, WHY, [Answer("synthetic-1", WHY, text, CODE)], {CODE: "address"})
    return openpyxl.load_workbook(path)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("=1+1", "=1+1"),
        ("#N/A", "#N/A"),
        ("a\x00b\ud800", "a b "),
        ("x" * 40_000, "[Cut short. All of it is at address]\n" + "x" * 30_000),
        ("", "[See the notebook at address]"),
    ],
    ids=["formula", "error", "control", "long", "empty"],
)
def test_any_answer_is_text_in_the_sheet(tmp_path, text, shown):
    sheet = sheet_with(tmp_path / "s.xlsx", text).active
    cells = [cell for row in sheet.iter_rows() for cell in row if cell.value is not None]
    assert {cell.data_type for cell in cells} == {"s"}
    assert [cell.value for cell in sheet["B"]][:3] == ["Why?", "So.", "=2 if so"]
    assert cells[-1].value == shown


def test_marks_are_read_from_every_tab(tmp_path):
    book = sheet_with(tmp_path / "s.xlsx", "x")
    book.active["C6"] = 1
    book.copy_worksheet(book.active)["C6"] = 2
    book.create_sheet("R&D notes")["A1"] = "Be kind"
    book.save(tmp_path / "s.xlsx")
    assert [row.points(2) for row in read_sheet_rows(tmp_path / "s.xlsx")] == [1, 2]


@pytest.mark.parametrize(
    "text",
    [
        f"Code,Answer,Mark,Comment\n{CODE},x,1.5,Good\n",
        f'\ufeffRubric;"a;b"\r\n\r\nMARK;mine;comment;code\r\n1,5;;Good; {CODE.upper()}\r\n;;;\r\n',
    ],
)
def test_a_sheet_saved_as_csv(tmp_path, text):
    (tmp_path / "s.csv").write_bytes(text.encode())
    [row] = read_sheet_rows(tmp_path / "s.csv")
    assert (row.code, row.points(2), row.comment) == (CODE, 1.5, "Good")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\x03\x04", "damaged"),
        (b"a,b\n1,2\n", "not a mark sheet"),
        (b"Code,Mark\n\xe9", "CSV UTF-8"),
        (f"{CODE},x,1\n".encode(), "Row 1 has an answer"),
        (f"Code,Mark\n{CODE},1,5\n".encode(), "Row 2 has more cells"),
        (b"Code,Mark,Mark\n", "two columns headed Mark"),
    ],
)
def test_an_unreadable_sheet_is_named(tmp_path, content, cause):
    (tmp_path / "s.csv").write_bytes(content)
    with pytest.raises(CourseError, match=rf"s\.csv: .*{cause}"):
        read_sheet_rows(tmp_path / "s.csv")


@pytest.mark.parametrize("mark", [2.01, -1, "nan", "1/2", "1%", "good", datetime(2027, 1, 2)])
def test_what_is_not_a_mark(mark):
    with pytest.raises(ValueError, match="mark"):
        SheetRow(Path(), 1, CODE, mark, "").points(2)
