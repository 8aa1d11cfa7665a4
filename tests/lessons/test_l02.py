"""Lesson 02: right answers written another way, and the prose's claims over many seeds."""

import numpy as np
import pytest

import course_lib as cl
from tests.lessons.harness import reruns, run

OTHER_ANSWERS = {
    "by_hand": {"residuals": (3.0, 0, -2), "predictions": [11, 17, 26]},
    "my_mse": lambda y, y_hat: sum((a - b) ** 2 for a, b in zip(y_hat, y, strict=True)) / len(y),
    "corrected": {"keep": "Small", "small": 10.58, "large": 12.4},
}


def test_the_table_gives_3x_plus_2_with_a_lower_test_rss_and_a_higher_test_mse():
    lesson = run(2, "y_hat test")
    sides = [(lesson.minutes[rows], lesson.y_hat[rows]) for rows in (lesson.train, lesson.test)]
    assert np.polyfit(lesson.km[lesson.train], sides[0][0], 1) == pytest.approx([3, 2])
    assert [cl.rss(*side) for side in sides] == pytest.approx([14, 13])
    assert [cl.mse(*side) for side in sides] == pytest.approx([2.8, 13 / 3])


@pytest.mark.parametrize("seed", range(2))
def test_with_five_rows_training_error_is_usually_too_low_and_often_far_too_low(seed):
    both_errors = run(2, "both_errors").both_errors
    training, true = np.transpose([both_errors(5, 400 * seed + each) for each in range(400)])
    assert 0.85 < np.mean(training < true) < 1
    assert np.mean(training < true / 2) > 0.5


def test_with_many_rows_both_errors_near_the_noise_and_a_tiny_test_set_is_fair_but_rough():
    lesson = run(2, "both_errors test")
    many = [lesson.both_errors(300, seed) for seed in range(200)]
    assert np.mean(many, axis=0) == pytest.approx([4, 4], abs=0.1)

    line = cl.Linear().fit(*lesson.town.sample(300))
    x, y = lesson.town.sample(5000 * len(lesson.test), seed=1)
    test = ((y - line.predict(x)) ** 2).reshape(5000, -1).mean(axis=1)
    assert test.mean() == pytest.approx(lesson.town.true_mse(line), rel=0.1)
    assert test.std() > 2


def test_the_second_night_rises_as_the_first_falls_and_their_gap_follows_the_formula():
    lesson = run(2, "first_night second_night counts")
    half_gap = 4 * lesson.counts / 40
    assert lesson.first_night == pytest.approx(4 - half_gap, abs=0.15)
    assert lesson.second_night == pytest.approx(4 + half_gap, abs=0.15)


@pytest.mark.parametrize("p", [2, 10, 20])
@pytest.mark.parametrize("bend", [0, 0.5])
def test_optimism_is_two_sigma_squared_p_over_n_even_for_the_wrong_shape(p, bend):
    # Twenty times the lesson's nights, all fitted at once.
    lesson = run(2, "columns town", seed=p)
    n, km = 40, lesson.distance
    X = np.column_stack([np.ones(n), lesson.columns[:, : p - 1]])
    noise = lesson.rng.normal(0, 2, (2, 10_000, n))
    first, second = lesson.town.truth(km) + bend * km**2 + noise
    y_hat = first @ X @ np.linalg.pinv(X)
    training, again = np.mean((first - y_hat) ** 2), np.mean((second - y_hat) ** 2)
    assert again - training == pytest.approx(2 * 4 * p / n, abs=0.07)
    if not bend:
        assert training == pytest.approx(4 - 4 * p / n, abs=0.05)


def test_new_values_of_the_predictors_make_the_gap_wider():
    both_errors = run(2, "both_errors").both_errors
    training, true = np.mean([both_errors(5, seed) for seed in range(300)], axis=0)
    assert true - training > 1.2 * (2 * 4 * 2 / 5)


def test_forty_cars_roughly_halve_the_baseline_and_usually_do_better_on_their_own_rows():
    lessons = reruns(2, "model_rmse baseline_rmse", 100, cars=run(2, "cars").cars)
    training, test = np.transpose([lesson.every("model_rmse") for lesson in lessons])
    baseline = [lesson.every("baseline_rmse")[-1] for lesson in lessons]
    assert len(lessons[0].train_cars) == 40
    assert np.mean(abs(test / baseline - 0.5) < 0.1) >= 0.95
    assert np.mean(training < test) >= 0.85
