"""Lesson 22: right answers written another way, and the prose's claims over many seeds."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeRegressor

import course_lib as cl
from course_lib.teaching.judging import Outcome, check
from course_lib.teaching.lessons import l22
from tests.lessons.harness import reruns, run


def backtest(model, x, y, month):
    splits = [(np.flatnonzero(month < m), np.flatnonzero(month == m)) for m in sorted({*month})[1:]]
    return np.sqrt(cl.cross_validate(model, x, y, splits).fold_mse)


OTHER_ANSWERS = {
    "recent_rmse": lambda y, y_hat, window: (
        pd.Series((y_hat - y) ** 2).rolling(window).mean().dropna() ** 0.5
    ),
    "backtest": backtest,
    "next_steps": {"app": "Experiment", "ovens": "repair", "taxis": "refit", "shop": "keep"},
}


def test_a_backtest_may_not_assume_that_the_rows_are_in_order():
    def by_position(model, x, y, month):
        edges = np.cumsum(np.unique(month, return_counts=True)[1])
        pairs = pairwise(edges)
        return [cl.rmse(y[a:b], model.fit(x[:a], y[:a]).predict(x[a:b])) for a, b in pairs]

    assert check(l22.BACKTEST, by_position).outcome is Outcome.WRONG


def test_only_the_error_alarm_rings_for_just_the_harmful_months():
    for lesson in reruns(22, "results", 5):
        rmse, input_alarm, error_alarm = np.transpose([*lesson.results.values()])
        assert input_alarm == pytest.approx([0, 1, 1, 0], abs=0.03)
        assert error_alarm == pytest.approx([0, 0, 1, 1], abs=0.03)
        assert rmse[1] == pytest.approx(rmse[0], rel=0.05)
        assert 3 < rmse[3] / rmse[0] < 4


@pytest.mark.parametrize("seed", range(3))
def test_the_tree_gets_worse_with_and_without_a_shift_and_refitting_helps(seed):
    def tree(min_samples_leaf=1, random_state=None):
        return DecisionTreeRegressor(min_samples_leaf=min_samples_leaf, random_state=seed)

    lesson = run(22, "promised log plans", DecisionTreeRegressor=tree)
    june, december = lesson.log.loc[6], lesson.log.loc[12]
    assert 1.7 < june["RMSE"] / lesson.promised < 2
    assert june["warmer by (SDs)"] > 2
    assert abs(december["warmer by (SDs)"]) < 0.05
    assert december["mean error"] > 30

    never, everything, last, baseline = np.array([*lesson.plans.values()])
    assert never == pytest.approx(lesson.log["RMSE"].to_numpy())
    assert everything.mean() == pytest.approx(last.mean(), rel=0.06)
    assert {*np.argsort(never - everything)[-3:]} == {1, 2, 3}  # June to August
    assert baseline.mean() == pytest.approx(everything.mean(), rel=0.03)
    assert min(everything.mean(), last.mean(), baseline.mean()) > 1.25 * lesson.promised


def test_the_better_predictor_has_the_wrong_sign_and_the_experiment_the_right_slope():
    for lesson in reruns(22, "usual_r2 predicted_change real_change trial trial_r2", 12):
        assert lesson.predicted_change == pytest.approx(9.4, abs=1)
        assert lesson.real_change == pytest.approx(-5, abs=0.8)
        assert lesson.trial.coef_[0] == pytest.approx(-0.5, abs=0.22)
        assert lesson.trial_r2 < 0.25 < 0.75 < lesson.usual_r2
