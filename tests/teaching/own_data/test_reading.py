"""A reading error gives a `READING` line that works when it is pasted."""

import ast
import re

import pandas as pd
import pytest

from course_lib.teaching.own_data import SettingsError, read


def refusal(file, reading):
    with pytest.raises(SettingsError) as caught:
        read(file, reading)
    (shown,) = caught.value._render_traceback_()
    return shown


def advice(file, reading):
    return [ast.literal_eval(d) for d in re.findall(r"READING = (\{.*?\})", refusal(file, reading))]


def test_following_the_advice_one_error_at_a_time_reads_the_file(tmp_path):
    file = tmp_path / "sales.csv"
    rows = [f"0{n}/02/2024;Tromsø;1,{n}34" for n in range(1, 8)]
    file.write_text("\n".join(["day;town;price", *rows]), "cp1252")
    reading = {}
    for _ in range(3):
        reading = advice(file, reading)[0]
    assert set(reading) == {"encoding", "date_order", "decimal"}
    assert len(read(file, reading)) == 7


def test_a_second_line_to_skip_is_added_to_the_first(tmp_path):
    file = tmp_path / "ragged.csv"
    file.write_text("a,b\n1,7\n3,2\n1,2,3\n9,4\n2,8\n4,5,6\n7,1\n")
    assert {"skip_lines": [4, 7]} in advice(file, {"skip_lines": 4})


def test_a_workbook_is_named_with_its_sheet(tmp_path):
    file = tmp_path / "book.xlsx"
    with pd.ExcelWriter(file) as book:
        for sheet in ("Ann's", "2024"):
            pd.DataFrame({"a": [1, 5], "b": [3, 2]}).to_excel(book, sheet_name=sheet, index=False)
    assert read(file, advice(file, {})[0]).attrs["file"] == "book.xlsx (sheet Ann's)"


def test_a_cell_that_looks_like_an_option_is_quoted_as_it_is(tmp_path):
    file = tmp_path / "odd.csv"
    file.write_text("a,b\n" + "".join(f"{n * n},{n % 3}\n" for n in range(30)) + "text=3,1\n5,2\n")
    assert {"missing": ["text=3"]} in advice(file, {})
    assert "'text=3'" in refusal(file, {})


@pytest.mark.parametrize(
    ("file", "reading", "cause"),
    [
        ("absent.csv", {}, "absent.csv: There is no such file"),
        (None, {}, "FILE takes"),
        ("a.csv", "sheet=1", "READING takes"),
        ("a.csv", {"Sheet_name": "1"}, "Did you mean 'sheet'"),
        ("a.csv", {"decimal": ";"}, "decimal must be"),
    ],
)
def test_other_slips_are_explained(file, reading, cause):
    assert cause in refusal(file, reading)
