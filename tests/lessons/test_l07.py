"""Lesson 07: right answers written another way, and the prose's claims over many seeds."""

import numpy as np
import pytest

import course_lib as cl
from tests.lessons.harness import reruns, run


def holdout_mse(model, x, y, test):
    train = [row for row in range(len(y)) if row not in test]
    misses = model.fit(x[train], y[train]).predict(x) - y
    return sum(misses[test] ** 2) / len(test)


def win_share(first, second, x, y, splits):
    curves = [cl.error_curve([first, second], x, y, cl.HoldOut(seed=s)) for s in range(splits)]
    return np.mean([np.diff(curve.cv_mse)[0] > 0 for curve in curves])


OTHER_ANSWERS = {
    "holdout_mse": holdout_mse,
    "win_share": win_share,
    "audit": {"d": "Too low", "c": "too high", "b": "about_right", "a": "too low"},
}


@pytest.mark.parametrize("seed", range(2))
def test_on_the_cars_the_estimate_and_the_choice_move_but_the_line_loses(seed):
    lesson = run(7, "estimates winners", seed=seed)
    line, quadratic, cubic = np.transpose([curve.cv_mse[:3] for curve in lesson.curves])
    assert 1.7 < lesson.estimates.max() / lesson.estimates.min() < 2.7
    assert np.bincount(lesson.winners).max() < len(lesson.winners) / 2
    assert np.mean(quadratic < line) > 0.95
    assert 0.3 < np.mean(quadratic < cubic) < 0.7


def test_seven_of_the_first_ten_choose_degree_seven_and_the_estimates_differ_over_twofold():
    lesson = run(7, "estimates winners")
    assert np.sum(lesson.winners[:10] == 7) == 7
    assert lesson.estimates.max() > 2 * lesson.estimates.min()


def test_a_small_test_set_is_noisy_and_a_large_one_pessimistic():
    lesson = run(7, "low middle high true_error", seed=1)
    bars = np.transpose([*map(lesson.every, ["low", "middle", "high"])]) / lesson.true_error
    small, usual, large = (bars[[*lesson.reported].index(percent)] for percent in (5, 30, 70))
    assert small[0] < 0.25 and small[1] < 1 and small[2] > 2
    assert np.ptp(usual) < 0.7 * min(np.ptp(small), np.ptp(large))
    assert usual[1] == pytest.approx(1, abs=0.12)
    assert large[1] > 1.2


def test_hand_picking_is_far_too_low_and_stratifying_is_steady_and_close():
    shares = []
    for lesson in reruns(7, "rules cafe_rmse true_rmse", 20):
        random, hand_picked, stratified = (
            np.array([lesson.cafe_rmse(*split) for split in lesson.rules[rule][:30]])
            / lesson.true_rmse
            for rule in ("random", "hand-picked", "stratified")
        )
        shares.append(hand_picked.mean())
        assert stratified.mean() == pytest.approx(1, abs=0.15)
        assert stratified.std() < random.std() / 2
    # About one café in twenty is over 0.55.
    assert shares[0] < 0.55 and 0.45 < np.mean(shares) < 0.55 and max(shares) < 0.65
