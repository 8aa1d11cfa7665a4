import datetime

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from course_lib.data.datasets import load
from course_lib.stats.prepared import MAX_CATEGORIES, Prepared


def fitted(values):
    table = pd.DataFrame({"v": values})
    return Prepared(LinearRegression()).fit(table, np.arange(len(table)))


def encoded(model, values):
    return model.transform(pd.DataFrame({"v": values})).tolist()


@pytest.mark.parametrize("restyle", [pd.DataFrame.copy, pd.DataFrame.convert_dtypes])
def test_agrees_with_a_scikit_learn_pipeline_fold_by_fold(restyle):
    X = load("penguins").dropna(subset="body_mass_g")
    y = X.pop("body_mass_g")
    X.loc[X.index[::5], "flipper_length_mm"] = np.nan
    steps = make_column_transformer(
        (OneHotEncoder(drop="first"), ["species", "island", "sex"]),
        remainder=SimpleImputer(strategy="median"),
    )
    folds = KFold(4, shuffle=True, random_state=0)
    expected = cross_val_predict(make_pipeline(steps, LinearRegression()), X, y, cv=folds)
    found = cross_val_predict(Prepared(LinearRegression()), restyle(X), y, cv=folds)
    assert found == pytest.approx(expected, rel=1e-9)


def test_the_median_comes_from_training_alone():
    model = fitted([1, 2, 9, None])
    assert encoded(model, [None, 100, 200]) == [[2], [100], [200]]
    assert encoded(model, [None]) == [[2]]


def test_missing_is_a_category_and_unseen_is_the_commonest():
    model = fitted(["b", "b", "a", None])
    assert model.feature_names_ == ["v=missing", "v=a"]
    assert encoded(model, [np.nan, "a", "b", "new"]) == [[1, 0], [0, 1], [0, 0], [0, 0]]


def test_numbers_declared_as_categories():
    assert encoded(fitted(pd.Categorical([1, 1, 2, 3])), [3, 1]) == [[0, 1], [0, 0]]


def test_identifiers_add_no_columns_and_many_labels_are_bounded():
    ids = fitted([f"id{i}" for i in range(21)])
    assert ids.predict(pd.DataFrame({"v": ["id0", "new"]})) == pytest.approx([10, 10])
    assert len(fitted([f"s{i % 300}" for i in range(900)]).feature_names_) < MAX_CATEGORIES


@pytest.mark.parametrize(
    "values",
    [
        pd.to_datetime(["1970-01-02", None, "1970-01-06"]),
        pd.to_datetime(["1970-01-02 01:00+01:00", None, "1970-01-06 01:00+01:00"]),
        [datetime.date(1970, 1, 2), None, datetime.date(1970, 1, 6)],
        pd.to_timedelta([1, None, 5], unit="D"),
    ],
)
def test_dates_become_days(values):
    assert encoded(fitted(values), values) == [[1], [3], [5]]


def test_columns_are_matched_by_name_and_nothing_given_is_changed():
    table = pd.DataFrame({"a": [1, None, 3, 4], "b": list("xyxx"), "empty": np.nan, "same": 7})
    before, inner = table.copy(), LinearRegression()
    model = Prepared(inner).fit(table, [1, 2, 3, 4])
    assert model.feature_names_ == ["a", "b=y"]
    assert model.predict(table.iloc[:, ::-1]) == pytest.approx([1, 2, 3, 4])
    assert table.equals(before)
    assert not hasattr(inner, "coef_")


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Prepared(LinearRegression()).predict([1]), "not been fitted"),
        (lambda: Prepared(LinearRegression()).fit([1, 2], [1, None]), "y has a missing value"),
        (lambda: Prepared(LinearRegression()).fit([1, 2], [1]), "rows differ"),
        (lambda: fitted([1, np.inf]), "'v' has an infinite value"),
        (lambda: fitted([1, "?"]), "'v' mixes values"),
        (lambda: fitted([[1], [2]]), "'v' holds a list"),
        (lambda: encoded(fitted([1, 2]), ["a"]), "held numbers in training"),
        (lambda: encoded(fitted(["01", "02"]), [1]), "held categories in training"),
    ],
)
def test_bad_input_is_named(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()
