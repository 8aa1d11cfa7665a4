"""Files with a sign of being misread are refused, and clean ones like them are not."""

import ast
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from course_lib.data.tables.source import TableError

PEOPLE = "who,where\nAda,Oslo\nBob,Rome\nCy,Lima\n"
COUNTS = "A,51,52,9\nB,70,73,4\nC,11,12,6\n"


def advice(error):
    """The options that a message offers, in its order."""
    found = re.findall(r'(\w+)=(\[.*?\]|\d+|True|".?")', str(error))
    return [{name: ast.literal_eval(value)} for name, value in found]


@pytest.mark.parametrize(
    ("saved", "rows"),
    [
        (PEOPLE + "# checked by Bo, not final\n", 3),
        (PEOPLE.replace("Bob", "#checked twice,by Bo\n# again,\nBob"), 3),
        (PEOPLE + "Source: Bo, Cy\n", 3),
        (PEOPLE.replace("Bob", "---,:--\nBob"), 3),
        ("who\nAda\n# a note\nBob\nCy\n", 3),
        ("site,a,b,c\n" + COUNTS.replace("B,", "# restarted,,,\nB,"), 3),
        ("site,n\nA,5\nB,7\nC,1\nSource: Census,2021\n", 3),
        ("Land,People,People,People\nName,2020,2021,2022\n" + COUNTS, 3),
        ("site,a,b,c\n(1),(2),(3),(4)\n" + COUNTS, 3),
        ("site,a,b,c\n1,2,3,4\n" + COUNTS, 3),
        ("id,Tea?\n,Response\n11,Yes\n12,No\n17,Yes\n", 3),
        ("day,text,sum\n2024-01-02,Rent,-850\n2024-01-05,Pay,2400\n2024-01-31,Endsaldo,4537\n", 2),
        *[
            (f"shop,n\nA,12\nB,25\n{word},37\n", 2)
            for word in ("Toplam", "Jumla", "合计", "All", "")
        ],
        ("shop,n\nNoreg alls,30\nA,10\nB,20\n", 2),
        ("shop,n\nA,12\nB,31\nC,50\nD,17\nMoyenne,27.5\n", 4),
        ("shop,n\nA,12\nB,31\nC,50\nD,17\nNumber of records,4\n", 4),
    ],
)
def test_a_row_that_may_not_be_data_is_named_with_both_ways_out(read, saved, rows):
    with pytest.raises(TableError) as refusal:
        read(saved)
    leave_out, *_, keep = advice(refusal.value)
    assert len(read(saved, **leave_out)) == rows
    assert len(read(saved, **keep)) == saved.count("\n") - 1


def test_subtotals_that_head_their_groups(read):
    with pytest.raises(TableError, match="rows below it, like a subtotal"):
        read("x,n\nN,4312\na,1200\nb,3112\nS,9155\nc,4100\nd,2011\ne,3044\n")


@pytest.mark.parametrize(
    "title", ["Birds seen in Oslo, and more", "Acme Ltd,Draft", "# draft,v2", "Table 4,Fuglar"]
)
def test_a_title_cut_to_the_width_of_a_table_of_text(read, title):
    saved = f"{title}\nFugl,Sted\nRobin,Park\nCrow,Field\nGull,Harbour\n"
    with pytest.raises(TableError, match=r"header_line=1.*header_line=2"):
        read(saved)


@pytest.mark.parametrize(
    "top",
    [
        "area,Men,,Women,\narea,n,mean,n,mean",
        ",Men,,Women,\narea,n,mean,n,mean",
        "area,Men,,Women,\n,n,mean,n,mean",
    ],
)
def test_names_that_repeat_are_joined_to_their_headings(read, top):
    table = read(top + "\nA,10,1.5,12,1.7\nB,20,2.5,33,2.9\nC,14,2.2,17,2.1\n")
    assert list(table) == ["area", "Men n", "Men mean", "Women n", "Women mean"]
    assert table["Women n"].tolist() == [12, 33, 17]


@pytest.mark.parametrize("note", ["1) Provisional", "Figures are rounded and may not add up."])
def test_a_footnote_that_a_spreadsheet_padded(read, note):
    assert read(f"site,a,b,c\n{COUNTS}{note},,,\n").attrs["skipped"] == {5: "footnote"}


def test_a_pivot_table_that_names_each_group_once(read):
    saved = "area,shop,n\nNorth,A,12\n,B,31\n,C,5\nSouth,D,44\n,E,17\n,F,8\n"
    with pytest.raises(TableError, match=r"Line 3, column 'area'.*may mean 'North'"):
        read(saved)
    assert read(saved, missing="").area.isna().sum() == 4


@pytest.mark.parametrize("spell", ["{m}.{y}".format, "{m:02}.{y}".format, "{y}.{m:02}".format])
@pytest.mark.parametrize("as_numbers", [False, True])
@pytest.mark.parametrize(("start", "count"), [("2020-01", 13), ("2019-11", 3), ("1998-06", 40)])
def test_months_with_two_digit_years(read, spell, as_numbers, start, count):
    months = pd.date_range(start, periods=count, freq="MS")
    texts = [spell(m=month.month, y=f"{month:%y}") for month in months]
    if as_numbers and start < "2000":
        texts, months = texts[:18], months[:18]  # as numbers, the year 00 is lost
    saved = "when\n" + "".join(f"{float(text) if as_numbers else text}\n" for text in texts)
    with pytest.raises(TableError, match=r"dates=\['when'\].*numbers=\['when'\]"):
        read(saved)
    assert read(saved, dates="when").when.tolist() == months.tolist()
    assert read(saved, numbers="when").when.tolist() == list(map(float, texts))


@pytest.mark.parametrize(
    ("name", "cells", "cause"),
    [
        ("date", "240130 240131 240201", "could be a date"),
        ("Datum", "30.01 31.01 01.02", "could be a date"),
        ("t", "3.5 -9999 4.1", r"missing=\[-9999\]"),
        ("people", "1.234 12.500 980", 'decimal=","'),
        ("x", " ".join(f"{n}.5{'*' * (n % 2)}" for n in range(30)), "a mark on it"),
    ],
)
def test_a_column_that_is_not_what_it_seems(read, name, cells, cause):
    saved = f"{name},k\n" + "".join(f"{cell},a\n" for cell in cells.split())
    with pytest.raises(TableError, match=cause):
        read(saved)
    assert read(saved, text=name)[name].tolist() == cells.split()


@pytest.mark.parametrize(
    "saved",
    [
        "tag,mood\n#fun,good\n#rain day,bad\n#1,good\nnone yet,fair\n",
        "what,means\nage,years\n# of rooms,a count\n#FF0000,red\nsex,a code\n",
        "what,n\nrooms,4\n# beds,7\ndoors,2\n",
        "colour,tag\nred,#fun\nblue,plain\nred,#sad\n,#fun\n",
        "element,mass\nNa,23\nK,39\nCa,40\n",
        "a,b,c\n1,2,3\n4,5,6\n7,8,9\n",
        "who,born,died\nAl,1950,1951\nBo,1901,1977\nCy,1922,2001\n",
        "who,n\nAl,4\nBo,9\nAll,7\nCy,5\n",
        "price\n" + "".join(f"{n}.99\n" for n in range(1, 13)),
        "month\n" + "".join(f"{n}.5\n" for n in range(1, 13)),
        "change\n-999\n-450\n1200\n",
    ],
)
def test_clean_files_that_resemble_those(read, saved):
    assert read(saved).to_csv(index=False, lineterminator="\n") == saved


COLUMNS = {
    "name": lambda rng, n: rng.permutation([f"Person {i}" for i in range(n)]),
    "shop": lambda rng, n: rng.choice(["North", "South", "All Saints", "Both"], n),
    "tag": lambda rng, n: rng.choice(["#fun", "#2", "plain", "Na"], n),
    "price": lambda rng, n: rng.uniform(1, 13, n).round(2),
    "grade": lambda rng, n: rng.integers(10, 130, n) / 10,
    "year": lambda rng, n: rng.integers(2015, 2025, n),
    "change": lambda rng, n: rng.integers(-2000, 2000, n),
    "weight": lambda rng, n: np.where(np.arange(n) % 5 == 3, np.nan, rng.normal(9, 3, n).round(3)),
}


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    names=st.lists(st.sampled_from(list(COLUMNS)), min_size=2, max_size=6, unique=True),
    rows=st.sampled_from([8, 30, 100]),
    seed=st.integers(0, 10**6),
)
def test_a_clean_table_is_neither_refused_nor_changed(read, names, rows, seed):
    # In a few rows of words, a first row with a value of its own may well be the names.
    assume(rows > 8 or set(names) - {"name", "shop", "tag"})
    rng = np.random.default_rng(seed)
    clean = pd.DataFrame({name: COLUMNS[name](rng, rows) for name in names})
    pd.testing.assert_frame_equal(read(clean.to_csv(index=False)), clean, check_dtype=False)
