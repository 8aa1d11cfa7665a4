"""Lesson 14: right answers written another way, and the prose's claims over many seeds."""

import itertools

import numpy as np
import pytest

import course_lib as cl
from tests.lessons.harness import reruns, run


def weighted_mse(x, y, threshold):
    is_left = x <= threshold
    return cl.mse(y, np.where(is_left, y[is_left].mean(), y[~is_left].mean()))


def best_threshold(x, y):
    midpoints = [(a + b) / 2 for a, b in itertools.pairwise(sorted(set(x)))]
    return min(midpoints, key=lambda threshold: weighted_mse(x, y, threshold))


def penguin_masses():
    means = cl.load("penguins").dropna().query("sex == 'female' and species != 'Gentoo'")
    gentoos = cl.load("penguins").dropna().query("sex == 'male' and species == 'Gentoo'")
    return {"Adelie": means["body_mass_g"].mean(), "Gentoo": gentoos["body_mass_g"].mean()}


OTHER_ANSWERS = {
    "weighted_mse": weighted_mse,
    "best_threshold": best_threshold,
    "masses": penguin_masses(),
    "seconds": {"running sums": 0.3, "from scratch": 600},
}


def test_the_first_question_finds_the_chiller():
    found = [best_threshold(lesson.x, lesson.y) for lesson in reruns(14, "x y", 40)]
    assert np.mean(np.abs(np.array(found) - 22) < 1) >= 0.9


def test_linear_leaves_win_at_depth_two_and_both_kinds_overfit():
    def true_errors(depth, leaf):
        tree = cl.RegressionTree(depth, leaf=leaf)
        return np.array([each.office.true_mse(tree.fit(each.x, each.y)) for each in lessons])

    lessons = reruns(14, "office x y", 30)
    deepest = max(run(14, "explore_depth").explore_depth.values)
    steps, staircase, deep_steps = (true_errors(depth, "constant") for depth in (2, 4, deepest))
    lines, deep_lines = (true_errors(depth, "linear") for depth in (2, deepest))
    assert np.mean((lines < steps) & (lines < deep_lines) & (staircase < deep_steps)) >= 0.9
    assert np.median(lines) < 1.35 * 16


def test_the_best_grouping_is_a_cut_in_the_order_of_the_means():
    for seed in range(20):
        rng = np.random.default_rng(seed)
        labels, y = np.r_[0:5, rng.integers(5, size=25)], rng.normal(size=30)
        groups = [group for size in (1, 2) for group in itertools.combinations(range(5), size)]
        best = min(weighted_mse(np.isin(labels, group), y, 0.5) for group in groups)
        means = np.array([y[labels == label].mean() for label in labels])
        assert weighted_mse(means, y, best_threshold(means, y)) == pytest.approx(best)


def test_on_bikes_a_depth_near_ten_beats_the_hourly_mean_by_less_than_promised():
    lesson = run(14, "curve by_hour by_tree")
    promised, actual = lesson.curve.cv_mse.min(), lesson.future["bikers"]
    assert 9 <= lesson.tree.depth_ <= 11
    assert promised**0.5 == pytest.approx(56, abs=1)
    assert promised < cl.mse(actual, lesson.by_tree) < cl.mse(actual, lesson.by_hour)


def test_greed_usually_misses_xor_among_thirty_switches():
    missed = []
    for lesson in reruns(14, "offered", 100):
        _, two, _, thirty = lesson.every("error")  # each at depths 1 and 2
        assert two == pytest.approx(0)
        missed.append(thirty > 0.75 * lesson.brightness.var())
    assert np.mean(missed) >= 0.85


def uses_of_the_targets(search, n):
    """How many times a search adds a y value to something, or subtracts from it."""
    uses = itertools.count()

    class Target(float):
        def __radd__(self, other):
            next(uses)
            return other + float(self)

        def __sub__(self, other):
            next(uses)
            return float(self) - other

    search([Target(value) for value in range(n)])
    return next(uses)


def test_ten_times_the_rows_is_100_times_the_work_from_scratch_and_10_with_running_sums():
    lesson = run(14, "from_scratch running_sums in_order", seed=1)
    lowest = weighted_mse(lesson.x, lesson.y, best_threshold(lesson.x, lesson.y))
    for search, factor in [(lesson.from_scratch, 100), (lesson.running_sums, 10)]:
        assert search(lesson.in_order) == pytest.approx(lowest)
        growth = uses_of_the_targets(search, 300) / uses_of_the_targets(search, 30)
        assert growth == pytest.approx(factor, rel=0.05)
