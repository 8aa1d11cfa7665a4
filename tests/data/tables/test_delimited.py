import pytest

from course_lib.data.tables.delimited import decode, split_rows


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
