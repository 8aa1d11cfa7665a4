"""The middle of a long file gets the checks that its ends do."""

import pytest

from course_lib.data.tables.source import TableError

HEADER = "name,size,day"
ROWS = [f"n{row % 50},{row * 7 % 113}.5,2024-01-{row % 28 + 1:02}" for row in range(900)]
NAMES_ADDED = {
    **{line: [] for line in ("", ",,", " , ,\t", '"","",""', HEADER, '"name", size,day')},
    **{line: ["a"] for line in ("a,1.5,,", "a,NA,?", "\ta ,1.5 ,")},
    '"a,b",1.5,': ["a,b"],
    ' "a,b", 1.5,': ["a,b"],
    '"a""b","1.5",""': ['a"b'],
    'a"b,1.5,': ['a"b'],
    '"a\nb",1.5,': ["a\nb"],
    "\ufeffa,1.5,": ["\ufeffa"],
    "é\x0b\x1c\u2028\\,1.5,": ["é\x0b\x1c\u2028\\"],
    "a,1.5,\ra,2.5,": ["a", "a"],
}
REFUSED = [
    *("# a remark", "a,1.5", "a,1.5,,x", "a,1.5\na,1.5,,", "a,oops,", "Total,1.5,"),
    *('"a,1.5,', '"a"b,1.5,', '"a" ,1.5,', "a" * 140_000 + ",1.5,"),
]


def around(line):
    return "\n".join([HEADER, *ROWS[:450], line, *ROWS[450:]])


@pytest.mark.parametrize(("line", "added"), NAMES_ADDED.items(), ids=ascii)
def test_an_odd_line_is_read(read, line, added):
    names = [row.split(",")[0] for row in ROWS]
    assert read(around(line))["name"].tolist() == names[:450] + added + names[450:]


@pytest.mark.parametrize("line", REFUSED, ids=lambda line: ascii(line[:20]))
def test_a_faulty_line_is_named(read, line):
    with pytest.raises(TableError, match="Line 452"):
        read(around(line))


@pytest.mark.parametrize("separator", ",;|\t")
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_titles_footnotes_and_quoted_cells_are_no_obstacle(read, separator, newline):
    quoted = ['"a,""b""' + row.replace(",", '",', 1) for row in ROWS]
    lines = ["Sizes", "", HEADER, *quoted, "", "Source: synthetic", ""]
    table = read(newline.join(lines).replace(",", separator))
    assert (table.shape, table["name"][0]) == ((900, 3), f'a{separator}"b"n0')
    assert table.attrs["skipped"] == {1: "title", 905: "footnote"}


def test_options(read):
    text = "\n".join([HEADER, *ROWS])
    table = read(text, skip_lines=[2, 400, 900], missing="n3", text="size")
    assert (len(table), table["name"].isna().sum(), table["size"][0]) == (897, 18, "7.5")
    assert len(read("\n".join(ROWS), names=["a", "b", "c"])) == 900
    assert len(read(text, header_line=400)) == 501


def test_an_unnamed_column_with_one_value_in_the_middle_is_kept(read):
    rows = [row + "," + "x" * (index == 450) for index, row in enumerate(ROWS)]
    assert read("\n".join([HEADER + ",", *rows]))["column_4"].dropna().to_dict() == {450: "x"}
