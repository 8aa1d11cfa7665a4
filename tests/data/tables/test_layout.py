import pytest

from course_lib.data.tables.source import TableError

CLEAN = "name,x,y\nant,1.5,10\nbee,2.5,30\ncat,4.5,20\ndog,3.5,70\n"
ROWS = CLEAN.split("\n", 1)[1]


@pytest.mark.parametrize(
    "saved",
    [
        "Animals, 2024\n" + CLEAN,
        "Animals,,\nExported,2024-01-05,\n,,\n" + CLEAN,
        "# one, two, three\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n", ",,\r"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", "  "),
        "".join(f",{line}\n" for line in CLEAN.replace("x,", "x,,").replace(".5,", ".5,,").split()),
        CLEAN.replace("cat", "name,x,y\ncat"),
        CLEAN + "Source: zoo, 2024\n",
        CLEAN + ",,\nWeighed before feeding,,\n",
        CLEAN + "4 rows\n",
        CLEAN + "Total,12,130\nMean,3,32.5\nSD,1.3,26.3\nMax,4.5,70\n",
        CLEAN + "Total,12,130\nAverage,3,32.5\n\n* provisional\n",
        CLEAN.replace("cat", "Insects total,4,40\ncat") + "Subtotal,8,90\nGrand Total,12,130\n",
        CLEAN.replace("ant", "Total,12,130\nant"),
    ],
)
def test_the_same_table_however_it_is_laid_out(read, saved):
    assert read(saved).to_csv(index=False, lineterminator="\n") == CLEAN


def test_what_was_left_out_is_listed(read):
    table = read("Zoo\n\n" + CLEAN + "Total,12,130\nSource: zoo\n")
    assert table.attrs["skipped"] == {1: "title", 8: "total", 9: "footnote"}


@pytest.mark.parametrize(
    "last", ["eel,,", "Total recall,1,2", "Average,9,9", "#5,1,2", "Re: eel,,2"]
)
def test_an_odd_last_row_of_data_is_kept(read, last):
    assert read(CLEAN + last).name.iloc[-1] == last.split(",")[0]


@pytest.mark.parametrize(
    ("header", "names"),
    [
        (",x,y", ["column_1", "x", "y"]),
        ("name,,y", ["name", "column_2", "y"]),
        ("x,x,x_2", ["x", "x_3", "x_2"]),
        ('name,"x\n(cm)", y', ["name", "x (cm)", "y"]),
        ("name,2019,2020", ["name", "2019", "2020"]),
        ("Q1: name,Q2: x,Q3: y", ["Q1: name", "Q2: x", "Q3: y"]),
        ("# name,x,y", ["# name", "x", "y"]),
    ],
)
def test_column_names(read, header, names):
    table = read(f"{header}\n{ROWS}")
    assert (list(table), len(table)) == (names, 4)


@pytest.mark.parametrize("saved", ["x\n1,5\n2\n3,25\n", "Title\n\nx\n1.5\n2\n3.25\n"])
def test_one_column(read, saved):
    assert read(saved).to_dict("list") == {"x": [1.5, 2, 3.25]}


def test_a_table_of_words_only(read):
    assert read("Pets\n\na,b\nant,red\nbee,\n").shape == (2, 2)
    assert read("a,b\nNote: one,red\nNote: two,blue\n").shape == (2, 2)


def test_a_title_above_mostly_empty_columns(read):
    assert list(read("Title,,\nx,y,z\na,1,\nb,,\nc,,\nd,,\n")) == ["x", "y", "z"]


def test_a_long_preamble_above_a_short_table(read):
    assert read("a note\n" * 9 + CLEAN).shape == (4, 3)


@pytest.mark.parametrize(
    ("saved", "message", "options", "rows"),
    [
        (ROWS, r"Line 1 .*looks like data.*names=", {"names": ["a", "b", "c"]}, 4),
        ("made,by,us\n" + CLEAN, "Line 2", {"header_line": 2}, 4),
        ("a,,c\nu,v,w\nx,y,z\n", "line 1 or on line 2", {"header_line": 1}, 2),
        (CLEAN + "eel,1,5,2\n", r"Line 6 .*4 cells.*skip_lines=\[6\]", {"skip_lines": 6}, 4),
        (CLEAN + "eel,1,\nfox,1,5,\n", "Line 7 .*4 cells", {"skip_lines": 7}, 5),
        (CLEAN + "eel,1\n", "Line 6 .*pad_short_rows", {"pad_short_rows": True}, 5),
        (CLEAN + "Total,5,5\n", "Line 6 .*do not add up", {"keep_totals": True}, 5),
        (CLEAN + ",,130\n", "Line 6 .*is the sum", {"skip_lines": [6]}, 4),
        (CLEAN + "Yhteensä,12,130\n", "Line 6 .*is the sum", {"skip_lines": [6]}, 4),
    ],
)
def test_a_doubt_names_the_option_that_settles_it(read, saved, message, options, rows):
    with pytest.raises(TableError, match=message):
        read(saved)
    assert len(read(saved, **options)) == rows


@pytest.mark.parametrize("second", ["\nkind,size,age\nfox,1,2\n", "\np,q\n1,2\n"])
def test_a_second_table_below_the_first_is_refused(read, second):
    with pytest.raises(TableError, match="Line 7"):
        read(CLEAN + second)


def test_a_title_as_wide_as_the_table_gets_the_option_that_settles_it(read):
    saved = "Report,2024\nx,y\n1,2\n3,4\n5,7\n"
    with pytest.raises(TableError, match="header_line=2"):
        read(saved)
    assert list(read(saved, header_line=2)) == ["x", "y"]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    "note", ["# note", "# one, two, three", "#", "Weighed at dawn", "Weighed at dawn, then fed"]
)
def test_pages_of_notes(read, note, separator):
    notes = f"{note}\n" * 140
    table = read(notes + CLEAN.replace(",", separator))
    assert table.to_csv(index=False, lineterminator="\n") == CLEAN
    assert len(table.attrs["skipped"]) == 140


def test_pages_of_footnotes(read):
    assert read(CLEAN + "# a note\n" * 140).shape == (4, 3)


@pytest.mark.parametrize(
    "saved",
    [
        "Staff list,Spring\nname,city\nAnn,Oslo\nBo,Rome\n",
        "Staff list,Spring\nName,City\nAnn,Oslo\nBo,Rome\n",
        "Staff list,Spring\nPerson,Place\nAnn,Oslo\nBo,Rome\n",
        "Starfsfólk 2024,Vor\nNafn,Borg\nAnn,Oslo\nBo,Rome\n",
        "Starfsfólk,Vor\nNAFN,BORG\nAnn,Oslo\nBo,Rome\n",
        "Starfsfólk,Vor\nnafn,borg\nAnn,Oslo\nBo,Rome\n",
        "Starfsfólk,2024\nNafn,Borg\nAnn,Oslo\nBo,Rome\n",
        "Starfsfólk,Vor\n\nNafn,Borg\nAnn,Oslo\nBo,Rome\n",
        "Starfsfólk,Vor\nNafn,Borg\nAnn,Oslo\nBo,Rome\nCy,Oslo\nDi,Rome\n",
        "Starfsfólk,Vor\nNafn,Póstnúmer\nAnn,00420\nBo,90210\n",
    ],
)
def test_a_title_as_wide_as_a_table_of_text_is_not_taken_for_its_names(read, saved):
    line = 2 + saved.count("\n\n")
    with pytest.raises(TableError, match=f"header_line=1.*header_line={line}"):
        read(saved)
    assert read(saved, header_line=line).iloc[0, 0] == "Ann"


@pytest.mark.parametrize("rows", ["Ann,UK\nBo,France\nCy,Italy\n", "Ann,Oslo\nBo,Rome\nCy,Rome\n"])
def test_an_odd_first_value_does_not_make_a_title_of_the_names(read, rows):
    assert list(read("Nafn,Staður\n" + rows)) == ["Nafn", "Staður"]


def test_a_table_of_text_without_names(read):
    with pytest.raises(TableError, match="looks like data"):
        read("Ann,Oslo\nBo,Rome\nCy,Oslo\n")
