import io
import zipfile
from datetime import datetime, timedelta

import openpyxl
import pytest

from course_lib.data.tables import workbook
from course_lib.data.tables.source import TableError

ROWS = [["kind", "x"], ["a", 1.234], ["b", 5]]


def book_of(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def edited(content, old, new):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(file, "w") as copy:
        assert old in source.read("xl/worksheets/sheet1.xml")
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(old, new))
    return file.getvalue()


def test_a_formatted_report(read):
    day = datetime(2024, 2, 1)
    header = [None, "region", "zip", "day", "x"]
    rows = [[None, "north", 420, day, 1.234], [None, None, 90210, "2024-02-01", "2,5"]]
    book = book_of(report=[["Sales"], [], header, *rows, [None, "Total", None, None, 3.734]])
    book["report"].merge_cells("A1:E1")
    book["report"].merge_cells("B4:B5")
    book["report"]["C4"].number_format = "00000"
    assert read(saved(book)).to_dict("list") == {
        "region": ["north", "north"],
        "zip": ["00420", "90210"],
        "day": [day, day],
        "x": [1.234, 2.5],
    }


def test_notes_and_empty_or_hidden_sheets_are_passed_over(read):
    book = book_of(notes=[["Read me"], ["Weighed in May"]], empty=[], old=ROWS[:2], data=ROWS)
    book["old"].sheet_state = "hidden"
    assert read(saved(book)).x.tolist() == [1.234, 5]


def test_the_choice_between_tables_is_the_callers(read):
    content = saved(book_of(first=ROWS, second=ROWS[:2]))
    with pytest.raises(TableError, match=r"'first', 'second'.*sheet="):
        read(content)
    with pytest.raises(TableError, match="no sheet 'third'"):
        read(content, sheet="third")
    assert len(read(content, sheet="Second")) == 1


def test_a_formula_needs_its_stored_result(read):
    content = saved(book_of(data=[*ROWS, ["c", "=B3*2"]]))
    with pytest.raises(TableError, match="Cell B4 holds a formula"):
        read(content)
    assert read(edited(content, b"</f><v />", b"</f><v>10</v>")).x[2] == 10


def test_a_wrong_recorded_size_loses_no_rows(read):
    assert len(read(edited(saved(book_of(data=ROWS)), b'ref="A1:B3"', b'ref="A1:A1"'))) == 2


def test_a_damaged_workbook(read):
    content = saved(book_of(data=ROWS))
    for damaged in (content[:900], edited(content, b"</sheetData>", b"")):
        with pytest.raises(TableError, match="damaged"):
            read(damaged)


def test_the_unpacked_size_is_limited(read, monkeypatch):
    content = saved(book_of(data=ROWS))
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", len(content))
    with pytest.raises(TableError, match="unpacks to over the limit"):
        read(content)


def test_one_far_cell_is_refused_before_memory_is_set_aside(read):
    book = book_of(data=ROWS)
    book["data"]["XFD1048576"] = 1
    with pytest.raises(TableError, match="over the limit"):
        read(saved(book))


def test_errors_and_long_ids_are_kept_as_shown():
    content = edited(saved(book_of(data=[["#REF!", 77, True]])), b">77<", b">12345678901234567<")
    assert workbook.read_sheets(content)[0].rows == [("#REF!", "12345678901234567", "True")]


def test_a_formula_on_a_sheet_of_notes_is_no_obstacle(read):
    assert len(read(saved(book_of(notes=[["Read me"], ["=TODAY()"]], data=ROWS)))) == 2


@pytest.mark.parametrize("shown", ["[h]:mm", "[h]:mm:ss", "[mm]:ss"])
@pytest.mark.parametrize("hours", [[26.5, 1.25, 0], [2.5, 1.25, 8]])
def test_durations(read, shown, hours):
    rows = [[f"job {index}", each / 24] for index, each in enumerate(hours)]
    book = book_of(data=[["job", "took"], *rows, ["Total", sum(hours) / 24]])
    for cell in book["data"]["B"]:
        cell.number_format = shown
    assert read(saved(book)).took.tolist() == [timedelta(hours=each) for each in hours]
