import numpy as np
import pandas as pd
import pytest

from course_lib.data.tables.source import TableError

SALES = "a,2114\nb,1050\nc,640\nd,3402\ne,5008\n"


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        *[(f"{SALES}{label},12214\n", 7) for label in ("Samtals", "合計", "Итого", "All shops")],
        (f"{SALES}Samtals,12215\n", 7),
        (f"{SALES}Samtals,12214\nMeðaltal,2442.8\n", 7),
        (f"{SALES}Mittelwert,2442.8\n", 7),
        (f"{SALES}Median,2114\n", 7),
        (f"World,12214\n{SALES}", 2),
        ("a,2114\nb,1050\nRazem,3164\n", 4),
        ("a,1\nb,2\nc,4\nRazem,7\n", 5),
        ("a,-211.4\nb,1050.2\nc,-64.1\nRazem,774.7\n", 5),
        ("a,2114\nb,1050\nNorður,3164\nc,640\nd,3402\nSuður,4042\nSamtals,7206\n", 4),
        ("a,26:30:00\nb,1:15:10\nc,8:00:00\nSamtals,35:45:10\n", 5),
        ("Low,1\nHigh,3\nAverage,2\n", 4),
        ("Low,12.5\nHigh,30.1\nAverage,21.3\n", 4),
        ("Poor,1\nFair,2\nAverage,3\nGood,4\nGreat,5\n", 4),
        ("Shell,UK\nTotal,France\nEni,Italy\n", 3),
    ],
)
def test_a_row_that_may_sum_up_others_is_neither_kept_nor_dropped_unasked(read, rows, line):
    with pytest.raises(TableError, match=f"Line {line} .*skip_lines.*keep_totals"):
        read("shop,x\n" + rows)
    assert len(read("shop,x\n" + rows, keep_totals=True)) == rows.count("\n")


def test_a_total_is_seen_beside_columns_that_it_does_not_add_up(read):
    rows = (SALES + "Samtals,12214\n").replace("\n", ",2024,7\n")
    with pytest.raises(TableError, match=r"Line 7 .*is the sum"):
        read("shop,x,year,rate\n" + rows)


@pytest.mark.parametrize("closing", ["Average,2442.8\n", "Average,2442.8\nTotal,12214\n"])
def test_a_mean_too_exact_for_chance_is_left_out(read, closing):
    assert read("shop,x\n" + SALES + closing).x.sum() == 12214


@pytest.mark.parametrize("values", [(1, 2, 3), (100, 200, 300), range(1, 40), (1, 1, 2, 3, 5)])
def test_round_numbers_add_up_by_chance(read, values):
    assert len(read("name,x\n" + "".join(f"n{i},{x}\n" for i, x in enumerate(values)))) > 2


def test_ordinary_tables_are_rarely_doubted(read):
    rng, doubted = np.random.default_rng(0), 0
    for rows in rng.choice([5, 10, 30, 200], 200):
        table = pd.DataFrame({"name": [f"n{row}" for row in range(rows)]})
        table["count"], table["change"] = rng.poisson(3, rows), rng.integers(-50, 50, rows)
        table["price"] = rng.lognormal(3, 1, rows).round(2)
        try:
            read(table.to_csv(index=False))
        except TableError:
            doubted += 1
    assert doubted <= 2


def test_one_column_of_many_may_add_up_twice_by_luck(read):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(7, 5)).round(3)).add_prefix("x")
    table["x0"] = [1.211, 2.302, 3.513, 0.407, 1.118, 1.525, 0.3]
    assert len(read(table.to_csv(index=False))) == 7
