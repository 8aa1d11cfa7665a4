"""Lesson 10: right answers written another way, and the prose's claims over many seeds."""

import statistics

import numpy as np
import pytest

import course_lib as cl
from course_lib.teaching.judging import check
from course_lib.teaching.lessons.l10 import ONE_SE_CHOICE
from tests.lessons.harness import reruns, run


def choose_and_test(degrees, train, validation, test):
    curves = {degree: np.polynomial.Polynomial.fit(*train, degree) for degree in degrees}
    winner = min(degrees, key=lambda d: np.sum((curves[d](validation[0]) - validation[1]) ** 2))
    return [winner, np.mean((curves[winner](test[0]) - test[1]) ** 2)]


def one_se_choice(fold_mse):
    best = min(fold_mse.tolist(), key=sum)
    limit = statistics.mean(best) + statistics.stdev(best) / len(best) ** 0.5
    return next(place for place, folds in enumerate(fold_mse) if folds.mean() < limit)


OTHER_ANSWERS = {
    "choose_and_test": choose_and_test,
    "one_se_choice": one_se_choice,
    "scores": {"d": "Honest", "c": "Optimistic", "b": "honest", "a": "optimistic"},
}


def test_the_winner_is_flattered_by_more_teams_and_fewer_rows():
    contests = run(10, "contests", seed=1).contests
    short, long = contests[min(contests)], contests[max(contests)]
    alone, few, many = (short[:, :teams].min(axis=1) for teams in (1, 10, None))
    assert alone.mean() == pytest.approx(20, abs=1)
    assert many.mean() + 1 < few.mean() < alone.mean() - 1
    assert np.mean(many < 20) >= 0.95
    assert many.mean() + 3 < long.min(axis=1).mean() < 19


def test_the_one_se_rule_trades_too_flexible_for_too_simple_and_pairing_lessens_the_cost():
    lesson = run(10, "by_lowest by_rule by_differences", seed=1)

    def outcomes(models):
        fits = zip(models, lesson.data_sets, strict=True)
        errors = [lesson.valve.true_mse(model.fit(*rows)) for model, rows in fits]
        return np.array([model.degree for model in models]), np.mean(errors)

    (lowest, with_lowest), (rule, with_rule), (paired, with_paired) = map(
        outcomes, [lesson.by_lowest, lesson.by_rule, lesson.by_differences]
    )
    assert np.mean(rule > 3) < 0.04 < 0.2 < np.mean(lowest > 3)
    assert np.mean(lowest < 3) < 0.1 < 0.3 < np.mean(rule < 3)
    assert with_lowest < with_rule < 1.1 * with_lowest
    assert np.mean(paired == 3) > np.mean(rule == 3) + 0.15
    assert with_paired == pytest.approx(with_lowest, rel=0.015)


def test_nesting_removes_the_winners_optimism_and_pays_for_having_fewer_rows():
    lesson = run(10, "own nested true", seed=1)
    assert lesson.own < 0.98 * lesson.true
    assert lesson.true < lesson.nested < 1.1 * lesson.true

    def true_error(x, y):
        best = cl.error_curve(lesson.candidates, x, y, cl.KFold(10)).best
        return lesson.greenhouse.true_mse(best.fit(x, y))

    rows = [lesson.greenhouse.sample(60, seed=seed) for seed in range(80)]
    assert np.median([true_error(x[:54], y[:54]) - true_error(x, y) for x, y in rows]) > 0


def test_on_the_cars_the_optimism_is_small_but_there():
    written = run(10, "cars_own cars_nested")
    ours = cl.nested_cross_validate(written.candidates, written.X, written.y, written.folds)
    assert written.cars_nested == pytest.approx(ours.mse)
    assert round(1 - written.cars_own / ours.mse, 2) == 0.03
    shortfalls = [
        1
        - each.cars_own / cl.nested_cross_validate(each.candidates, each.X, each.y, each.folds).mse
        for each in reruns(10, "cars_own", 12)
    ]
    assert 0 < np.mean(shortfalls) < 0.05


def test_a_limit_that_is_a_little_too_high_gets_an_example():
    def answer(fold_mse):
        means = fold_mse.mean(axis=1)
        best = fold_mse[means.argmin()]
        return np.argmax(means <= best.mean() + best.std(ddof=1) / np.sqrt(len(best) - 1))

    assert "should give 1." in check(ONE_SE_CHOICE, answer).message
