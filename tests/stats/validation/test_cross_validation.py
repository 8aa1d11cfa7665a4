import dataclasses

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

import course_lib as cl

x, y = np.random.default_rng(0).normal(size=(2, 20))


@pytest.mark.parametrize("shortcut", [True, False])
def test_r2_is_pooled_under_leave_one_out(shortcut):
    result = cl.cross_validate(
        cl.Linear(), range(5), [1, 3, 2, 5, 4], cl.LeaveOneOut(), shortcut=shortcut
    )
    assert result.r2 == pytest.approx(0.0943, abs=5e-5)


def test_mse_is_pooled_over_unequal_folds():
    cv = cl.KFold(2, shuffle=False)
    result = cl.cross_validate(cl.Polynomial(0), range(5), [0, 0, 0, 0, 10], cv)
    assert result.mse == pytest.approx(35)
    assert result.fold_mse.mean() == pytest.approx(37.5)


def test_predictions_are_in_the_order_of_the_data():
    groups = np.arange(20) % 7
    expected = cross_val_predict(LinearRegression(), x[:, None], y, groups=groups, cv=GroupKFold(3))
    index = np.arange(20)[::-1]
    X, target = pd.DataFrame({"x": x}, index), pd.Series(y, index)
    result = cl.cross_validate(cl.Linear(), X, target, GroupKFold(3), groups=groups)
    assert result.predictions == pytest.approx(expected)


def test_rows_never_tested_have_no_prediction():
    result = cl.cross_validate(cl.Linear(), x, y, [(range(15), [17, 18])])
    assert np.flatnonzero(~np.isnan(result.predictions)).tolist() == [17, 18]
    line = np.polyfit(x[:15], y[:15], 1)
    assert result.mse == pytest.approx(cl.mse(y[17:19], np.polyval(line, x[17:19])))


def test_groups_are_kept_together_by_default():
    groups = np.arange(20) // 2
    for train, test in cl.cross_validate(cl.Linear(), x, y, groups=groups).folds:
        assert not set(groups[train]) & set(groups[test])


def test_results_are_frozen_but_the_data_are_not():
    result = cl.cross_validate(cl.Linear(), x, y)
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.mse = 0
    with pytest.raises(ValueError, match="read-only"):
        result.residuals[0] = 0
    assert x.flags.writeable and y.flags.writeable


@pytest.mark.parametrize("shortcut", [True, False])
def test_a_whole_run_warns_of_rank_once(shortcut):
    with pytest.warns(cl.RankWarning) as caught:
        cl.cross_validate(cl.Linear(), np.c_[x, x], y, shortcut=shortcut)
    assert len(caught) == 1


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"model": cl.Linear}, "with brackets"),
        ({"model": x}, "Expected a model"),
        ({"y": None}, "y is missing"),
        ({"y": y[:5]}, "X has 20 and y has 5"),
        ({"X": np.where(np.arange(20) == 17, np.nan, x), "shortcut": False}, "row 17"),
        ({"cv": cl.KFold}, "kind of split"),
        ({"cv": "loo"}, "way to split"),
        ({"cv": cl.KFold(), "groups": np.arange(20) % 5}, "both sides"),
        ({"cv": []}, "no splits"),
        ({"cv": [([0, 1, 2], [2])]}, "same row in both"),
        ({"cv": [([0, 1], [2, 2])]}, "twice"),
        ({"cv": [([0, 1], [20])]}, "from 0 to 19"),
    ],
)
def test_mistakes_are_named(changes, message):
    with pytest.raises(ValueError, match=message):
        cl.cross_validate(**({"model": cl.Linear(), "X": x, "y": y} | changes))
