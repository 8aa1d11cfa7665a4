"""Lesson 20: right answers written another way, and the prose's claims over many seeds."""

import numpy as np
import pytest
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss, roc_auc_score
from sklearn.model_selection import GroupKFold, train_test_split

import course_lib as cl
from course_lib.teaching.judging import Outcome, check
from course_lib.teaching.lessons import l20
from tests.lessons.harness import reruns, run


def decision_cost(y, p, false_positive, false_negative):
    say_yes = p > false_positive / (false_negative + false_positive)
    return np.where(say_yes == y, 0, np.where(y, false_negative, false_positive)).mean()


OTHER_ANSWERS = {
    "decision_cost": decision_cost,
    "calibration_gap": lambda y, p, low, high: np.mean(
        [chance - yes for yes, chance in zip(y, p, strict=True) if low <= chance < high]
    ),
    "decisions": {"bakery": 0.4, "email": 0.95, "machine": 0.25},
}


def gaps(y, p):
    share, mean = calibration_curve(y, p, n_bins=10, strategy="quantile")
    return mean - share


def test_a_gap_without_its_sign_never_passes():
    def unsigned(*given):
        return abs(l20.calibration_gap(*given))

    outcomes = {check(l20.CALIBRATION_GAP, unsigned, seed).outcome for seed in range(10)}
    assert outcomes == {Outcome.WRONG}


def test_the_cost_threshold_is_cheaper_and_less_accurate_than_a_half():
    for lesson in reruns(20, "cheapest at_half stop_none", 8):
        fraud, p = lesson.fraud, lesson.p
        assert fraud.mean() == pytest.approx(0.08, abs=0.012)
        assert lesson.cheapest == pytest.approx(0.1, abs=0.045)
        assert lesson.cost(fraud, p > 0.1) < 1.04 * min(lesson.costs) < 0.7 * lesson.at_half
        assert 0.78 < lesson.at_half / lesson.stop_none < 1
        assert np.mean((p > 0.1) == fraud) < np.mean((p > 0.5) == fraud)


def test_rebalancing_keeps_the_order_and_spoils_probabilities_and_decisions():
    for lesson in reruns(20, "p p_balanced cost", 8):
        fraud, plain, balanced = lesson.fraud, lesson.p, lesson.p_balanced
        assert roc_auc_score(fraud, balanced) == pytest.approx(roc_auc_score(fraud, plain))
        assert abs(gaps(fraud, plain)).max() < 0.06 < gaps(fraud, balanced).mean() / 3
        assert brier_score_loss(fraud, balanced) > 2 * brier_score_loss(fraud, plain)
        assert lesson.cost(fraud, balanced > 0.1) > 1.5 * lesson.cost(fraud, plain > 0.1)


@pytest.mark.parametrize("seed", range(3))
def test_on_the_patients_only_the_plain_fit_at_the_cost_threshold_saves_a_tenth(seed):
    def folds(k, shuffle, random_state):
        return GroupKFold(k, shuffle=shuffle, random_state=seed)

    lesson = run(20, "chances cost", GroupKFold=folds)
    y, (plain, balanced) = lesson.frequent, lesson.chances.values()
    best, at_half, *rebalanced = (
        lesson.cost(y, p > threshold) / (90 * y.mean())
        for p in (plain, balanced)
        for threshold in (0.1, 0.5)
    )
    assert best == pytest.approx(0.9, abs=0.03)
    assert at_half == pytest.approx(1, abs=0.01)
    assert best < min(rebalanced)
    assert roc_auc_score(y, balanced) == pytest.approx(roc_auc_score(y, plain), abs=0.005)
    assert abs(gaps(y, plain)).max() < 0.03 < gaps(y, balanced).min()


def test_the_cheapest_stock_is_the_quantile_of_the_costs():
    for lesson in reruns(20, "best_stock", 5):
        assert lesson.best_stock == pytest.approx(np.quantile(lesson.demand, 0.8), abs=1)


def bikes_split_by(seed):
    def split(days, test_size, random_state):
        return train_test_split(days, test_size=test_size, random_state=seed)

    return run(20, "plans stock_cost mape totals", train_test_split=split)


def test_on_the_bikes_each_score_prefers_another_prediction():
    lessons = [bikes_split_by(seed) for seed in range(3)]
    for lesson in lessons:
        y, (mean, *others) = lesson.y_test, lesson.plans.values()
        assert not {*lesson.test_days} & {*lesson.bikes["day"][lesson.X_fit.index]}
        assert np.all(np.diff([lesson.stock_cost(y, stock) for stock in (mean, *others)]) < 0)
        assert cl.rmse(y, mean) < min(cl.rmse(y, stock) for stock in others)
        enough = lesson.y_fit <= lesson.for_quantile.predict(lesson.X_fit)
        assert enough.mean() == pytest.approx(0.8, abs=0.01)
        assert lesson.mape(y, 0.8 * mean) < lesson.mape(y, mean)
        assert cl.mae(y, 0.8 * mean) > cl.mae(y, mean)
    direct, logged, corrected = np.mean([[*each.totals.values()] for each in lessons], axis=0)
    assert logged < 0.96
    assert [direct, corrected] == pytest.approx([1, 1], abs=0.025)
