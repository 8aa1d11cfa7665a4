import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import course_lib as cl
from course_lib.stats.inputs import as_features, as_target, take_rows


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([1, np.nan], r"missing value .* row 1.*cl\.Prepared"),
        ([1, None], "missing value"),
        (np.ma.array([1, 2], mask=[0, 1]), "missing value"),
        (pd.DataFrame({"a": [1, 2], "b": pd.array([1, None], "Int64")}), "'b' of X has a missing"),
        ([[1, 2], [3, np.inf]], "Column 1 of X has an infinite value"),
        ([1, "2"], r"text \('2'\), first in row 1"),
        (pd.DataFrame({"a": [1], "make": ["ford"]}), "'make' of X has text"),
        (pd.Series(pd.date_range("2020", periods=2)), "a date or time"),
        (np.array([1, 2], "timedelta64[ns]"), "a date or time"),
        ([1j], "complex"),
        ([], "empty"),
        ([[1, 2], [3]], "not all the same length"),
        (np.zeros((2, 2, 2)), "rows and columns"),
        (None, "None"),
        ({"a": [1]}, "not a dict"),
    ],
)
def test_bad_features_are_named(X, message):
    with pytest.raises(ValueError, match=message):
        as_features(X)


def test_a_target_is_one_column():
    with pytest.raises(ValueError, match="one number per row"):
        as_target([[1, 2], [3, 4]])


def test_mixed_numeric_columns_are_read():
    table = pd.DataFrame({"a": [True, False], "b": pd.array([3, 4], "Int64")})
    assert as_features(table).tolist() == [[1, 3], [0, 4]]


def test_rows_are_taken_by_position_and_tables_stay_tables():
    table = pd.DataFrame({"a": [10, 20, 30]}, index=[2, 1, 0])
    assert take_rows(table, [0]).a.tolist() == [10]


def test_columns_are_matched_by_name():
    table = pd.DataFrame({"a": [0, 1, 0], "b": [0, 0, 1]})
    model = cl.Linear().fit(table, [0, 1, 10])
    assert model.predict(table[["b", "a"]].assign(note="x")) == pytest.approx([0, 1, 10])
    with pytest.raises(ValueError, match=r"lacks columns .*\['b'\]"):
        model.predict(table.rename(columns={"b": "c"}))
    with pytest.raises(ValueError, match=r"fitted on 2 column.*single row"):
        model.predict([1, 2])


def test_the_statistics_load_only_numpy():
    code = (
        "import sys, course_lib as cl; cl.cross_validate(cl.Linear(), [1, 2, 4], [1, 2, 3], 3);"
        "print([m for m in ('pandas', 'matplotlib', 'sklearn', 'scipy') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def with_a_label(cell):
    return np.array(["a", "b", cell, "a", "b", "a"], dtype=object)


@pytest.mark.parametrize(
    "gap",
    [None, np.nan, np.float32("nan"), Decimal("nan"), pd.NA, pd.NaT, np.datetime64("NaT", "D")],
)
def test_every_reader_of_cells_sees_the_same_gaps(gap):
    y, labels = np.arange(6), with_a_label(gap)
    with pytest.raises(ValueError, match="missing value"):
        cl.Linear().fit([0, 1, gap, 3, 4, 5], y)
    with pytest.raises(ValueError, match="missing value"):
        cl.RegressionTree().fit(labels, y)
    with pytest.raises(ValueError, match="missing value"):
        cl.cross_validate(cl.Linear(), y, y, 2, groups=labels)
    assert "x0=missing" in cl.Prepared(cl.Linear()).fit(labels, y).feature_names_


@pytest.mark.parametrize("text", ["nan", np.str_("NaT")])
def test_text_is_never_a_gap(text):
    y, labels = np.arange(6), with_a_label(text)
    assert cl.RegressionTree().fit(labels, y).predict(labels)[2] == 2
    assert len(cl.cross_validate(cl.Linear(), y, y, 3, groups=labels).folds) == 3
    assert f"x0={text}" in cl.Prepared(cl.Linear()).fit(labels, y).feature_names_
