"""Lesson 10: right answers written another way, and the prose's claims over many seeds."""

import statistics

import numpy as np
import pytest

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


def test_the_one_se_rule_trades_too_flexible_for_too_simple():
    picks = run(10, "picks", seed=1).picks
    lowest, with_lowest = np.transpose(picks["lowest error"])
    rule, with_rule = np.transpose(picks["one-SE rule"])
    assert np.mean(rule > 3) < 0.04 < 0.2 < np.mean(lowest > 3)
    assert np.mean(lowest < 3) < 0.1 < 0.3 < np.mean(rule < 3)
    assert with_lowest.mean() < with_rule.mean() < 1.1 * with_lowest.mean()


def test_nesting_removes_the_winners_optimism():
    own, nested, true = np.median(run(10, "results", seed=1).results, axis=0)
    assert own < 0.98 * true
    assert true < nested < 1.1 * true


def test_on_the_cars_the_winner_is_hardly_flattered():
    # scikit-learn's search is slow, and no part of this claim.
    for lesson in reruns(10, "rmse", 20, cross_val_predict=lambda search, X, y, cv: y):
        own = lesson.rmse["The winner's own score"]
        assert lesson.rmse["Nested"] == pytest.approx(own, rel=0.05)
