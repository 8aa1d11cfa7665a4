import csv
import io
import random

import pytest

from course_lib.data.tables.delimited import decode, split_rows
from course_lib.data.tables.source import TableError


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("a,b\n1.5,2\n", ","),
        ("Length, cm;Width, cm\n1,5;2,5\n3,5;4,5\n", ";"),
        ("Marks, term 1\nname;mark\nOne, A;1,5\nTwo, B;2,5\n", ";"),
        ("id,tags\n1,a;b;c\n2,d;e;f\n", ","),
        ("a\tb\nx, y\t1,234\n", "\t"),
        ("a|b\n1|2\n", "|"),
    ],
)
def test_separator(text, separator):
    assert split_rows(text).separator == separator


def test_lines_count_as_in_an_editor():
    content = b'\xef\xbb\xbfid,note\r\n\r\n007,"two\r\nlines"\r\n008,\r\n'
    found = split_rows(decode(content, "utf-8"))
    assert found.rows == [("id", "note"), ("007", "two\nlines"), ("008", "")]
    assert found.lines == [1, 3, 5]


def by_the_csv_module(text, separator):
    stream = io.StringIO(text, newline=None)
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=True)
    rows, line = {}, 1
    try:
        for row in reader:
            if "".join(row).strip():
                rows[line] = tuple(row)
            line = reader.line_num + 1
    except csv.Error:
        return f"Line {line} has a quotation mark"
    return rows


@pytest.mark.parametrize("separator", ",\t |§")
def test_rows_lines_and_open_quotes_are_those_of_the_csv_module(separator):
    draw = random.Random(0)
    pieces = [*'\n\n\r"" aé\\\t#\ufeff', separator, separator, '"a"', '""']
    for _ in range(300):
        text = "".join(draw.choices(pieces, k=draw.randrange(14)))
        expected = by_the_csv_module(text, separator)
        if isinstance(expected, str):
            with pytest.raises(TableError, match=expected):
                split_rows(text, separator)
        else:
            found = split_rows(text, separator)
            assert dict(zip(found.lines, found.rows, strict=True)) == expected, repr(text)
